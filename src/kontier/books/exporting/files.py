"""The files of a batch."""

import datetime
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from sqlalchemy import Connection

from kontier.books.exporting.plan import Plan
from kontier.books.exporting.ready import Ready
from kontier.books.exporting.tables import entries_sheet, postings_sheet
from kontier.domain.exports import Batch, ExportFormat
from kontier.domain.files import Source
from kontier.domain.firm import safe_file_name
from kontier.domain.journal import LedgerSettings, ledger_number
from kontier.domain.periods import fiscal_year_start
from kontier.formats.datev.writing import write_bookings, write_creditors
from kontier.formats.tables.writing import write_csv, write_workbook
from kontier.store import accounts, imports

_EXTENSION = re.compile(r"(\.xml)?\.[a-z0-9]{1,5}$", re.IGNORECASE)
_UNSAFE_IN_NAME = re.compile(r"[^\w-]+")


def batch_files(
    connection: Connection, plan: Plan, label: str, created: datetime.datetime, with_originals: bool
) -> list[Source]:
    """What the ledger imports, and the original invoices if they are wanted."""
    names = _original_names(plan.ready) if with_originals else {}
    if plan.ledger:
        files = _datev_files(plan, plan.ledger, label, created.astimezone())
    else:
        files = _table_files(connection, plan, names)
    if names:
        originals = (
            replace(original, name=names[ready.stored.id])
            for ready in plan.ready
            if ready.stored.id in names and (original := imports.original(connection, ready.stored.file_id))
        )
        files.append(zipped("originals.zip", originals, created))
    return sorted(files, key=lambda file: file.name)


def download_name(client: str, batch: Batch) -> str:
    """The name of a batch as one file. The client comes last, since DATEV wants EXTF at the start."""
    stem, ending = batch.files[0].rsplit(".", 1) if len(batch.files) == 1 else ("", "zip")
    return "_".join(filter(None, (stem, batch.name, safe_file_name(client)))) + f".{ending}"


def zipped(name: str, files: Iterable[Source], created: datetime.datetime) -> Source:
    """The files in one ZIP archive."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for file in files:
            member = zipfile.ZipInfo(file.name, created.astimezone().timetuple()[:6])
            archive.writestr(member, file.content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return Source(name, content.getvalue())


def _datev_files(plan: Plan, ledger: LedgerSettings, label: str, created: datetime.datetime) -> list[Source]:
    rows = [row for ready in plan.ready for row in ready.rows]
    files = write_bookings(rows, ledger, label, created)
    if plan.new_creditors:
        start = fiscal_year_start(min(row.date for row in rows), ledger.fiscal_year_start)
        files.append(write_creditors(plan.new_creditors, replace(ledger, fiscal_year_start=start), created))
    return files


def _table_files(connection: Connection, plan: Plan, originals: Mapping[int, str]) -> list[Source]:
    names = {number: account.name for number, account in accounts.chart(connection).items()}
    sheets = postings_sheet(plan.ready, plan.chart, names, originals), entries_sheet(plan.ready, names)
    if plan.format is ExportFormat.CSV:
        return [Source(f"{sheet.name.lower()}.csv", write_csv(sheet.widths, sheet.rows)) for sheet in sheets]
    return [Source("postings.xlsx", write_workbook(sheets))]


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
