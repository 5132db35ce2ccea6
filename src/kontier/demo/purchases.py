"""The synthetic company's invoices, month by month, each line with the account that it belongs on."""

import datetime
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.demo import company as firm
from kontier.demo.company import Company, DemoSupplier, Item
from kontier.demo.texts import written
from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party, TaxTotal
from kontier.domain.journal import cents
from kontier.formats.datev.tax import fitting_key
from kontier.formats.einvoices.printed import ZERO, net_sum

_CREDITED = 0.015
_VAGUE = 0.06
_VAGUE_TEXTS = ("lt. Beleg {n}", "gem. Bestellung 45{n}", "Diverses", "Pos. {d} lt. Angebot {n}")
_WITH_FREIGHT = 0.3
_WITH_DISCOUNT = 0.04
_FREIGHT_TEXTS = ("Fracht", "Versandkosten", "Fracht und Verpackung", "Mindermengenzuschlag")
_DAYS_TO_PAY = datetime.timedelta(days=14)


class Purchases:
    """Invents invoices. The same seed and the same calls give the same invoices."""

    def __init__(self, company: Company, seed: int) -> None:
        self._company = company
        self._chance = random.Random(seed)
        self._serials: Counter[str] = Counter()

    def month(self, year: int, month: int, days: range = range(1, 29)) -> list[Invoice]:
        """The invoices that are dated on the working days among these days, in the order of their dates."""
        dates = [date for day in days if (date := datetime.date(year, month, day)).weekday() < 5]
        planned = []
        for supplier in self._company.suppliers:
            if supplier.trade.monthly:
                count = int(supplier.trade.monthly * supplier.share * len(days) / 28 + self._chance.random())
                planned += [(date, supplier) for date in self._chance.choices(dates, k=count)]
            elif 1 in days:
                planned.append((self._chance.choice(dates[:3]), supplier))
        planned.sort(key=lambda plan: plan[0])
        return [self._invoice(supplier, date) for date, supplier in planned]

    def _invoice(self, supplier: DemoSupplier, date: datetime.date) -> Invoice:
        trade = supplier.trade
        area = self._chance.choice(trade.areas)
        items = [item for item in supplier.items if self._company.account(item, area, date)]
        if trade.monthly:
            count = min(self._chance.randint(1, trade.lines), self._chance.randint(1, trade.lines + 1))
            drawn = self._chance.choices(items, [item.weight for item in items], k=count)
            items = list({item.text: item for item in drawn}.values())
        lines = [self._line(item, area, date) for item in items]
        if trade.monthly and self._chance.random() < _CREDITED:
            first = lines[0]
            lines = [replace(first, description=f"Gutschrift {first.description}", amount=-net_sum([first]))]
        elif trade.freight:
            lines += self._extras(net_sum(lines), area)
        number = self._number(supplier.party, date)
        return replace(invoice(number, date, supplier.party, area, lines), payment_method=trade.payment)

    def _line(self, item: Item, area: str, date: datetime.date) -> InvoiceLine:
        quantity = min(self._chance.randint(1, item.terms.most), self._chance.randint(1, item.terms.most))
        price = Decimal(self._chance.randint(item.lowest * 10, item.highest * 10)) / 10
        vague = item.lowest < item.highest and self._chance.random() < _VAGUE
        text = written(self._chance.choice(_VAGUE_TEXTS) if vague else item.text, date, self._chance)
        booked = line(text, price * quantity, self._company.account(item, area, date), area, item.terms.vat)
        return replace(booked, quantity=Decimal(quantity))

    def _extras(self, goods: Decimal, area: str) -> Iterator[InvoiceLine]:
        if self._chance.random() < _WITH_FREIGHT:
            freight = Decimal(self._chance.randrange(690, 4900, 100)) / 100
            text = self._chance.choice(_FREIGHT_TEXTS)
            yield replace(line(text, freight, firm.FREIGHT_ACCOUNT, area), kind=LineKind.CHARGE)
        if self._chance.random() < _WITH_DISCOUNT:
            discount = line("Auftragsrabatt 3 %", -goods * 3 / 100, firm.DISCOUNT_ACCOUNT, area)
            yield replace(discount, kind=LineKind.DISCOUNT)

    def _number(self, supplier: Party, date: datetime.date) -> str:
        """Each supplier numbers in its own way, and has other customers in between."""
        style = int(supplier.creditor)
        self._serials[supplier.name] += self._chance.randint(1, 9)
        serial = self._serials[supplier.name] + style * 37 % 900
        year = date.year
        forms = (
            f"RE-{year}-{serial:04}",
            f"{year}/{serial:05}",
            f"{style % 89}0{serial:05}",
            f"R{year % 100}.{serial}",
        )
        return forms[style % len(forms)]


def line(text: str, amount: Decimal, account: str, area: str, vat: int = 19) -> InvoiceLine:
    """A line as the company books it."""
    return InvoiceLine(
        text,
        cents(amount),
        firm.recipient(area).name,
        account,
        tax_key=fitting_key("", account, Decimal(vat), firm.LEDGER.fiscal_year_start, firm.LEDGER),
        cost_centre=firm.COST_CENTRES[area],
        vat_rate=Decimal(vat),
    )


def invoice(
    number: str, date: datetime.date, supplier: Party, area: str, lines: Sequence[InvoiceLine]
) -> Invoice:
    """An invoice with its totals. One whose lines are negative is a credit note."""
    rates = sorted({each.vat_rate or ZERO for each in lines}, reverse=True)
    bases = [net_sum(each for each in lines if each.vat_rate == rate) for rate in rates]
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
        recipient=firm.recipient(area),
        payment_method="transfer",
        due_date=date + _DAYS_TO_PAY,
        service_date=date,
        taxes=tuple(taxes),
        gross=gross,
    )
