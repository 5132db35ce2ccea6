"""The tables of records, verdicts and doubts."""

import sqlalchemy as sa
from alembic import op


def create_matching_tables() -> None:
    """Create them empty."""
    _create(
        "records",
        {"invoice_id": "invoices", "supplier_id": "suppliers"},
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        _integer("file_id"),
        *map(_text, ("source", "number", "content", "work")),
        sa.Column("date", sa.Date(), nullable=True),
    )
    op.create_index(op.f("ix_records_number"), "records", ["number"], unique=False)
    _create("verdicts", {}, _text("kind"), _integer("one_id"), _integer("other_id"), _flag("same"))
    _create("suspicions", {"invoice_id": "invoices", "other_id": "invoices"}, _text("reason"))
    file_ids = map(_integer, ("file_id", "other_file_id"))
    _create("file_overlaps", {}, _text("kind"), *file_ids, _text("pairs"), _flag("proved"))


def _create(table: str, targets: dict[str, str], *columns: sa.schema.SchemaItem) -> None:
    """Create a table with these columns, and an indexed foreign key to each target."""
    keys = [
        sa.ForeignKeyConstraint(
            [name],
            [f"{target}.id"],
            name=op.f(f"fk_{table}_{name}"),
            ondelete=None if target == "suppliers" else "CASCADE",
        )
        for name, target in targets.items()
    ]
    op.create_table(
        table, *columns, *(sa.Column(name, sa.Integer(), nullable=False) for name in targets), *keys
    )
    for name in targets:
        op.create_index(op.f(f"ix_{table}_{name}"), table, [name], unique=False)


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text(), server_default="", nullable=False)


def _integer(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer(), server_default="0", nullable=False)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False)
