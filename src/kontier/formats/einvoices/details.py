"""The details of an invoice, from fields that every syntax's paths give the same names.

All of them are optional, so one that is malformed counts as absent.
"""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from kontier.domain.invoice_details import CashDiscount, InvoiceDetails, InvoiceReference, UnsplitVat
from kontier.domain.invoices import Party
from kontier.domain.money import is_amount
from kontier.formats.einvoices import printed
from kontier.formats.einvoices.document_types import document_kind
from kontier.formats.einvoices.xml import XmlFields

SPLIT_PAYMENT = "B"

_NOTHING = Decimal(0)
_SUBJECT_CODE = re.compile(r"^#[A-Z]{3}#\s?")  # UBL has no element for a note's subject
_AMOUNT = r"-?\d{1,13}(?:[.,]\d{1,8})?"
_SKONTO = re.compile(  # XRechnung's rule BR-DE-18
    rf"#SKONTO#TAGE=(\d{{1,4}})#PROZENT=({_AMOUNT})(?:#BASISBETRAG=({_AMOUNT}))?#?", re.ASCII | re.IGNORECASE
)
_RATE_DECIMALS = Decimal("1e-10")


def en16931_details(
    document: XmlFields, seller: Party, currency: str, taxes: list[XmlFields]
) -> InvoiceDetails:
    """The details of a UBL or CII invoice. `taxes` are the rows of its VAT breakdown."""
    type_code = document.optional_text("type").upper()
    terms = " ".join(distinct(text for part in document.groups_of("terms") for text in part.texts("texts")))
    split = [tax for tax in taxes if printed.category(tax) == SPLIT_PAYMENT]
    tax_currency, tax_currency_vat = _vat_in_tax_currency(document, currency)
    return InvoiceDetails(
        kind=document_kind(type_code),
        type_code=type_code,
        seller_name=seller.name,
        seller_vat_id=seller.vat_id,
        seller_country=seller.country,
        ibans=ibans(document.texts("accounts")),
        references=references(_referenced_invoices(document)),
        prepaid=_prepaid(document),
        rounding=document.optional_number("rounding") or _NOTHING,
        withholding=amount_sum(document.groups_of("withheld")),
        payable=document.optional_number("payable"),
        split_payment=bool(split),
        unsplit_vat=unsplit_vat(taxes, split),
        period=printed.period(document),
        tax_currency=tax_currency,
        tax_currency_vat=tax_currency_vat,
        exchange_rate=_exchange_rate(document, currency, tax_currency),
        terms=" ".join(_SKONTO.sub(" ", terms).split()),
        cash_discounts=tuple(dict.fromkeys(_cash_discounts(document, terms))),
        notes=distinct(_SUBJECT_CODE.sub("", note) for note in document.texts("notes")),
        exemption_reasons=exemption_reasons(taxes),
    )


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    """The texts that are not empty, once each."""
    return tuple(dict.fromkeys(filter(None, texts)))


def ibans(accounts: Iterable[str]) -> tuple[str, ...]:
    """Those of the bank accounts that are IBANs."""
    return distinct(map(printed.iban, accounts))


def first_iban(accounts: Iterable[str]) -> str:
    """The first bank account that is an IBAN, or ""."""
    return next(iter(ibans(accounts)), "")


def references(groups: Iterable[XmlFields]) -> tuple[InvoiceReference, ...]:
    """The invoices named by the fields `number` and `date`."""
    named = (InvoiceReference(group.optional_text("number"), group.date("date")) for group in groups)
    return tuple(dict.fromkeys(reference for reference in named if reference.number))


def unsplit_vat(taxes: list[XmlFields], split: list[XmlFields]) -> tuple[UnsplitVat, ...]:
    """The VAT of a breakdown's other rows, if some are under split payment."""
    others = [printed.subtotal(row) for row in taxes if row not in split] if split else []
    return tuple(UnsplitVat(total.vat_class.rate or _NOTHING, total.tax) for total in others if total.tax)


def amount_sum(groups: Iterable[XmlFields]) -> Decimal:
    """The sum of the fields `amount`."""
    return sum((group.optional_number("amount") or _NOTHING for group in groups), _NOTHING)


def exemption_reasons(taxes: Iterable[XmlFields]) -> tuple[str, ...]:
    """Each row's `reason`, or else its `reason_code`."""
    return distinct(tax.optional_text("reason") or tax.optional_text("reason_code") for tax in taxes)


def _prepaid(document: XmlFields) -> Decimal:
    """Factur-X's MINIMUM has no element for it, and shows it only as a lower amount due."""
    if "prepaid" in document.values or not document.optional_text("profile").lower().endswith("minimum"):
        return document.optional_number("prepaid") or _NOTHING
    gross, payable = document.optional_number("gross"), document.optional_number("payable")
    return gross - payable if gross and payable is not None and 0 <= payable < gross else _NOTHING


def _referenced_invoices(document: XmlFields) -> list[XmlFields]:
    """ZUGFeRD 1 lists an earlier invoice among other documents, and EXTENDED beside its advance payment."""
    others = [
        other for other in document.groups_of("documents") if other.optional_text("type") in ("IV", "OI")
    ]
    return [*document.groups_of("references"), *document.groups_of("advances"), *others]


def _cash_discounts(document: XmlFields, terms: str) -> Iterator[CashDiscount]:
    for days, *numbers in _SKONTO.findall(terms):
        percent, basis = (Decimal(text.replace(",", ".")) if text else None for text in numbers)
        if percent and 0 < percent <= 100:
            yield CashDiscount(percent, int(days), basis)
    for part in document.groups_of("terms"):
        percent, days = part.optional_number("percent"), part.optional_number("days")
        in_days = days is not None and days >= 0 and part.attribute("days", "unitCode") in ("", "DAY")
        if percent and 0 < percent <= 100:
            yield CashDiscount(percent, int(days or 0) if in_days else None, part.optional_number("basis"))


def _vat_in_tax_currency(document: XmlFields, currency: str) -> tuple[str, Decimal | None]:
    """The second currency and the VAT in it. Some name that currency only on the amount or the rate."""
    totals = {
        total.attribute("amount", "currencyID"): total.optional_number("amount")
        for total in document.groups_of("vat_totals")
    }
    named = (
        document.optional_text(field).upper() for field in ("tax_currency", "rate_target", "rate_source")
    )
    other = next((code for code in (*named, *totals) if code not in ("", currency)), "")
    return (other, totals.get(other)) if other else ("", None)


def _exchange_rate(document: XmlFields, currency: str, tax_currency: str) -> Decimal | None:
    """Units of `currency` for one of `tax_currency`. The printed rate turns its source into its target."""
    rate = document.optional_number("rate")
    pair = tuple(document.optional_text(field).upper() for field in ("rate_source", "rate_target"))
    if not (rate and rate > 0 and is_amount(rate) and tax_currency and set(pair) == {currency, tax_currency}):
        return None
    divides = document.optional_text("rate_operator").upper() == "DIVIDE"
    return rate if (pair[0] == tax_currency) != divides else (1 / rate).quantize(_RATE_DECIMALS)
