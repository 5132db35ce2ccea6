"""Reading and changing what people told the predictor: topic choices, expert rules and settings."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import Connection, select

from kontier.domain.knowledge import CaseWeights, ExpertRule, Knowledge, TopicChoice, TopicKind
from kontier.store import codings
from kontier.store.accounts import chart
from kontier.store.bulk import chunks, select_where_in
from kontier.store.lines import WITH_CONTEXT
from kontier.store.state import allocate_ids, get_setting
from kontier.store.tables import knowledge as tables
from kontier.store.tables.invoices import invoices, lines
from kontier.store.tables.ledger import suppliers

CASE_WEIGHTS_SETTING = "case weights"
PRECISION_SETTING = "precision"


def knowledge(connection: Connection) -> Knowledge:
    """Everything that steers suggestions besides the history."""
    return Knowledge(
        chart(connection),
        topic_choices(connection),
        expert_rules(connection),
        get_setting(connection, CASE_WEIGHTS_SETTING, CaseWeights) or CaseWeights(),
        get_setting(connection, PRECISION_SETTING, float) or Knowledge().precision,
    )


def topic_choices(connection: Connection) -> tuple[TopicChoice, ...]:
    """The topics that were added or blocked."""
    rows = sorted(connection.execute(select(tables.topic_choices)))
    return tuple(TopicChoice(TopicKind(kind), text, blocked) for kind, text, blocked in rows)


def expert_rules(connection: Connection, *, dismissed: bool = False) -> tuple[ExpertRule, ...]:
    """The rules in force, or those that were removed or dismissed, oldest first."""
    table = tables.expert_rules
    query = select(*(column for column in table.c if column is not table.c.dismissed))
    rows = connection.execute(query.where(table.c.dismissed == dismissed).order_by(table.c.id)).all()
    parts = codings.read(connection, tables.rule_parts.c.rule_id, [row.id for row in rows])
    return tuple(
        ExpertRule(
            **{**row._asdict(), "topics": tuple(row.topics.splitlines())}, coding=parts.get(row.id, ())
        )
        for row in rows
    )


def training_texts(connection: Connection, kind: TopicKind) -> Iterable[str]:
    """The description of each training line, or for issuer topics its supplier's name."""
    query = select(lines.c.description)
    if kind is TopicKind.ISSUER:
        query = select(suppliers.c.name).select_from(WITH_CONTEXT)
    return connection.scalars(query.where(lines.c.account != "", ~lines.c.once).order_by(lines.c.id))


def currencies(connection: Connection) -> dict[int, str]:
    """The currency of each invoice that names one."""
    rows = connection.execute(select(invoices.c.id, invoices.c.currency).where(invoices.c.currency != ""))
    return {row.id: row.currency for row in rows}


def referring_invoice_ids(connection: Connection) -> set[int]:
    """The credit notes, and the other documents that refer to another or are referred to."""
    return set(
        connection.scalars(select(invoices.c.id).where(invoices.c.credit_note | (invoices.c.link != "")))
    )


def latest_bookings(
    connection: Connection, names: Collection[str], accounts: Iterable[str], limit: int
) -> dict[str, list[tuple[str, str]]]:
    """Of these suppliers, those that used one of the accounts, with their last descriptions and accounts."""
    users = select(suppliers.c.id, suppliers.c.name).select_from(WITH_CONTEXT).distinct()
    query = select(lines.c.description, lines.c.account).join_from(lines, invoices)
    query = query.where(lines.c.account != "", ~lines.c.once).limit(limit)
    query = query.order_by(invoices.c.date.desc().nulls_last(), lines.c.id.desc())
    found = {
        name: [(row[0], row[1]) for row in connection.execute(query.where(invoices.c.supplier_id == key))]
        for key, name in set(select_where_in(connection, users, lines.c.account, accounts))
        if name in names
    }
    return {name: booked for name, booked in found.items() if booked}


def put_choice(connection: Connection, choice: TopicChoice) -> None:
    """Add or block a topic, whatever was chosen for it before."""
    drop_choice(connection, choice)
    connection.execute(tables.topic_choices.insert().values({**asdict(choice), "kind": choice.kind.value}))


def drop_choice(connection: Connection, choice: TopicChoice) -> None:
    """Remove the choice for a topic, so that the quality criteria decide about it again."""
    table = tables.topic_choices
    connection.execute(table.delete().where(table.c.kind == choice.kind.value, table.c.text == choice.text))


def add_rules(
    connection: Connection, rules: Sequence[ExpertRule], *, dismissed: bool = False
) -> list[ExpertRule]:
    """Store rules under new ids."""
    ids = allocate_ids(connection, tables.expert_rules, len(rules))
    added = [replace(rule, id=rule_id) for rule, rule_id in zip(rules, ids, strict=True)]
    if added:
        connection.execute(
            tables.expert_rules.insert(), [{**_rule_as_row(rule), "dismissed": dismissed} for rule in added]
        )
    codings.write(connection, tables.rule_parts.c.rule_id, {rule.id: rule.coding for rule in added})
    return added


def change_rule(connection: Connection, rule: ExpertRule) -> None:
    """Overwrite the rule with this one's id."""
    table = tables.expert_rules
    connection.execute(table.update().where(table.c.id == rule.id).values(_rule_as_row(rule)))
    codings.write(connection, tables.rule_parts.c.rule_id, {rule.id: rule.coding})


def dismiss_rules(connection: Connection, ids: Iterable[int]) -> None:
    """Mark rules as dismissed, so that they neither apply nor are proposed again."""
    table = tables.expert_rules
    for chunk in chunks(ids):
        connection.execute(table.update().where(table.c.id.in_(chunk)).values(dismissed=True))


def _rule_as_row(rule: ExpertRule) -> dict[str, Any]:
    columns = {name: value for name, value in asdict(rule).items() if name != "coding"}
    return columns | {"topics": "\n".join(rule.topics)}
