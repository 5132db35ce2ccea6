"""Generates the synthetic company's invoices month by month, each line with its correct account."""

import datetime
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache

from kontier.charts.client import ClientChart
from kontier.demo.company import (
    COST_CENTRES,
    DISCOUNT_ACCOUNT,
    FREIGHT_ACCOUNT,
    LEDGER,
    Company,
    DemoSupplier,
    PurchasedItem,
    recipient,
)
from kontier.demo.texts import vary_text
from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party, TaxTotal
from kontier.domain.money import cents
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import TaxKind, TaxTreatment
from kontier.formats.einvoices.printed import ZERO, net_sum

_CREDIT_NOTE_SHARE = 0.015
_VAGUE_TEXT_SHARE = 0.06
_VAGUE_TEXTS = ("lt. Beleg {n}", "gem. Bestellung 45{n}", "Diverses", "Pos. {d} lt. Angebot {n}")
_FREIGHT_SHARE = 0.3
_DISCOUNT_SHARE = 0.04
_FREIGHT_TEXTS = ("Fracht", "Versandkosten", "Fracht und Verpackung", "Mindermengenzuschlag")
_DAYS_TO_PAY = datetime.timedelta(days=14)


class InvoiceGenerator:
    """Invents invoices. The same seed and the same calls give the same invoices."""

    def __init__(self, company: Company, seed: int) -> None:
        self._company = company
        self._random = random.Random(seed)
        self._serials: Counter[str] = Counter()

    def month(self, year: int, month: int, days: range = range(1, 29)) -> list[Invoice]:
        """The invoices that are dated on the working days among these days, in the order of their dates."""
        dates = [date for day in days if (date := datetime.date(year, month, day)).weekday() < 5]
        planned = []
        for supplier in self._company.suppliers:
            if supplier.trade.monthly:
                count = int(supplier.trade.monthly * supplier.share * len(days) / 28 + self._random.random())
                planned += [(date, supplier) for date in self._random.choices(dates, k=count)]
            elif 1 in days:
                planned.append((self._random.choice(dates[:3]), supplier))
        planned.sort(key=lambda plan: plan[0])
        return [self._invoice(supplier, date) for date, supplier in planned]

    def _invoice(self, supplier: DemoSupplier, date: datetime.date) -> Invoice:
        trade = supplier.trade
        area = self._random.choice(trade.areas)
        items = [item for item in supplier.items if self._company.account(item, area, date)]
        if trade.monthly:
            count = min(self._random.randint(1, trade.lines), self._random.randint(1, trade.lines + 1))
            drawn = self._random.choices(items, [item.weight for item in items], k=count)
            items = list({item.text: item for item in drawn}.values())
        lines = [self._line(item, area, date) for item in items]
        if trade.monthly and self._random.random() < _CREDIT_NOTE_SHARE:
            first = lines[0]
            lines = [replace(first, description=f"Gutschrift {first.description}", amount=-net_sum([first]))]
        elif trade.freight:
            lines += self._freight_and_discount(net_sum(lines), area)
        number = self._number(supplier.party, date)
        return replace(build_invoice(number, date, supplier.party, area, lines), payment_method=trade.payment)

    def _line(self, item: PurchasedItem, area: str, date: datetime.date) -> InvoiceLine:
        quantity = min(self._random.randint(1, item.terms.most), self._random.randint(1, item.terms.most))
        price = Decimal(self._random.randint(item.lowest * 10, item.highest * 10)) / 10
        vague = item.lowest < item.highest and self._random.random() < _VAGUE_TEXT_SHARE
        text = vary_text(self._random.choice(_VAGUE_TEXTS) if vague else item.text, date, self._random)
        booked = booked_line(
            text, price * quantity, self._company.account(item, area, date), area, item.terms.vat
        )
        return replace(booked, quantity=Decimal(quantity))

    def _freight_and_discount(self, goods: Decimal, area: str) -> Iterator[InvoiceLine]:
        if self._random.random() < _FREIGHT_SHARE:
            freight = Decimal(self._random.randrange(690, 4900, 100)) / 100
            text = self._random.choice(_FREIGHT_TEXTS)
            yield replace(booked_line(text, freight, FREIGHT_ACCOUNT, area), kind=LineKind.CHARGE)
        if self._random.random() < _DISCOUNT_SHARE:
            discount = booked_line("Auftragsrabatt 3 %", -goods * 3 / 100, DISCOUNT_ACCOUNT, area)
            yield replace(discount, kind=LineKind.DISCOUNT)

    def _number(self, supplier: Party, date: datetime.date) -> str:
        """The supplier's next invoice number, in its own style and with gaps for its other customers."""
        style = int(supplier.creditor)
        self._serials[supplier.name] += self._random.randint(1, 9)
        serial = self._serials[supplier.name] + style * 37 % 900
        year = date.year
        forms = (
            f"RE-{year}-{serial:04}",
            f"{year}/{serial:05}",
            f"{style % 89}0{serial:05}",
            f"R{year % 100}.{serial}",
        )
        return forms[style % len(forms)]


def booked_line(text: str, amount: Decimal, account: str, area: str, vat: int = 19) -> InvoiceLine:
    """A line as the company books it."""
    return InvoiceLine(
        text,
        cents(amount),
        recipient(area).name,
        account,
        tax_key=_tax_key(account, Decimal(vat)),
        cost_centre=COST_CENTRES[area],
        vat_rate=Decimal(vat),
    )


@cache
def _tax_key(account: str, rate: Decimal) -> str:
    """The key for domestic VAT at this rate, or "" where the account needs none."""
    chart = ClientChart(ClientProfile(chart="SKR03", ledger=LEDGER))
    return (rate and chart.key_for(TaxTreatment(TaxKind.DOMESTIC, rate), account, None)) or ""


def build_invoice(
    number: str, date: datetime.date, supplier: Party, area: str, lines: Sequence[InvoiceLine]
) -> Invoice:
    """An invoice with its totals. One whose lines are negative is a credit note."""
    rates = sorted({line.vat_rate or ZERO for line in lines}, reverse=True)
    bases = [net_sum(line for line in lines if line.vat_rate == rate) for rate in rates]
    taxes = [
        TaxTotal(rate, basis, cents(basis * rate / 100)) for rate, basis in zip(rates, bases, strict=True)
    ]
    gross = sum((total.basis + total.tax for total in taxes), ZERO)
    return Invoice(
        number,
        date,
        supplier,
        tuple(lines),
        "EUR",
        credit_note=gross < 0,
        recipient=recipient(area),
        payment_method="transfer",
        due_date=date + _DAYS_TO_PAY,
        service_date=date,
        taxes=tuple(taxes),
        gross=gross,
    )
