"""Codings in place of cloned lines, an invoice's printed details, and what people say about documents."""

import sqlalchemy as sa
from alembic import op

from kontier.store.migrations.format_0002.conversion import join_pieces
from kontier.store.migrations.format_0002.journal import convert_journal
from kontier.store.migrations.format_0002.matching import create_matching_tables
from kontier.store.migrations.format_0002.unreadable import create_unreadable_files

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    """Make the change."""
    _add_columns()
    parts = join_pieces(op.get_bind())
    _drop_split_columns()
    _create_parts()
    _create_documents()
    _create_named_deposits()
    _create_batch_entries()
    create_matching_tables()
    convert_journal(parts)
    create_unreadable_files()
    op.bulk_insert(sa.table("parts", *map(sa.column, ("line_id", "position", "account", "details"))), parts)


def _add_columns() -> None:
    op.add_column("accounts", sa.Column("kind", sa.Text(), server_default="", nullable=False))
    op.add_column("accounts", sa.Column("deductible", sa.Text(), nullable=True))
    op.add_column("files", sa.Column("copy_of", sa.Integer(), server_default="0", nullable=False))
    op.add_column("invoices", sa.Column("details", sa.Text(), server_default="", nullable=False))
    op.add_column("invoices", sa.Column("iban", sa.Text(), server_default="", nullable=False))
    op.add_column("invoices", sa.Column("link", sa.Text(), server_default="", nullable=False))
    op.create_index(op.f("ix_invoices_link"), "invoices", ["link"], unique=False)
    op.add_column("lines", sa.Column("printed_key", sa.Text(), server_default="", nullable=False))
    op.add_column("lines", sa.Column("details", sa.Text(), server_default="", nullable=False))
    op.add_column("postings", sa.Column("tax_case", sa.Text(), server_default="", nullable=False))
    op.add_column("trail", sa.Column("coding", sa.Text(), server_default="", nullable=False))
    op.add_column("trail", sa.Column("handling", sa.Text(), server_default="", nullable=False))
    op.add_column("trail", sa.Column("message", sa.Text(), server_default="", nullable=False))
    op.add_column("trail", sa.Column("invoice_id", sa.Integer(), server_default="0", nullable=False))
    op.create_index(op.f("ix_trail_invoice_id"), "trail", ["invoice_id"], unique=False)


def _drop_split_columns() -> None:
    """SQLite before 3.35 drops no column, so there the table is rebuilt, which deletes its questions."""
    op.execute("CREATE TABLE kept_questions AS SELECT * FROM questions")
    op.execute("DELETE FROM questions")
    with op.batch_alter_table("lines") as lines:
        lines.drop_column("whole_amount")
        lines.drop_column("split_from")
    op.execute("INSERT INTO questions SELECT * FROM kept_questions")
    op.drop_table("kept_questions")


def _create_parts() -> None:
    op.create_table(
        "parts",
        sa.Column("line_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), server_default="0", nullable=False),
        sa.Column("account", sa.Text(), server_default="", nullable=False),
        sa.Column("details", sa.Text(), server_default="", nullable=False),
        sa.ForeignKeyConstraint(["line_id"], ["lines.id"], name=op.f("fk_parts_line_id"), ondelete="CASCADE"),
    )
    op.create_index(op.f("ix_parts_account"), "parts", ["account"], unique=False)
    op.create_index(op.f("ix_parts_line_id"), "parts", ["line_id"], unique=False)
    op.create_table(
        "rule_parts",
        sa.Column("rule_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), server_default="0", nullable=False),
        sa.Column("account", sa.Text(), server_default="", nullable=False),
        sa.Column("details", sa.Text(), server_default="", nullable=False),
        sa.ForeignKeyConstraint(
            ["rule_id"], ["expert_rules.id"], name=op.f("fk_rule_parts_rule_id"), ondelete="CASCADE"
        ),
    )
    op.create_index(op.f("ix_rule_parts_rule_id"), "rule_parts", ["rule_id"], unique=False)


def _create_documents() -> None:
    op.create_table(
        "documents",
        sa.Column("invoice_id", sa.Integer(), nullable=False),
        sa.Column("exclusion", sa.Text(), server_default="", nullable=False),
        sa.Column("note", sa.Text(), server_default="", nullable=False),
        sa.Column("question", sa.Text(), server_default="", nullable=False),
        sa.Column("exchange_rate", sa.Text(), nullable=True),
        sa.Column("paid_from", sa.Text(), nullable=True),
        sa.Column("settlements", sa.Text(), server_default="", nullable=False),
        sa.ForeignKeyConstraint(
            ["invoice_id"], ["invoices.id"], name=op.f("fk_documents_invoice_id"), ondelete="CASCADE"
        ),
    )
    op.create_index(op.f("ix_documents_invoice_id"), "documents", ["invoice_id"], unique=False)


def _create_named_deposits() -> None:
    op.create_table(
        "named_deposits",
        sa.Column("invoice_id", sa.Integer(), nullable=False),
        sa.Column("other_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["invoice_id"], ["invoices.id"], name=op.f("fk_named_deposits_invoice_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["other_id"], ["invoices.id"], name=op.f("fk_named_deposits_other_id"), ondelete="CASCADE"
        ),
    )
    op.create_index(op.f("ix_named_deposits_invoice_id"), "named_deposits", ["invoice_id"], unique=False)
    op.create_index(op.f("ix_named_deposits_other_id"), "named_deposits", ["other_id"], unique=False)


def _create_batch_entries() -> None:
    op.create_table(
        "batch_entries",
        sa.Column("batch_id", sa.Integer(), nullable=False),
        sa.Column("invoice_id", sa.Integer(), nullable=False),
        sa.Column("entry", sa.Text(), server_default="", nullable=False),
        sa.ForeignKeyConstraint(
            ["batch_id"], ["batches.id"], name=op.f("fk_batch_entries_batch_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["invoice_id"], ["invoices.id"], name=op.f("fk_batch_entries_invoice_id"), ondelete="CASCADE"
        ),
    )
    op.create_index(op.f("ix_batch_entries_batch_id"), "batch_entries", ["batch_id"], unique=False)
    op.create_index(op.f("ix_batch_entries_invoice_id"), "batch_entries", ["invoice_id"], unique=False)
