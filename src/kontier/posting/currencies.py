"""Converting a document into the ledger's currency, at a rate of its own."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.entries import TaxedAmount
from kontier.domain.invoices import Invoice
from kontier.domain.money import rounded_in_turn

# Units for one euro, only to their order of magnitude: enough to tell 1.085 from 1085, or 160 from 1/160.
_ROUGH_RATES = {
    "1": "EUR USD GBP CHF",
    "1.6": "CAD AUD NZD SGD BGN BAM",
    "4.5": "PLN RON ILS AED SAR MYR BRL",
    "9": "DKK SEK NOK CNY HKD",
    "22": "CZK MXN ZAR",
    "36": "THB TWD",
    "120": "JPY ISK INR RSD",
    "380": "HUF",
    "1400": "KRW",
}
_PER_EURO = {
    currency: Decimal(rate) for rate, currencies in _ROUGH_RATES.items() for currency in currencies.split()
}
_FURTHEST_FACTOR = 2
_ANY_RATE = (Decimal("0.000001"), Decimal(99_999))  # what DATEV's field holds


def is_plausible(rate: Decimal, currency: str, ledger_currency: str) -> bool:
    """Whether this many units of a currency could be worth one of the ledger's."""
    if not (rate.is_finite() and _ANY_RATE[0] <= rate <= _ANY_RATE[1]):
        return False
    if currency not in _PER_EURO or ledger_currency not in _PER_EURO:
        return True
    usual = _PER_EURO[currency] / _PER_EURO[ledger_currency]
    return usual / _FURTHEST_FACTOR <= rate <= usual * _FURTHEST_FACTOR


def printed_rate(invoice: Invoice, ledger_currency: str) -> Decimal | None:
    """The rate that an invoice prints, or that follows from its VAT in both currencies."""
    details = invoice.details
    if details.tax_currency != ledger_currency:
        return None
    vat = sum((total.tax for total in invoice.taxes), Decimal(0))
    implied = abs(vat / details.tax_currency_vat) if details.tax_currency_vat else None
    if details.exchange_rate and (
        not implied or _gives(details.exchange_rate, vat, details.tax_currency_vat)
    ):
        implied = details.exchange_rate
    return implied if implied and is_plausible(implied, invoice.currency, ledger_currency) else None


def converted(items: Sequence[TaxedAmount], rate: Decimal) -> list[TaxedAmount]:
    """The items in the ledger's currency. Their gross and their VAT each add up to the converted sum."""
    grosses = rounded_in_turn([item.invoiced_gross / rate for item in items])
    vats = rounded_in_turn([item.invoiced_vat / rate for item in items])
    return [
        replace(item, net=gross if item.invoiced_gross == item.invoiced_net else gross - vat, vat=vat)
        for item, gross, vat in zip(items, grosses, vats, strict=True)
    ]


def _gives(rate: Decimal, vat: Decimal, converted_vat: Decimal | None) -> bool:
    return abs(rounded_in_turn([vat / rate])[0]) == abs(converted_vat or 0)
