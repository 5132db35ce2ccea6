"""What people told the predictor: topic choices and expert rules."""

from sqlalchemy import Column, Date, Table, Text

from kontier.store.tables.schema import DecimalText, allocated_id, flag, foreign_key, integer, metadata, text

topic_choices = Table(
    "topic_choices",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("text", Text, primary_key=True),
    flag("blocked"),
)

# A removed rule or dismissed proposal stays as `dismissed`, so that it is not proposed again.
# `topics` holds one topic per line of text.
expert_rules = Table(
    "expert_rules",
    metadata,
    allocated_id(),
    text("account", holds="account"),
    text("topics"),
    text("supplier", holds="supplier"),
    text("area"),
    Column("min_amount", DecimalText),
    Column("max_amount", DecimalText),
    Column("valid_from", Date),
    Column("valid_to", Date),
    text("note"),
    text("author"),
    Column("created", Date),
    flag("dismissed"),
)

# The coding of a rule that gives more than an account.
rule_parts = Table(
    "rule_parts",
    metadata,
    foreign_key("rule_id", "expert_rules.id"),
    integer("position"),
    text("account", holds="account"),
    text("details"),  # JSON
)
