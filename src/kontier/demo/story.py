"""What happens to the synthetic company: a booked past, a month known only from its journal, an inbox."""

import datetime
import random
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.demo.company import Company, invented
from kontier.demo.purchases import Purchases, invoice, line
from kontier.domain.invoices import Invoice, Party
from kontier.domain.journal import cents
from kontier.formats.einvoices.printed import net_sum

SEED = 2025
YEAR = 2025

_MISBOOKINGS = 12
_WRONG_ACCOUNTS = {"4930": "4530", "4530": "4663", "4666": "4650", "3020": "4930", "4731": "4925"}
_HOSPITALITY, _NOT_DEDUCTIBLE = "4650", "4654"


@dataclass(frozen=True, slots=True)
class Story:
    """The company's invoices, each line with its account.

    `journal` is `november` as the ledger has it, which is not quite what was invoiced. `misbooked` are the
    invoices of the `history` whose first line was put on a wrong account on purpose.
    """

    history: list[Invoice]
    misbooked: list[Invoice]
    november: list[Invoice]
    journal: list[Invoice]
    inbox: list[Invoice]
    latest: list[Invoice]


def story(company: Company) -> Story:
    """The same story every time."""
    purchases = Purchases(company, SEED)
    months = [(year, month) for year in (YEAR - 1, YEAR) for month in range(1, 13)]
    history = [each for year, month in months[3:-2] for each in purchases.month(year, month)]
    misbooked = _misbook(history)
    november = purchases.month(YEAR, 11)
    puzzles = _puzzles(company)
    inbox = purchases.month(YEAR, 12, range(1, 13)) + _strangers()
    latest = purchases.month(YEAR, 12, range(15, 17))
    return Story(history, misbooked, november + puzzles, _as_posted(november) + puzzles, inbox, latest)


def examples(company: Company) -> dict[str, Invoice]:
    """One invoice for each format, and one on paper, that the books have not seen."""
    day = datetime.date(YEAR, 12, 18)
    office = [
        ("Toner schwarz TK-540", "178.00", "4930", 19),
        ("Kopierpapier A4 80 g, Karton", "94.40", "4930", 19),
        ("Kaffeebohnen Crema 1 kg", "47.70", "4653", 7),
    ]
    computers = [("Monitor 27 Zoll", "389.00", "0480", 19), ("USB-C Adapter und Kabel", "34.90", "4932", 19)]
    hotel = [("Übernachtung Einzelzimmer", "238.00", "4666", 7), ("Frühstück", "36.00", "4664", 19)]
    fair = [("Pernottamento camera singola, Übernachtung Messe", "264.00", "4666", 0)]
    sweep = [("Abgasmessung und Kehrung", "96.50", "4261", 19)]
    albergo = Party("Albergo Esempio S.r.l.", "IT00000000001")
    return {
        "ubl": _written("MB-9001", day, _named(company, "Musterbüro"), "Verwaltung", office),
        "cii": _written("SH-9002", day, _named(company, "Systemhaus"), "Entwicklung", computers),
        "zugferd": _written("HM-9003", day, _named(company, "Hotel"), "Vertrieb", hotel),
        "fatturapa": _written("9004/A", day, albergo, "Vertrieb", fair),
        "paper": _written("SF-9005", day, _named(company, "Schornsteinfeger"), "Verwaltung", sweep),
    }


def _misbook(history: list[Invoice]) -> list[Invoice]:
    usual = [index for index, each in enumerate(history) if each.lines[0].account in _WRONG_ACCOUNTS]
    chosen = sorted(random.Random(SEED).sample(usual, _MISBOOKINGS))
    for index in chosen:
        first, *others = history[index].lines
        wrong = replace(first, account=_WRONG_ACCOUNTS[first.account])
        history[index] = replace(history[index], lines=(wrong, *others))
    return [history[index] for index in chosen]


def _as_posted(invoices: list[Invoice]) -> list[Invoice]:
    """The last invoice was not posted yet, two were posted short, and meals were split as tax law asks."""
    posted = [_split_meal(each) if each.lines[0].account == _HOSPITALITY else each for each in invoices[:-1]]
    several = [index for index, each in enumerate(invoices[:-1]) if len({x.account for x in each.lines}) > 2]
    for index in several[3:5]:
        first, *others = posted[index].lines
        short = replace(first, amount=cents(net_sum([first]) * Decimal("0.87")))
        posted[index] = replace(posted[index], lines=(short, *others))
    return posted


def _split_meal(meal: Invoice) -> Invoice:
    whole = net_sum(meal.lines)
    deductible = replace(meal.lines[0], amount=cents(whole * Decimal("0.7")))
    rest = replace(deductible, amount=whole - net_sum([deductible]), account=_NOT_DEDUCTIBLE)
    return replace(meal, lines=(deductible, rest))


def _puzzles(company: Company) -> list[Invoice]:
    """Equal amounts on different accounts, with texts that do not tell them apart."""
    cases = (
        ("Industriebedarf", "Produktion", "148.00", "4980", "4981"),
        ("Elektro", "Produktion", "312.50", "3023", "3024"),
        ("Systemhaus", "Verwaltung", "480.00", "4806", "4953"),
    )
    return [
        _written(
            f"LS-80{serial}",
            datetime.date(YEAR, 11, 18 + serial),
            _named(company, name),
            area,
            [
                (f"Position {n} laut Lieferschein", amount, account, 19)
                for n, account in enumerate(accounts, 1)
            ],
        )
        for serial, (name, area, amount, *accounts) in enumerate(cases, 1)
    ]


def _strangers() -> list[Invoice]:
    """New suppliers: one with familiar goods, one with a familiar service, one with nothing familiar."""
    cases = (
        ("Tintenwelt Neuling GmbH", "Verwaltung", ("Tonerkartusche schwarz XL", "119.00", "4930", 19)),
        ("Landgasthof Erstbesuch", "Vertrieb", ("Übernachtung EZ, 2 Nächte", "176.00", "4666", 7)),
        ("Imkerei Unbekannt", "Verwaltung", ("Patenschaft Bienenvolk", "450.00", "4610", 19)),
    )
    return [
        _written(f"{100 + serial}", datetime.date(YEAR, 12, 9 + serial), invented(name, serial), area, [row])
        for serial, (name, area, row) in enumerate(cases, 1)
    ]


def _named(company: Company, first_word: str) -> Party:
    return next(each.party for each in company.suppliers if each.party.name.split()[0] == first_word)


def _written(
    number: str, day: datetime.date, supplier: Party, area: str, rows: list[tuple[str, str, str, int]]
) -> Invoice:
    lines = [line(text, Decimal(amount), account, area, vat) for text, amount, account, vat in rows]
    return invoice(number, day, supplier, area, lines)
