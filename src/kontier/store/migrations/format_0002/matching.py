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
        *map(_text, ("source", "content", "work")),
    )
    same = sa.Column("same", sa.Boolean(), server_default=sa.false(), nullable=False)
    _create("verdicts", {}, _text("kind"), _integer("one_id"), _integer("other_id"), same)
    _create("suspicions", {"invoice_id": "invoices", "other_id": "invoices"}, _text("reason"))
    _create(
        "doubtful_overlaps", {"file_id": "files", "other_file_id": "files"}, _text("kind"), _text("pairs")
    )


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
