"""Checking a typed invoice, and giving it the details that an e-invoice prints about its seller."""

from dataclasses import replace

from kontier.domain.invoices import Invoice, Party
from kontier.domain.money import is_amount
from kontier.domain.problems import InputError
from kontier.domain.tax import EU_COUNTRIES
from kontier.formats.einvoices import printed
from kontier.i18n.messages import Message


def prepared(invoice: Invoice) -> Invoice:
    """The invoice as it is stored, or an error that says what is wrong with it."""
    _check_amounts(invoice)
    seller, details = _seller(invoice.supplier), invoice.details
    details = replace(
        details,
        seller_name=details.seller_name or seller.name,
        seller_vat_id=details.seller_vat_id or seller.vat_id,
        seller_country=details.seller_country or seller.country,
        ibans=details.ibans or tuple(filter(None, [printed.iban(seller.iban)])),
    )
    return replace(invoice, supplier=seller, details=details)


def _seller(typed: Party) -> Party:
    """The party in the e-invoices' spelling. A VAT number from the EU gains its missing country prefix."""
    iban = printed.iban(typed.iban) or typed.iban
    party = printed.party(typed.name, typed.vat_id, typed.tax_code, typed.country.strip(), iban)
    if typed.country.strip() and not party.country:
        raise InputError("line.not_a_country", text=typed.country[:40])
    if party.vat_id and not party.vat_id[:2].isalpha() and party.country in EU_COUNTRIES:
        party = replace(party, vat_id=party.country.replace("GR", "EL") + party.vat_id)
    return replace(party, creditor=typed.creditor)


def _check_amounts(invoice: Invoice) -> None:
    if not invoice.lines:
        raise InputError("line.invoice_without_lines")
    if invoice.gross is not None and not is_amount(invoice.gross):
        raise InputError("line.gross_not_a_number")
    if not is_amount(invoice.details.prepaid):
        raise InputError("line.prepaid_not_a_number")
    for position, line in enumerate(invoice.lines, 1):
        location = Message("line.position", position=position)
        if line.amount is None or not all(
            is_amount(number) for number in (line.amount, line.vat_rate) if number is not None
        ):
            raise InputError("line.amount_not_a_number", location=location)
        if not (invoice.supplier.name.strip() or line.description.strip()):
            raise InputError("line.no_supplier_or_description", location=location)
        if line.account:
            raise InputError("line.typed_with_account", location=location)
