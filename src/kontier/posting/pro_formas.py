"""Recognising a pro forma that has the type code of an invoice."""

import re

from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice

_NUMBER = re.compile(r"pro[\W_]?forma", re.IGNORECASE)
# A title stands alone. An invoice that follows a pro forma names it within a sentence, or with its number.
_TITLE = re.compile(
    r"\W{0,9}((facture|fattura|factura) )?pro[ -]?forma([ -]?(rechnung|invoice))?\W{0,9}?([.!\n]|$)",
    re.IGNORECASE,
)
_DISCLAIMER = re.compile(
    r"\b((dies|dieses dokument|dieser beleg) (ist|stellt) keine rechnung|keine rechnung (im sinne|i\. ?s\.)"
    r"|(dies|dieses dokument) ist (nur )?eine pro[ -]?forma"
    r"|this (document )?is (not an? (tax |vat )?invoice|a pro[ -]?forma)|non costituisce fattura"
    r"|(ceci|ce document) n.est pas une facture)",
    re.IGNORECASE,
)


def is_pro_forma(invoice: Invoice) -> bool:
    """Whether a document's type, number or wording says that it is no invoice. A FatturaPA always is one."""
    details = invoice.details
    if details.kind is DocumentKind.PRO_FORMA:
        return True
    if invoice.credit_note or details.type_code.startswith("TD"):
        return False
    titles = (*details.notes, *(line.description for line in invoice.lines[:1]))
    return bool(
        _NUMBER.search(invoice.number)
        or any(map(_TITLE.match, titles))
        or any(map(_DISCLAIMER.search, details.notes))
    )
