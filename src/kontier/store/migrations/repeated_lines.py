"""Giving records to the invoices of format 0001 that several files had a share in."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

from sqlalchemy import Connection, select, text

from kontier.domain.files import FileRole
from kontier.domain.invoices import InvoiceLine
from kontier.domain.records import Record
from kontier.domain.stored import InvoiceSource
from kontier.matching.overlap import Overlap
from kontier.store import bulk, invoices, matches, records, verdicts
from kontier.store.tables.imports import files

_HOLDERS = """
    SELECT invoice_id, lines.id, repeats.file_id FROM repeats JOIN lines ON lines.id = line_id
    UNION SELECT invoice_id, lines.id, lines.file_id FROM lines JOIN invoices ON invoices.id = invoice_id
    WHERE lines.file_id <> invoices.file_id
"""
_OWNERS = (
    "SELECT invoice_id, id, file_id FROM lines WHERE invoice_id IN (SELECT invoice_id FROM ({}) holders)"
)


def make_records(connection: Connection) -> None:
    """Make a record of what each file held of such an invoice, so that each import can still be undone."""
    held: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for invoice_id, line_id, file_id in connection.execute(
        text(f"{_HOLDERS} UNION {_OWNERS.format(_HOLDERS)}")
    ):
        held[invoice_id][file_id].add(line_id)
    histories = set(connection.scalars(select(files.c.id).where(files.c.role == FileRole.HISTORY.value)))
    equal_rows = defaultdict(list)
    for chunk in bulk.chunks(held):
        by_invoice = {
            document.stored.id: _records(connection, document, held[document.stored.id], histories)
            for document in records.load(connection, chunk)
        }
        records.put(connection, by_invoice, {})
        for one, other in (pair for members in by_invoice.values() for pair in combinations(members, 2)):
            if not one.invoice.number:
                equal_rows[one.file_id, other.file_id].append((one.id, other.id))
            elif one.invoice.net != other.invoice.net and InvoiceSource.HISTORY not in (
                one.source,
                other.source,
            ):
                verdicts.put(connection, verdicts.VerdictKind.RECORDS, (one.id, other.id), True)
    matches.add_overlaps(
        connection, "records", (Overlap(key, pairs, True) for key, pairs in equal_rows.items())
    )
    connection.execute(text("DROP TABLE repeats"))


def _records(
    connection: Connection, document: records.RecordedDocument, held: dict[int, set[int]], histories: set[int]
) -> list[Record]:
    """One record for each file. A later table of open lines added to what the earlier ones had."""
    stored, whole = document.stored, document.lead
    ids = iter([stored.id, *invoices.new_ids(connection, len(held) - 1)])
    members, so_far = [], set[int]()
    lead_file = stored.file_id
    for file_id, line_ids in sorted(held.items()):
        is_history = file_id in histories
        if stored.source is InvoiceSource.TABLE and not (is_history or line_ids <= so_far):
            lead_file = file_id
        so_far |= line_ids
        own = [
            line if is_history else _as_open(line, state.printed_key)
            for line, state in zip(whole.invoice.lines, stored.lines, strict=True)
            if state.line.id in (line_ids if is_history else so_far)
        ]
        source = (
            InvoiceSource.HISTORY
            if is_history
            else stored.source
            if file_id == stored.file_id
            else InvoiceSource.TABLE
        )
        invoice = replace(whole.invoice, lines=tuple(own))
        members.append(Record(invoice, stored.supplier_id, source, file_id, next(ids)))
    invoices.set_headers(connection, [whole._replace(invoice=stored.invoice, file_id=lead_file)])
    return members


def _as_open(line: InvoiceLine, printed_key: str) -> InvoiceLine:
    return replace(line, account="", tax_key=printed_key)
