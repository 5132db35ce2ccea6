"""Telling the XML syntaxes apart by their root element."""

from collections.abc import Callable

from kontier.domain.files import Contents, FileRole
from kontier.domain.problems import InputError
from kontier.formats.einvoices import cii, fatturapa, sdi_metadata, ubl
from kontier.formats.einvoices.printed import PrintedInvoice, finalise
from kontier.formats.einvoices.xml import Element, local_name, parse

_Syntax = tuple[str, Callable[[Element], list[PrintedInvoice]]]

_SYNTAXES: dict[str, _Syntax] = {
    "FatturaElettronica": ("fatturapa", fatturapa.read),
    "FatturaElettronicaSemplificata": ("fatturapa-simplified", fatturapa.read),
    "CrossIndustryInvoice": ("cii", cii.read),
    "CrossIndustryDocument": ("zugferd-1", cii.read),
    "Invoice": ("ubl", ubl.read),
    "CreditNote": ("ubl", ubl.read),
}
_UBL_NAMESPACE = "{urn:oasis:names:specification:ubl:"
_PEPPOL_ENVELOPE = "StandardBusinessDocument"
_INVOICE_WORDS = ("invoice", "creditnote", "fattura", "factura", "facture", "faktura", "rechnung")
_SDI_MESSAGE_WORDS = ("metadati", "notifica", "ricevuta", "attestazione", "scarto")


def read_xml(name: str, content: bytes) -> Contents:
    """The invoices of an XML document. One of another kind, such as a delivery receipt, has none."""
    root = invoice_root(content)
    if not (syntax := _syntax(root)):
        return Contents(name, "xml", delivery=sdi_metadata.delivery(name, root))
    format_name, read = syntax
    invoices, warnings = [], []
    for printed in read(root):
        seller = printed.invoice.supplier
        if not (seller.name or seller.vat_id or seller.tax_code):
            raise InputError("einvoice.no_supplier", number=printed.invoice.number)
        invoice, invoice_warnings = finalise(printed)
        invoices.append(invoice)
        warnings += [warning.at(name) for warning in invoice_warnings]
    return Contents(name, format_name, FileRole.INVOICES, tuple(invoices), warnings=tuple(warnings))


def invoice_root(content: bytes) -> Element:
    """The root element, or the document inside a Peppol envelope."""
    root = parse(content)
    return root[-1] if local_name(root) == _PEPPOL_ENVELOPE and len(root) else root


def printed_invoices(root: Element) -> list[PrintedInvoice]:
    """The invoices of a document as it prints them."""
    syntax = _syntax(root)
    return syntax[1](root) if syntax else []


def _syntax(root: Element) -> _Syntax | None:
    """The format's name and reader for this root element, or None if it is no invoice."""
    name = local_name(root)
    syntax = _SYNTAXES.get(name)
    if syntax and (syntax[0] != "ubl" or root.tag.startswith(_UBL_NAMESPACE)):
        return syntax
    lowered = name.lower()
    if any(word in lowered for word in _INVOICE_WORDS) and not lowered.startswith(_SDI_MESSAGE_WORDS):
        raise InputError("einvoice.unknown_syntax", syntax=root.tag[:200])
    return None
