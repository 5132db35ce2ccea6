"""A data folder's newest lines as files of every format. What the lines lack, such as VAT, is made up."""

import csv
import datetime
import io
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from folders import Row, as_csv

from kontier.demo import einvoices
from kontier.demo.company import LEDGER, OWN_PARTY, invent_party
from kontier.domain.exports import LedgerRow
from kontier.domain.invoice_details import InvoiceDetails
from kontier.domain.invoices import Invoice, InvoiceLine, TaxTotal
from kontier.formats.datev.writing import write_bookings
from kontier.formats.tables.writing import write_excel

ASKED_LINES = 2000
OPEN_LINES = 500
FLAGGED_NUMBER = "PRO-FORMA-1"
_LINES_PER_STATEMENT = 4
_FEC = (
    "JournalCode JournalLib EcritureNum EcritureDate CompteNum CompteLib CompAuxNum CompAuxLib PieceRef "
    "PieceDate EcritureLib Debit Credit EcritureLet DateLet ValidDate Montantdevise Idevise"
)


class Inputs:
    """Writes each file into a folder when it is first needed. `later` are the lines after the history."""

    def __init__(self, folder: Path, history: Sequence[Row], later: Sequence[Row]) -> None:
        self.folder, self.lines = folder, len(history)
        folder.mkdir()
        month = later[: len(history) // 10]
        self._makers: dict[str, Callable[[], bytes]] = {
            "history.csv": lambda: as_csv(history),
            "history.xlsx": lambda: _workbook(history),
            "datev.zip": lambda: _datev(history),
            "fec.txt": lambda: _fec(history),
            "ubl.zip": lambda: _documents(history, lambda invoice: einvoices.xml(invoice, "ubl")),
            "cii.zip": lambda: _documents(history, lambda invoice: einvoices.xml(invoice, "cii")),
            "fatturapa.zip": lambda: _documents(history, lambda invoice: einvoices.xml(invoice, "fatturapa")),
            "zugferd.zip": lambda: _documents(history, einvoices.zugferd),
            "one.csv": lambda: _unbooked(later[:1]),
            "asked.csv": lambda: _unbooked(later[:ASKED_LINES]),
            "open.csv": lambda: _unbooked(later[:OPEN_LINES]),
            "flagged.xml": lambda: _pro_forma(later[0]),
            "month.csv": lambda: _unbooked(month),
            "statements.csv": lambda: _unbooked(_statements(month)),
            "journal.csv": lambda: _journal(_statements(month)),
        }

    def make(self, names: Iterable[str]) -> None:
        """Write those of these that are input files and not there yet."""
        for name in self._makers.keys() & names:
            if not (self.folder / name).exists():
                (self.folder / name).write_bytes(self._makers[name]())


def _unbooked(table: Iterable[Row]) -> bytes:
    return as_csv([{key: row[key] for key in row if not key.startswith("account")} for row in table])


def _statements(table: Sequence[Row]) -> Iterator[Row]:
    """Neighbouring lines as one invoice, so that there is something to reconcile in any data."""
    for number, row in enumerate(table):
        first = table[number - number % _LINES_PER_STATEMENT]
        invoice = f"S{number // _LINES_PER_STATEMENT}"
        yield row | {"invoice_id": invoice, "date": first["date"], "supplier": first["supplier"]}


def _journal(table: Iterable[Row]) -> bytes:
    names = "invoice_id", "date", "supplier", "account"
    totals: dict[tuple[str, ...], Decimal] = defaultdict(Decimal)
    for row in table:
        totals[itemgetter(*names)(row)] += Decimal(row["amount"])
    return as_csv([dict(zip(names, key, strict=True), amount=str(total)) for key, total in totals.items()])


def _workbook(table: Sequence[Row]) -> bytes:
    cells = [[*(row | {"date": _day(row), "amount": Decimal(row["amount"])}).values()] for row in table]
    return write_excel(dict.fromkeys(table[0], 20), cells, "History")


def _datev(table: Sequence[Row]) -> bytes:
    creditors, accounts = _numbers(table, "supplier"), _numbers(table, "account")
    postings = (
        LedgerRow(
            _day(row),
            row["invoice_id"],
            str(70000 + creditors[row["supplier"]] % 30000),
            str(4000 + accounts[row["account"]] % 1000),
            Decimal(row["amount"]),
            text=row["description"],
        )
        for row in table
    )
    batches = write_bookings(postings, LEDGER, "Timings", datetime.datetime.now())
    return _archive((batch.name, batch.content) for batch in batches)


def _fec(table: Sequence[Row]) -> bytes:
    creditors, accounts = _numbers(table, "supplier"), _numbers(table, "account")
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t")
    writer.writerow(_FEC.split())
    for number, row in enumerate(table, 1):
        day, amount = row["date"].replace("-", ""), row["amount"].replace(".", ",")
        entry, piece = ("AC", "Achats", number, day), (row["invoice_id"], day, row["description"])
        cost = 600000 + accounts[row["account"]], row["account"], "", ""
        debt = 401000, "Fournisseurs", f"F{creditors[row['supplier']]}", row["supplier"]
        writer.writerow((*entry, *cost, *piece, amount, "0,00", "", "", day, "", ""))
        writer.writerow((*entry, *debt, *piece, "0,00", amount, "", "", day, "", ""))
    return text.getvalue().encode()


def _documents(table: Sequence[Row], write: Callable[[Invoice], bytes]) -> bytes:
    creditors = _numbers(table, "supplier")
    invoices = (
        _invoice(list(invoice_rows), creditors)
        for _, invoice_rows in groupby(table, itemgetter("invoice_id"))
    )
    return _archive((f"invoice-{number}", write(invoice)) for number, invoice in enumerate(invoices))


def _invoice(invoice_rows: Sequence[Row], creditors: dict[str, int]) -> Invoice:
    first, day, rate = invoice_rows[0], _day(invoice_rows[0]), Decimal(0)
    net = sum((Decimal(row["amount"]) for row in invoice_rows), Decimal(0))
    return Invoice(
        first["invoice_id"],
        day,
        invent_party(first["supplier"], (creditors[first["supplier"]] + 100) % 100_000),
        tuple(InvoiceLine(row["description"], Decimal(row["amount"]), vat_rate=rate) for row in invoice_rows),
        "EUR",
        recipient=OWN_PARTY,
        payment_method="card",
        due_date=day,
        service_date=day,
        taxes=(TaxTotal(rate, net, Decimal(0)),),
        gross=net,
    )


def _pro_forma(row: Row) -> bytes:
    invoice = _invoice([row | {"invoice_id": FLAGGED_NUMBER}], _numbers([row], "supplier"))
    return einvoices.xml(replace(invoice, details=InvoiceDetails(type_code="325")), "ubl")


def _archive(files: Iterable[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file_content in files:
            archive.writestr(name, file_content)
    return content.getvalue()


def _numbers(table: Iterable[Row], column: str) -> dict[str, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(row[column] for row in table))}


def _day(row: Row) -> datetime.date:
    return datetime.date.fromisoformat(row["date"])
