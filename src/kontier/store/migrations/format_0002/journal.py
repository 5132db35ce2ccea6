"""Every file's journal entries as rows of their own, and the comparisons of invoices with their entries."""

import json
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op

from kontier.store.migrations.format_0002.comparisons import earlier_comparisons

_VERSIONS = """
    SELECT content, entries.id, entries.file_id, supplier_id
    FROM entry_versions JOIN entries ON entries.id = entry_id ORDER BY entry_versions.file_id
"""
_INSERT_ENTRY = """
    INSERT INTO entries (id, file_id, supplier_id, number, date, own_export, replaced_by)
    VALUES (:id, :file_id, :supplier_id, :number, :date, :own_export, :replaced_by)
"""
_INSERT_POSTING = """
    INSERT INTO postings (id, entry_id, account, amount, role, text, area, tax_key, cost_centre, gross,
        foreign_amount, currency, "row")
    VALUES (:id, :entry_id, :account, :amount, :role, :text, :area, :tax_key, :cost_centre, :gross,
        :foreign_amount, :currency, :row)
"""
_INSERT_VERDICT = "INSERT INTO verdicts (kind, one_id, other_id, same) VALUES ('files', :one, :other, :same)"


def convert_journal(parts: Sequence[dict[str, Any]]) -> None:
    """Make the change. `parts` are the rows of the lines' codings."""
    op.add_column("entries", sa.Column("made", sa.Text(), server_default="", nullable=False))
    op.add_column("entries", sa.Column("own_export", sa.Boolean(), server_default=sa.false(), nullable=False))
    for name in ("replaced_by", "part_of", "record_id"):
        op.add_column("entries", sa.Column(name, sa.Integer(), server_default="0", nullable=False))
    _unpack_versions(op.get_bind())
    op.drop_table("entry_versions")
    comparisons = op.create_table(
        "comparisons",
        sa.Column("invoice_id", sa.Integer(), nullable=False),
        sa.Column("basis", sa.Text(), server_default="", nullable=False),
        sa.Column("expected", sa.Text(), nullable=True),
        sa.Column("booked", sa.Text(), nullable=True),
        sa.Column("corrections", sa.Text(), server_default="", nullable=False),
        sa.Column("expected_creditor", sa.Text(), server_default="", nullable=False),
        sa.Column("booked_creditor", sa.Text(), server_default="", nullable=False),
        sa.ForeignKeyConstraint(
            ["invoice_id"], ["invoices.id"], name=op.f("fk_comparisons_invoice_id"), ondelete="CASCADE"
        ),
    )
    op.create_index(op.f("ix_comparisons_invoice_id"), "comparisons", ["invoice_id"], unique=False)
    op.bulk_insert(comparisons, earlier_comparisons(op.get_bind(), parts))


def _unpack_versions(connection: sa.Connection) -> None:
    """A version from a later file did not count, so it ranks as Kontier's own export does."""
    last_id = connection.scalar(sa.text("SELECT last FROM counters WHERE name = 'postings'"))
    overlapping = set()
    for content, counting, file_id, supplier_id in connection.execute(sa.text(_VERSIONS)).all():
        stored = json.loads(content)
        entry = stored["entry"]
        derived = {
            "supplier_id": supplier_id,
            "own_export": stored["file_id"] > file_id,
            "replaced_by": counting,
        }
        connection.execute(sa.text(_INSERT_ENTRY), stored | entry | derived)
        for posting in entry["postings"]:
            last_id += 1
            connection.execute(sa.text(_INSERT_POSTING), posting | {"id": last_id, "entry_id": stored["id"]})
        if not entry["number"]:
            overlapping.add(tuple(sorted((file_id, stored["file_id"]))))
    connection.execute(sa.text("UPDATE counters SET last = :last WHERE name = 'postings'"), {"last": last_id})
    for one, other in sorted(overlapping):
        connection.execute(sa.text(_INSERT_VERDICT), {"one": one, "other": other, "same": True})
