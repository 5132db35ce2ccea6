"""The synthetic company's files, as its accountant would have them."""

import csv
import datetime
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from kontier.demo import einvoices
from kontier.demo.company import BANK_ACCOUNT, LEDGER, Company, company
from kontier.demo.pages import german, invoice_page, pdf
from kontier.demo.story import YEAR, examples, story
from kontier.domain.exports import LedgerRow
from kontier.domain.files import Source
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.journal import cents, ledger_number
from kontier.formats.datev.writing import write_bookings, write_creditors
from kontier.formats.einvoices.printed import ZERO, net_sum

_EXPORTED_AT = datetime.datetime(YEAR, 12, 5, 9, 30)
_INVOICE_COLUMNS = ("invoice_id", "date", "booking_area", "supplier", "description", "amount", "vat_rate")
_BOOKING_COLUMNS = ("account", "tax_key", "cost_centre")


@dataclass(frozen=True, slots=True)
class DemoFiles:
    """The files under their names in the demo's folder. The `examples` are left for the user to try."""

    master_data: list[Source]
    history: list[Source]
    november: list[Source]
    inbox: list[Source]
    examples: list[Source]

    def __iter__(self) -> Iterator[Source]:
        return iter((*self.master_data, *self.history, *self.november, *self.inbox, *self.examples))


def demo_files() -> DemoFiles:
    """The same files every time."""
    firm = company()
    told, unseen = story(firm), examples(firm)
    creditors = write_creditors([supplier.party for supplier in firm.suppliers], LEDGER, _EXPORTED_AT)
    rows = [*(row for invoice in told.journal for row in _posted(invoice)), *_payments(told.journal)]
    (journal,) = write_bookings(rows, LEDGER, "November", _EXPORTED_AT)
    on_paper, *electronic = sorted(told.inbox, key=lambda invoice: "Gasthaus" not in invoice.supplier.name)
    return DemoFiles(
        [Source("accounts.csv", _chart(firm)), Source("datev/EXTF_Kreditoren.csv", creditors.content)],
        [Source("history.csv", _table(told.history, booked=True))],
        [
            *(_sent(invoice, f"invoices-{YEAR}-11") for invoice in told.november),
            Source(f"datev/EXTF_Buchungsstapel_{YEAR}-11.csv", journal.content),
        ],
        [*(_sent(invoice, "inbox") for invoice in electronic), _printed(on_paper, "inbox/Scan_0001.pdf")],
        [
            Source("new-invoices.csv", _table(told.latest, booked=False)),
            Source("new/xrechnung.xml", einvoices.xml(unseen["ubl"], "ubl")),
            Source("new/cii.xml", einvoices.xml(unseen["cii"], "cii")),
            Source("new/zugferd.pdf", einvoices.zugferd(unseen["zugferd"])),
            Source("new/fattura.xml", einvoices.xml(unseen["fatturapa"], "fatturapa")),
            _printed(unseen["paper"], "scan.pdf"),
        ],
    )


def _sent(invoice: Invoice, folder: str) -> Source:
    """Each supplier keeps to one format."""
    number = ledger_number(invoice.number).replace("/", "-")
    stem = f"{folder}/{invoice.date}_{invoice.supplier.name.split()[0]}_{number}"
    habit = int(invoice.supplier.vat_id[2:]) % 3
    if habit == 0:
        return Source(f"{stem}.pdf", einvoices.zugferd(invoice))
    return Source(f"{stem}.xml", einvoices.xml(invoice, "ubl" if habit == 1 else "cii"))


def _printed(invoice: Invoice, name: str) -> Source:
    return Source(name, pdf(invoice_page(invoice), {}))


def _posted(invoice: Invoice) -> Iterator[LedgerRow]:
    """One gross row per account and tax key. Its text says nothing of the lines."""
    groups: dict[tuple[str, str], list[InvoiceLine]] = defaultdict(list)
    for line in invoice.lines:
        groups[line.account, line.tax_key].append(line)
    supplier = invoice.supplier
    for (account, key), lines in groups.items():
        gross = cents(net_sum(lines) * (100 + (lines[0].vat_rate or ZERO)) / 100)
        day = invoice.date or _EXPORTED_AT.date()
        yield LedgerRow(
            day, invoice.number, supplier.creditor, account, gross, key, supplier.name, lines[0].cost_centre
        )


def _payments(invoices: Sequence[Invoice]) -> Iterator[LedgerRow]:
    for each in invoices:
        if each.due_date and each.due_date.month == 11 and each.gross:
            yield LedgerRow(
                each.due_date, each.number, each.supplier.creditor, BANK_ACCOUNT, -each.gross, text="Zahlung"
            )


def _chart(firm: Company) -> bytes:
    rows = (
        (each.number, each.name, each.description, "yes" if each.closed else "no", each.successor)
        for each in firm.chart.values()
    )
    return _csv(("account", "account_name", "description", "closed", "successor"), rows)


def _table(invoices: Sequence[Invoice], booked: bool) -> bytes:
    headings = _INVOICE_COLUMNS + _BOOKING_COLUMNS if booked else _INVOICE_COLUMNS
    rows = (
        (
            *(each.number, f"{each.date:%d.%m.%Y}", line.area, each.supplier.name, line.description),
            *(german(line.amount or ZERO), line.vat_rate, line.account, line.tax_key, line.cost_centre),
        )[: len(headings)]
        for each in invoices
        for line in each.lines
    )
    return _csv(headings, rows)


def _csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """As a German Excel opens it."""
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows([headings, *rows])
    return text.getvalue().encode("utf-8-sig")
