"""Who decided what and when. Rows are only ever added, and outlive their lines."""

from sqlalchemy import Column, Float, Integer, Table

from kontier.store.tables.schema import DecimalText, UtcDateTime, allocated_id, flag, integer, metadata, text

trail = Table(
    "trail",
    metadata,
    allocated_id(),
    Column("step", Integer, nullable=False, index=True),  # the revision that the step made
    Column("at", UtcDateTime, nullable=False),
    text("user"),
    text("action"),
    Column("line_id", Integer, nullable=False, index=True),
    text("invoice"),
    integer("position"),
    text("supplier"),
    text("description"),
    Column("amount", DecimalText),
    text("account"),
    text("tax_key"),
    text("cost_centre"),
    text("creditor"),
    flag("once"),
    text("suggested"),
    Column("probability", Float),
    flag("sure"),
    text("advice"),  # JSON
    text("before"),  # JSON
    Column("undoes", Integer, nullable=False, server_default="0", index=True),
    text("coding"),  # JSON: the line's parts after the step
    text("handling"),  # JSON: what the step made of the whole document
    text("message"),  # JSON: what happened, if this is an event. `before` is then what undoes it.
    Column("invoice_id", Integer, nullable=False, server_default="0", index=True),  # of an event
)
