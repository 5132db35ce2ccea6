"""Every file's journal entries as rows of their own, and the comparisons of invoices with their entries."""

import json
from collections import defaultdict
from decimal import Decimal

import sqlalchemy as sa
from alembic import op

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
_LINKS = """
    SELECT invoice_id, entries.id FROM entries JOIN invoices ON invoices.id = invoice_id
    WHERE source <> 'history' ORDER BY entries.id
"""
_AMOUNTS = "SELECT invoice_id, amount FROM lines WHERE invoice_id IN (SELECT invoice_id FROM entries)"


def convert_journal() -> None:
    """Make the change."""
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
        sa.ForeignKeyConstraint(
            ["invoice_id"], ["invoices.id"], name=op.f("fk_comparisons_invoice_id"), ondelete="CASCADE"
        ),
    )
    op.create_index(op.f("ix_comparisons_invoice_id"), "comparisons", ["invoice_id"], unique=False)
    op.bulk_insert(comparisons, _compared(op.get_bind()))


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


def _compared(connection: sa.Connection) -> list[dict[str, object]]:
    """Linked invoices have had their corrections, and must not get them again over later decisions."""
    entry_ids, nets = defaultdict(list), defaultdict[int, Decimal](Decimal)
    for invoice_id, entry_id in connection.execute(sa.text(_LINKS)):
        entry_ids[invoice_id].append(entry_id)
    for invoice_id, amount in connection.execute(sa.text(_AMOUNTS)):
        nets[invoice_id] += Decimal(amount or 0)
    return [
        {"invoice_id": invoice_id, "basis": " ".join(map(str, (round(100 * nets[invoice_id]), *ids)))}
        for invoice_id, ids in entry_ids.items()
    ]
