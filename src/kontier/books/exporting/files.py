"""The files of a batch."""

import datetime
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from sqlalchemy import Connection

from kontier.books.exporting.plan import Plan, Ready
from kontier.domain.exports import ExportFormat
from kontier.domain.files import Source
from kontier.domain.journal import ledger_number
from kontier.formats.datev.writing import fiscal_year_start, write_bookings, write_creditors
from kontier.formats.tables.writing import Cell, write_csv, write_excel
from kontier.store import imports

_COLUMN_WIDTHS = {
    "invoice_id": 18,
    "date": 12,
    "booking_area": 18,
    "supplier": 32,
    "description": 48,
    "amount": 14,
    "account": 12,
    "account_name": 28,
    "vat_rate": 10,
    "vat": 12,
    "gross": 14,
    "currency": 10,
    "tax_key": 10,
    "cost_centre": 13,
    "creditor": 11,
    "vat_id": 17,
    "due_date": 12,
    "service_date": 14,
    "original": 40,
}
_EXTENSION = re.compile(r"(\.xml)?\.[a-z0-9]{1,5}$", re.IGNORECASE)
_UNSAFE_IN_NAME = re.compile(r"[^\w-]+")


def batch_files(
    connection: Connection, plan: Plan, label: str, created: datetime.datetime, with_originals: bool
) -> list[Source]:
    """What the ledger imports, and the original invoices if they are wanted."""
    names = _original_names(plan.ready) if with_originals else {}
    files = _for_ledger(plan, names, label, created.astimezone())
    if names:
        originals = (
            replace(original, name=names[ready.stored.id])
            for ready in plan.ready
            if ready.stored.id in names and (original := imports.original(connection, ready.stored.file_id))
        )
        files.append(zipped("originals.zip", originals, created))
    return sorted(files, key=lambda file: file.name)


def zipped(name: str, files: Iterable[Source], created: datetime.datetime) -> Source:
    """The files in one ZIP archive."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for file in files:
            member = zipfile.ZipInfo(file.name, created.astimezone().timetuple()[:6])
            archive.writestr(member, file.content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return Source(name, content.getvalue())


def _for_ledger(plan: Plan, names: Mapping[int, str], label: str, created: datetime.datetime) -> list[Source]:
    if ledger := plan.ledger:
        rows = [row for ready in plan.ready for row in ready.rows]
        files = write_bookings(rows, ledger, label, created)
        if plan.new_creditors:
            start = fiscal_year_start(min((row.date for row in rows), default=created.date()), ledger)
            in_that_year = replace(ledger, fiscal_year_start=start)
            files.append(write_creditors(list(plan.new_creditors.values()), in_that_year, created))
        return files
    table = [row for ready in plan.ready for row in _table_rows(ready, names.get(ready.stored.id, ""))]
    if plan.format is ExportFormat.CSV:
        return [Source("postings.csv", write_csv(_COLUMN_WIDTHS, table))]
    return [Source("postings.xlsx", write_excel(_COLUMN_WIDTHS, table, "Postings"))]


def _table_rows(ready: Ready, original: str) -> Iterator[tuple[Cell, ...]]:
    invoice, supplier = ready.stored.invoice, ready.stored.invoice.supplier
    account_names = {stored_line.line.account: stored_line.account_name for stored_line in ready.stored.lines}
    for share in ready.shares:
        line = share.line
        yield (
            *(invoice.number, invoice.date, line.area, supplier.name, line.description, share.net),
            *(
                line.account,
                account_names[line.account],
                share.rate,
                share.vat,
                share.gross,
                invoice.currency,
            ),
            *(line.tax_key, line.cost_centre, supplier.creditor, supplier.vat_id, invoice.due_date),
            *(invoice.service_date, original),
        )


def _original_names(ready: Iterable[Ready]) -> dict[int, str]:
    """By invoice id: date, creditor or supplier, and the number as the ledger has it."""
    names = {}
    used: Counter[str] = Counter()
    for stored in (item.stored for item in ready if item.stored.has_original):
        invoice = stored.invoice
        who = invoice.supplier.creditor or invoice.supplier.name[:40]
        parts = (str(invoice.date or "undated"), who, ledger_number(invoice.number))
        stem = "_".join(_UNSAFE_IN_NAME.sub("-", part).strip("-") for part in parts if part)
        used[stem.casefold()] += 1
        again = f"~{used[stem.casefold()]}" if used[stem.casefold()] > 1 else ""
        extension = _EXTENSION.search(stored.file)
        names[stored.id] = f"{stem}{again}{extension[0].lower() if extension else ''}"
    return names
