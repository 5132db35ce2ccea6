"""A few real invoices that resemble each other, and strategies for the files that speak of them.

Every line's text belongs to one real invoice, so whatever the books show or export can be traced back to it.
"""

import datetime
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from hypothesis import strategies as st
from samples.einvoices import cii, ubl
from samples.exports import SECOND_VAT_ID, VAT_ID
from samples.ledger import HISTORY, INVOICES, table

from kontier.domain.files import Source
from kontier.domain.invoices import Invoice, InvoiceLine, Party, TaxTotal

ACCOUNTS = ("4930", "4920", "4980")
PAPER, PHONE, TAXI = "Papier Beispiel GmbH", "Telefon Muster AG", "Taxi Fiktiv"
VAT_IDS = {PAPER: VAT_ID, PHONE: SECOND_VAT_ID}
SPELLINGS = {PAPER: "Papier Beispiel Nord", PHONE: "TELEFON MUSTER"}
VAT_RATE = Decimal(19)


class Facts(NamedTuple):
    """What a file says about one invoice. Lines are (text, net amount)."""

    supplier: str
    number: str
    date: datetime.date
    lines: tuple[tuple[str, Decimal], ...]

    @property
    def net(self):
        return sum(amount for _, amount in self.lines)

    @property
    def real(self):
        return real_of(self.lines[0][0])


def _facts(supplier, number, day, **lines):
    amounts = tuple((text, Decimal(f"{amount}.00")) for text, amount in lines.items())
    return Facts(supplier, number, datetime.date.fromisoformat(f"2025-{day}"), amounts)


REAL = {
    "toner": _facts(PAPER, "RE-1001", "03-10", Toner=100, Papier=20),
    "twin": _facts(PAPER, "RE-1002", "03-10", Tinte=70, Mappen=50),  # the same day and total
    "phone": _facts(PHONE, "RE-1001", "03-12", Mobilfunk=60),  # another supplier's equal number
    "april": _facts(PHONE, "RE-2077", "04-12", Festnetz=60),  # next month's equal amount
    "station": _facts(TAXI, "", "03-10", Bahnhof=15),
    "airport": _facts(TAXI, "", "03-11", Flughafen=40),
    "fair": _facts(TAXI, "", "03-13", Messe=25),
}
NUMBERED = [name for name, facts in REAL.items() if facts.number]
_BY_TEXT = {text: name for name, facts in REAL.items() for text, _ in facts.lines}

PRINTED, LEDGERS = ("ubl", "cii", "typed"), ("history", "journal")

# Where each slip can stand. A supplier's e-invoices or open rows under two numbers are two invoices.
SLIPS = {
    "day": (*PRINTED, "table", *LEDGERS),
    "amount": (*PRINTED, "table", *LEDGERS),
    "number": ("typed", *LEDGERS),
    "spelling": ("typed", "table", *LEDGERS),
}


def real_of(text):
    """The name of the real invoice with a line of this text. A reversal puts a number before it."""
    return _BY_TEXT[text.split()[-1]]


def drops_legal_form(file):
    """Whether it has a name that joins its supplier only once that one's VAT number is known."""
    return any(facts.supplier == SPELLINGS[PHONE] for facts in file.invoices)


def slipped(facts, slip):
    """A near copy, which differs in one respect."""
    (text, amount), *others = facts.lines
    changes = {
        "day": {"date": facts.date + datetime.timedelta(2)},
        "amount": {"lines": ((text, amount + 7), *others)},
        "number": {"number": facts.number.replace("0", "8", 1)},
        "spelling": {"supplier": SPELLINGS[facts.supplier]},
    }
    return facts._replace(**changes[slip])


@dataclass(frozen=True)
class File:
    """A file, or a typed invoice. A ledger's file books each line on the account at its place."""

    kind: str
    invoices: tuple[Facts, ...]
    accounts: tuple[str, ...] = ()
    is_resent: bool = False  # the same content in other bytes

    @property
    def is_ledgers(self):
        return self.kind in LEDGERS

    def resent(self):
        return replace(self, is_resent=True)

    def source(self, name):
        is_xml = self.kind in PRINTED
        content = self._xml() if is_xml else self._csv()
        return Source(f"{name}.{'xml' if is_xml else 'csv'}", content + b"\n" * self.is_resent)

    def typed(self):
        (facts,) = self.invoices
        lines = tuple(InvoiceLine(text, amount, vat_rate=VAT_RATE) for text, amount in facts.lines)
        total = TaxTotal(VAT_RATE, facts.net, facts.net * VAT_RATE / 100)
        return Invoice(
            facts.number,
            facts.date,
            Party(facts.supplier),
            lines,
            "EUR",
            taxes=(total,),
            gross=total.basis + total.tax,
        )

    def _xml(self):
        (facts,) = self.invoices
        write, day = (ubl, f"{facts.date}") if self.kind == "ubl" else (cii, f"{facts.date:%Y%m%d}")
        return write(facts.lines, facts.number, day, facts.supplier, VAT_IDS[facts.supplier])

    def _csv(self):
        rows = [
            f"{facts.number};{facts.date};{facts.supplier};{text};{amount}"
            for facts in self.invoices
            for text, amount in facts.lines
        ]
        if not self.is_ledgers:
            return table(INVOICES, *rows).content
        accounts = self.accounts or ACCOUNTS[:1] * len(rows)
        return table(HISTORY, *map(";".join, zip(rows, accounts, strict=True))).content


def file_of(kind, names, slips):
    """The file of a kind about some real invoices. A name that ends in ~ has that invoice's slip."""

    def facts(name):
        real = name.removesuffix("~")
        has_slip = name != real and kind in SLIPS[slips[real]]
        return slipped(REAL[real], slips[real]) if has_slip else REAL[real]

    return File(kind, tuple(sorted(map(facts, names), key=lambda facts: facts.date)))


# Each invoice has one slip in a sequence: nobody could match two files that differ in number and amount too.
slips = st.fixed_dictionaries({name: st.sampled_from(list(SLIPS)) for name in NUMBERED})

_FREQUENT = ["toner", "toner~"] * 3 + [name + mark for name in NUMBERED for mark in ("", "~")]
_RECEIPTS = [
    (),
    (),
    ("station",),
    ("station", "airport"),
    ("airport", "fair"),
    ("station", "airport", "fair"),
]
_rows = st.builds(
    lambda numbered, receipts: (
        (*{name.rstrip("~"): name for name in numbered}.values(), *receipts) or ("toner",)
    ),
    st.lists(st.sampled_from(_FREQUENT), max_size=3),
    st.sampled_from(_RECEIPTS),
)
files = st.one_of(
    st.tuples(st.sampled_from(PRINTED), st.tuples(st.sampled_from(_FREQUENT))),
    st.tuples(st.sampled_from(("table", "table", *LEDGERS)), _rows),
)
"""A kind and names for `file_of`."""
