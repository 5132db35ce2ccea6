"""Reading an e-invoice for a person: as it is printed, with its addresses and attachments."""

from kontier.domain.readable import ReadableInvoice
from kontier.formats.einvoices.attachments import embedded_files
from kontier.formats.einvoices.printed import completed
from kontier.formats.einvoices.syntaxes import printed_invoices
from kontier.formats.einvoices.xml import Element, FieldPaths, XmlFields

_ADDRESS = FieldPaths(
    street="StreetName|LineOne|Indirizzo",
    building="BuildingNumber|NumeroCivico",
    second_line="AdditionalStreetName|LineTwo",
    third_line="LineThree",
    ubl_line="AddressLine/Line",
    postcode="PostalZone|PostcodeCode|CAP",
    city="CityName|Comune",
    region="CountrySubentity|CountrySubDivisionName|Provincia",
)
_SELLERS = ("{*}AccountingSupplierParty", "{*}SellerTradeParty", "{*}CedentePrestatore")
_BUYERS = ("{*}AccountingCustomerParty", "{*}BuyerTradeParty", "{*}CessionarioCommittente")
_ADDRESSES = ("{*}PostalAddress", "{*}PostalTradeAddress", "{*}Sede")


def readable_invoices(root: Element) -> list[ReadableInvoice]:
    """The invoices of a document. In a FatturaPA of several, each has its own attachments."""
    seller, buyer, files = _address(root, _SELLERS), _address(root, _BUYERS), embedded_files(root)
    bodies = root.findall("{*}FatturaElettronicaBody") or [root]
    return [
        ReadableInvoice(
            completed(printed),
            seller,
            buyer,
            tuple(text for text in printed.texts if text and text not in printed.invoice.details.notes),
            tuple(file.attachment for file in files if body in file.element.iterancestors()),
        )
        for printed, body in zip(printed_invoices(root), bodies, strict=False)
    ]


def _address(root: Element, party_tags: tuple[str, ...]) -> tuple[str, ...]:
    """The lines of a party's postal address, without the country."""
    addresses = (address for party in root.iter(*party_tags) for address in party.iter(*_ADDRESSES))
    text = next(map(_ADDRESS.find, addresses), XmlFields(root)).optional_text
    region = text("region") and f"({text('region')})"
    lines = (
        f"{text('street')} {text('building')}",
        *map(text, ("second_line", "third_line", "ubl_line")),
        f"{text('postcode')} {text('city')} {region}",
    )
    return tuple(filter(None, map(str.strip, lines)))
