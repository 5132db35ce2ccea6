"""The synthetic company's files, as its accountant would have them."""

import csv
import datetime
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from kontier.demo import einvoices
from kontier.demo.awkward_cases import repeated_invoices
from kontier.demo.company import BANK_ACCOUNT, LEDGER, Company, load_company
from kontier.demo.pages import german_amount, invoice_page, pdf
from kontier.demo.scenario import YEAR, build_scenario, example_invoices
from kontier.domain.exports import LedgerRow
from kontier.domain.files import Source
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.journal import ledger_number
from kontier.domain.money import cents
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
    """Generate the company's files, which are the same every time."""
    company = load_company()
    scenario, unseen = build_scenario(company), example_invoices(company)
    creditors = write_creditors([supplier.party for supplier in company.suppliers], LEDGER, _EXPORTED_AT)
    rows = [
        *(row for invoice in scenario.journal for row in _journal_rows(invoice)),
        *_payment_rows(scenario.journal),
    ]
    (journal,) = write_bookings(rows, LEDGER, "November", _EXPORTED_AT)
    on_paper, *electronic = sorted(
        scenario.inbox, key=lambda invoice: "Gasthaus" not in invoice.supplier.name
    )
    (laptop,) = (invoice for invoice in scenario.awkward if invoice.number == "NB-19")
    return DemoFiles(
        [Source("accounts.csv", _chart_csv(company)), Source("datev/EXTF_Kreditoren.csv", creditors.content)],
        [Source("history.csv", _lines_csv(scenario.history, booked=True))],
        [
            *(_einvoice_file(invoice, f"invoices-{YEAR}-11") for invoice in scenario.november),
            Source(f"datev/EXTF_Buchungsstapel_{YEAR}-11.csv", journal.content),
        ],
        [
            *(_einvoice_file(invoice, "inbox") for invoice in (*electronic, *scenario.awkward)),
            _paper_file(on_paper, "inbox/Scan_0001.pdf"),
            *(_einvoice_file(invoice, "inbox") for invoice in repeated_invoices(company)),
            Source("inbox/resent_NB-19.pdf", einvoices.zugferd(laptop)),
        ],
        [
            Source("new-invoices.csv", _lines_csv(scenario.latest, booked=False)),
            Source("new/xrechnung.xml", einvoices.xml(unseen["ubl"], "ubl")),
            Source("new/cii.xml", einvoices.xml(unseen["cii"], "cii")),
            Source("new/zugferd.pdf", einvoices.zugferd(unseen["zugferd"])),
            Source("new/fattura.xml", einvoices.xml(unseen["fatturapa"], "fatturapa")),
            _paper_file(unseen["paper"], "scan.pdf"),
        ],
    )


def _einvoice_file(invoice: Invoice, folder: str) -> Source:
    """The invoice as ZUGFeRD, UBL or CII. Each supplier keeps to one format."""
    number = ledger_number(invoice.number).replace("/", "-")
    stem = f"{folder}/{invoice.date}_{invoice.supplier.name.split()[0]}_{number}"
    format_index = int(invoice.supplier.iban[4:] or 1) % 3
    if format_index == 0:
        return Source(f"{stem}.pdf", einvoices.zugferd(invoice))
    return Source(f"{stem}.xml", einvoices.xml(invoice, "ubl" if format_index == 1 else "cii"))


def _paper_file(invoice: Invoice, name: str) -> Source:
    return Source(name, pdf(invoice_page(invoice), {}))


def _journal_rows(invoice: Invoice) -> Iterator[LedgerRow]:
    """The invoice in the journal: one gross row per account and tax key, without the lines' texts."""
    groups: dict[tuple[str, str], list[InvoiceLine]] = defaultdict(list)
    for line in invoice.lines:
        groups[line.account, line.tax_key].append(line)
    supplier = invoice.supplier
    for (account, key), lines in groups.items():
        gross = cents(net_sum(lines) * (100 + (lines[0].vat_rate or ZERO)) / 100)
        day = invoice.date or _EXPORTED_AT.date()
        yield LedgerRow(
            day,
            invoice.number,
            supplier.creditor,
            account,
            gross,
            key,
            supplier.name,
            cost_centre=lines[0].cost_centre,
        )


def _payment_rows(invoices: Sequence[Invoice]) -> Iterator[LedgerRow]:
    for invoice in invoices:
        if invoice.due_date and invoice.due_date.month == 11 and invoice.gross:
            yield LedgerRow(
                invoice.due_date,
                invoice.number,
                invoice.supplier.creditor,
                BANK_ACCOUNT,
                -invoice.gross,
                text="Zahlung",
            )


def _chart_csv(company: Company) -> bytes:
    rows = (
        (
            account.number,
            account.name,
            account.description,
            "yes" if account.closed else "no",
            account.successor,
        )
        for account in company.chart.values()
    )
    return _csv(("account", "account_name", "description", "closed", "successor"), rows)


def _lines_csv(invoices: Sequence[Invoice], booked: bool) -> bytes:
    headings = _INVOICE_COLUMNS + _BOOKING_COLUMNS if booked else _INVOICE_COLUMNS
    rows = (
        (
            *(invoice.number, f"{invoice.date:%d.%m.%Y}", line.area, invoice.supplier.name, line.description),
            *(
                german_amount(line.amount or ZERO),
                line.vat_rate,
                line.account,
                line.tax_key,
                line.cost_centre,
            ),
        )[: len(headings)]
        for invoice in invoices
        for line in invoice.lines
    )
    return _csv(headings, rows)


def _csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """The rows as CSV in the form that a German Excel opens."""
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows([headings, *rows])
    return text.getvalue().encode("utf-8-sig")
