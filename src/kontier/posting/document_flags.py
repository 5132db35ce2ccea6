"""The flags that a document raises by itself, whatever its lines are coded to."""

from collections.abc import Iterator
from functools import lru_cache

from kontier.domain.documents import Document
from kontier.domain.flags import CONFIRMABLE, Flag
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice, Party
from kontier.domain.names import comparable_tax_number, comparable_text, name_stem, names_company
from kontier.domain.problems import Problem
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import EU_COUNTRIES, country_of_vat_id
from kontier.posting.pro_formas import is_pro_forma

LASTING_CODES = frozenset({"other_recipient", "invalid_vat_id", "tax_key_unclear", "tax_key_unknown"})
"""The flags whose answer holds for every document with the same subject."""

_NO_PURCHASE_TYPES = ("TD27", "TD29")  # own use or gifts, and the report of an invoice that never came


def document_flags(document: Document, client: ClientProfile) -> Iterator[Flag]:
    """The doubts about who sent a document, to whom, and what it is."""
    invoice, details = document.invoice, document.invoice.details
    yield from document.doubts
    if document.handling.question:
        yield Flag(Problem("flag.question", question=document.handling.question))
    if is_pro_forma(invoice):
        yield Flag(Problem("flag.pro_forma"), "", CONFIRMABLE)
    if details.type_code in _NO_PURCHASE_TYPES:
        yield Flag(Problem("flag.no_purchase", type=details.type_code))
    elif details.kind is DocumentKind.SELF_INVOICE:
        yield Flag(Problem("flag.self_invoice", type=details.type_code), "", CONFIRMABLE)
    else:
        yield from _party_flags(invoice, client)
    if details.seller_vat_id and not _is_valid_vat_id(details.seller_vat_id):
        yield Flag(
            Problem("flag.invalid_vat_id", vat_id=details.seller_vat_id), details.seller_vat_id, CONFIRMABLE
        )
    # A credit note names the account that it is paid into, which is the client's own.
    iban = details.ibans[0] if details.ibans and not invoice.credit_note else ""
    if iban and document.known_ibans and iban not in document.known_ibans:
        yield Flag(
            Problem("flag.changed_iban", iban=iban, known=sorted(document.known_ibans)), iban, CONFIRMABLE
        )
    for position, (line, line_id) in enumerate(zip(invoice.lines, document.line_ids, strict=True), 1):
        if line.amount is None:
            yield Flag(Problem("flag.amount_missing", line=position), line_id=line_id)


def _party_flags(invoice: Invoice, client: ClientProfile) -> Iterator[Flag]:
    details, recipient = invoice.details, invoice.recipient
    seller = Party(details.seller_name, details.seller_vat_id)
    if _has_number_of(seller, client) or (
        not (seller.vat_id and client.vat_id) and name_stem(seller.name) == name_stem(client.name) != ""
    ):
        yield Flag(Problem("flag.own_sale", buyer=recipient.name if recipient else ""), "", CONFIRMABLE)
    elif (
        recipient
        and recipient != Party()
        and (client.identity_unclear or _is_someone_else(recipient, client))
    ):
        subject = comparable_text(recipient.vat_id or recipient.tax_code or recipient.name)
        yield Flag(Problem("flag.other_recipient", recipient=recipient.name), subject, CONFIRMABLE)


def _has_number_of(party: Party, client: ClientProfile) -> bool:
    countries = {country_of_vat_id(party.vat_id), country_of_vat_id(client.vat_id)} - {""}
    if len(countries) > 1:  # the same digits in another country are another number
        party = Party(party.name, tax_code=party.tax_code)
    own = {comparable_tax_number(number) for number in (client.vat_id, client.tax_code) if number}
    return any(number and comparable_tax_number(number) in own for number in (party.vat_id, party.tax_code))


def _is_someone_else(recipient: Party, client: ClientProfile) -> bool:
    if _has_number_of(recipient, client):
        return False
    if (recipient.vat_id and client.vat_id) or (recipient.tax_code and client.tax_code):
        return True
    return bool(recipient.name and client.name) and not names_company(recipient.name, client.name)


@lru_cache(maxsize=4096)
def _is_valid_vat_id(vat_id: str) -> bool:
    """Only the EU's numbers are checked, by their check digits."""
    if country_of_vat_id(vat_id) not in EU_COUNTRIES:
        return True
    from stdnum.eu import vat

    return bool(vat.is_valid(vat_id))
