"""The table of unreadable files."""

import sqlalchemy as sa
from alembic import op

_TABLE = "unreadable_files"


def create_unreadable_files() -> None:
    """Create it empty."""
    texts = ("name", "digest", "problem", "dismissal", "dismissed_by")
    op.create_table(
        _TABLE,
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("import_id", sa.Integer(), nullable=False),
        sa.Column("file_id", sa.Integer(), nullable=True),
        *(sa.Column(name, sa.Text(), server_default="", nullable=False) for name in texts),
        sa.Column("dismissed_at", sa.DateTime(), nullable=True),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["import_id"], ["imports.id"], name=op.f(f"fk_{_TABLE}_import_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["file_id"], ["files.id"], name=op.f(f"fk_{_TABLE}_file_id"), ondelete="SET NULL"
        ),
    )
    for name in ("import_id", "file_id"):
        op.create_index(op.f(f"ix_{_TABLE}_{name}"), _TABLE, [name], unique=False)
