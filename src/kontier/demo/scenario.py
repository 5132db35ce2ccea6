"""The demo's scenario: a booked history, a month known only from its journal, and an inbox to review."""

import datetime
import random
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.demo.awkward_cases import awkward_invoices
from kontier.demo.company import Company, invent_party
from kontier.demo.purchases import InvoiceGenerator, booked_line, build_invoice
from kontier.domain.invoices import Invoice, Party
from kontier.domain.money import cents
from kontier.formats.einvoices.printed import net_sum

SEED = 2025
YEAR = 2025

_MISBOOKINGS = 12
_WRONG_ACCOUNTS = {"4930": "4530", "4530": "4663", "4666": "4650", "3020": "4930", "4731": "4925"}
_HOSPITALITY, _NOT_DEDUCTIBLE = "4650", "4654"


@dataclass(frozen=True, slots=True)
class Scenario:
    """The company's invoices, each line with its account.

    `journal` is `november` as the ledger has it, which is not quite what was invoiced. `misbooked` are the
    invoices of the `history` whose first line was put on a wrong account on purpose. The `awkward`
    cases arrive along with the ordinary invoices of the `inbox`.
    """

    history: list[Invoice]
    misbooked: list[Invoice]
    november: list[Invoice]
    journal: list[Invoice]
    inbox: list[Invoice]
    latest: list[Invoice]
    awkward: list[Invoice]


def build_scenario(company: Company) -> Scenario:
    """Generate the scenario, which is the same every time."""
    generator = InvoiceGenerator(company, SEED)
    months = [(year, month) for year in (YEAR - 1, YEAR) for month in range(1, 13)]
    history = [
        _split_meal(invoice) for year, month in months[3:-2] for invoice in generator.month(year, month)
    ]
    misbooked = _plant_misbookings(history)
    november = generator.month(YEAR, 11)
    ambiguous = _ambiguous_invoices(company)
    inbox = generator.month(YEAR, 12, range(1, 13)) + _new_suppliers_invoices()
    latest = generator.month(YEAR, 12, range(15, 17))
    journal = _as_posted(november) + ambiguous
    return Scenario(
        history, misbooked, november + ambiguous, journal, inbox, latest, awkward_invoices(company)
    )


def example_invoices(company: Company) -> dict[str, Invoice]:
    """One invoice for each format, and one on paper, that the books have not seen."""
    day = datetime.date(YEAR, 12, 18)
    office = [
        ("Toner schwarz TK-540", "178.00", "4930", 19),
        ("Kopierpapier A4 80 g, Karton", "94.40", "4930", 19),
        ("Kaffeebohnen Crema 1 kg", "47.70", "4653", 7),
    ]
    computers = [("Monitor 27 Zoll", "389.00", "0480", 19), ("USB-C Adapter und Kabel", "34.90", "4932", 19)]
    hotel = [("Übernachtung Einzelzimmer", "238.00", "4666", 7), ("Frühstück", "36.00", "4664", 19)]
    trade_fair = [("Pernottamento camera singola, Übernachtung Messe", "264.00", "4666", 0)]
    chimney_sweep = [("Abgasmessung und Kehrung", "96.50", "4261", 19)]
    albergo = Party("Albergo Esempio S.r.l.", "IT99999990213")
    return {
        "ubl": _invoice_from_rows("MB-9001", day, company.supplier_named("Musterbüro"), "Verwaltung", office),
        "cii": _invoice_from_rows(
            "SH-9002", day, company.supplier_named("Systemhaus"), "Entwicklung", computers
        ),
        "zugferd": _invoice_from_rows("HM-9003", day, company.supplier_named("Hotel"), "Vertrieb", hotel),
        "fatturapa": _invoice_from_rows("9004/A", day, albergo, "Vertrieb", trade_fair),
        "paper": _invoice_from_rows(
            "SF-9005", day, company.supplier_named("Schornsteinfeger"), "Verwaltung", chimney_sweep
        ),
    }


def _plant_misbookings(history: list[Invoice]) -> list[Invoice]:
    """Put the first line of some invoices on a wrong account, in place, and return these invoices."""
    candidates = [
        index for index, invoice in enumerate(history) if invoice.lines[0].account in _WRONG_ACCOUNTS
    ]
    chosen = sorted(random.Random(SEED).sample(candidates, _MISBOOKINGS))
    for index in chosen:
        first, *others = history[index].lines
        wrong = replace(first, account=_WRONG_ACCOUNTS[first.account])
        history[index] = replace(history[index], lines=(wrong, *others))
    return [history[index] for index in chosen]


def _as_posted(invoices: list[Invoice]) -> list[Invoice]:
    """The invoices as the ledger has them: the last is missing, two are short, and meals are split 70:30."""
    posted = list(map(_split_meal, invoices[:-1]))
    with_many_accounts = [
        index
        for index, invoice in enumerate(invoices[:-1])
        if len({line.account for line in invoice.lines}) > 2
    ]
    for index in with_many_accounts[3:5]:
        first, *others = posted[index].lines
        short = replace(first, amount=cents(net_sum([first]) * Decimal("0.87")))
        posted[index] = replace(posted[index], lines=(short, *others))
    return posted


def _split_meal(invoice: Invoice) -> Invoice:
    """The invoice with each business meal booked 70:30, as section 4 (5) no. 2 EStG demands."""
    lines = []
    for line in invoice.lines:
        if line.account == _HOSPITALITY:
            whole = net_sum([line])
            deductible = cents(whole * Decimal("0.7"))
            lines.append(replace(line, amount=deductible))
            lines.append(replace(line, amount=whole - deductible, account=_NOT_DEDUCTIBLE))
        else:
            lines.append(line)
    return replace(invoice, lines=tuple(lines))


def _ambiguous_invoices(company: Company) -> list[Invoice]:
    """Invoices with equal amounts on different accounts, whose texts do not tell the lines apart."""
    cases = (
        ("Industriebedarf", "Produktion", "148.00", "4980", "4981"),
        ("Elektro", "Produktion", "312.50", "3023", "3024"),
        ("Systemhaus", "Verwaltung", "480.00", "4806", "4953"),
    )
    return [
        _invoice_from_rows(
            f"LS-80{serial}",
            datetime.date(YEAR, 11, 18 + serial),
            company.supplier_named(name),
            area,
            [
                (f"Position {position} laut Lieferschein", amount, account, 19)
                for position, account in enumerate(accounts, 1)
            ],
        )
        for serial, (name, area, amount, *accounts) in enumerate(cases, 1)
    ]


def _new_suppliers_invoices() -> list[Invoice]:
    """Invoices of three new suppliers: with familiar goods, a familiar service, and nothing familiar."""
    cases = (
        ("Tintenwelt Neuling GmbH", "Verwaltung", ("Tonerkartusche schwarz XL", "119.00", "4930", 19)),
        ("Landgasthof Erstbesuch", "Vertrieb", ("Übernachtung EZ, 2 Nächte", "176.00", "4666", 7)),
        ("Imkerei Unbekannt", "Verwaltung", ("Patenschaft Bienenvolk", "450.00", "4610", 19)),
    )
    return [
        _invoice_from_rows(
            f"{100 + serial}", datetime.date(YEAR, 12, 9 + serial), invent_party(name, serial), area, [row]
        )
        for serial, (name, area, row) in enumerate(cases, 1)
    ]


def _invoice_from_rows(
    number: str, day: datetime.date, supplier: Party, area: str, rows: list[tuple[str, str, str, int]]
) -> Invoice:
    lines = [booked_line(text, Decimal(amount), account, area, vat) for text, amount, account, vat in rows]
    return build_invoice(number, day, supplier, area, lines)
