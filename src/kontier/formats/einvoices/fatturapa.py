"""FatturaPA, ordinary and simplified. One file holds one or more invoices of one supplier."""

from collections.abc import Iterator
from decimal import Decimal

from kontier.domain.invoices import Invoice, InvoiceLine, Party, TaxTotal
from kontier.domain.money import cents, net_of_gross
from kontier.domain.problems import InputError, Problem
from kontier.formats.einvoices import printed
from kontier.formats.einvoices.fatturapa_amounts import AMOUNT_FIELDS, DOCUMENT, document_amounts
from kontier.formats.einvoices.printed import ZERO, PrintedInvoice
from kontier.formats.einvoices.xml import Element, FieldPaths, XmlFields

_CREDIT_NOTES = ("TD04", "TD08")
_BUYERS_COMPLEMENTS = ("TD16", "TD17", "TD18", "TD19")

_PARTY_GROUPS = ("DatiAnagrafici", "Anagrafica", "IdentificativiFiscali", "AltriDatiIdentificativi")
_PARTY = FieldPaths(
    country="IdFiscaleIVA/IdPaese",
    vat_number="IdFiscaleIVA/IdCodice",
    tax_code="CodiceFiscale",
    company="Denominazione",
    first_name="Nome",
    surname="Cognome",
)
_ITEM = FieldPaths(
    name="Descrizione",
    article="CodiceArticolo/CodiceValore",
    quantity="Quantita",
    amount="PrezzoTotale",
    rate="AliquotaIVA",
    hint="RiferimentoAmministrazione",
    period_end="DataFinePeriodo",
)
_GOODS = FieldPaths(
    items=("DettaglioLinee", _ITEM),
    taxes=(
        "DatiRiepilogo",
        FieldPaths(basis="ImponibileImporto", tax="Imposta", rate="AliquotaIVA", rounding="Arrotondamento"),
    ),
    # In a simplified invoice this element is itself a line.
    name="Descrizione",
    gross="Importo",
    tax="DatiIVA/Imposta",
    rate="DatiIVA/Aliquota",
)
_BODY = FieldPaths(
    type=f"{DOCUMENT}/TipoDocumento",
    currency=f"{DOCUMENT}/Divisa",
    date=f"{DOCUMENT}/Data",
    number=f"{DOCUMENT}/Numero",
    reason=f"{DOCUMENT}/Causale",
    delivered="DatiGenerali/DatiDDT/DataDDT",
    goods=("DatiBeniServizi", _GOODS),
    **AMOUNT_FIELDS,
)
_FILE = FieldPaths(
    seller=("FatturaElettronicaHeader/CedentePrestatore", _PARTY),
    buyer=("FatturaElettronicaHeader/CessionarioCommittente", _PARTY),
    bodies=("FatturaElettronicaBody", _BODY),
)


def read(root: Element) -> list[PrintedInvoice]:
    """Each invoice of the file."""
    file = _FILE.find(root)
    if not file.groups_of("bodies"):
        raise InputError("einvoice.no_body")
    seller, buyer = _party(file.groups_of("seller")), _party(file.groups_of("buyer"))
    return [_invoice(body, seller, buyer) for body in file.groups_of("bodies")]


def _invoice(body: XmlFields, seller: Party, buyer: Party) -> PrintedInvoice:
    goods, payments = body.groups_of("goods"), body.groups_of("payments")
    rows = [row for part in goods for row in part.groups_of("items")]
    summaries = [summary for part in goods for summary in part.groups_of("taxes")]
    items = [printed.item_line(row, row.rate("rate"), buyer.name, "") for row in rows]
    taxes = list(map(printed.tax_total, summaries))
    for part in goods:
        if (gross := part.number("gross")) is not None:
            total = _net_of_vat(part, gross)
            items.append(InvoiceLine(part.text("name"), total.basis, buyer.name, vat_rate=total.rate))
            taxes.append(total)
    in_basis, after_vat, unconfirmed = document_amounts(
        body, summaries, printed.net_sum(items), taxes, buyer.name
    )
    if taxes and after_vat:
        taxes.append(TaxTotal(ZERO, printed.net_sum(after_vat), ZERO))
    first_payment = payments[0] if payments else XmlFields(body.element)
    invoice = Invoice(
        printed.invoice_number(body),
        printed.issue_date(body),
        printed.party(seller.name, seller.vat_id, seller.tax_code, first_payment.text("account")),
        (*(line for line in items if line.amount is not None), *in_basis, *after_vat),
        body.text("currency").upper(),
        body.text("type").upper() in _CREDIT_NOTES,
        buyer,
        printed.payment_method(first_payment.text("method")),
        first_payment.date("due"),
        body.date("delivered") or max(filter(None, (row.date("period_end") for row in rows)), default=None),
        printed.merge_by_rate(taxes),
        # The printed total is optional, and some producers take withholding tax off it.
        sum((total.basis + total.tax for total in taxes), ZERO) if taxes else body.number("total"),
    )
    basis = sum((total.basis for total in taxes), ZERO) if taxes else None
    return PrintedInvoice(invoice, basis, (body.text("reason"),), tuple(_warnings(body, unconfirmed)))


def _party(groups: list[XmlFields]) -> Party:
    """A seller or buyer. Simplified and ordinary invoices group its fields under different elements."""
    if not groups:
        return Party()
    fields = groups[0]
    for group in fields.element.iter(*(f"{{*}}{name}" for name in _PARTY_GROUPS)):
        fields.values = _PARTY.find(group).values | fields.values
    name = fields.text("company") or f"{fields.text('first_name')} {fields.text('surname')}".strip()
    return printed.party(name, fields.text("country") + fields.text("vat_number"), fields.text("tax_code"))


def _net_of_vat(line: XmlFields, gross: Decimal) -> TaxTotal:
    """The net and VAT of a simplified invoice's line, which is gross and has either its VAT or its rate."""
    tax, rate = line.number("tax"), line.rate("rate")
    net = gross - tax if tax is not None else net_of_gross(gross, rate or ZERO)
    if rate is None:
        if abs(gross - net) > abs(net):
            raise line.error_at("tax", Problem("einvoice.vat_above_net", element=line.tag("tax")))
        rate = cents(Decimal(round((gross - net) * 100 / net))) if net else ZERO
    return TaxTotal(rate, net, gross - net)


def _warnings(body: XmlFields, unconfirmed: list[InvoiceLine]) -> Iterator[Problem]:
    if (kind := body.text("type").upper()) in _BUYERS_COMPLEMENTS:
        yield Problem("einvoice.buyers_complement", kind=kind)
    for line in unconfirmed:
        yield Problem("einvoice.unconfirmed_amount", description=line.description, amount=line.amount)
