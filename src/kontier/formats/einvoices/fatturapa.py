"""FatturaPA, ordinary and simplified. One file holds one or more invoices of one supplier."""

import re
from dataclasses import replace
from decimal import Decimal

from kontier.domain.invoice_details import InvoiceDetails, LineDetails
from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party
from kontier.domain.money import cents, net_of_gross
from kontier.domain.problems import InputError, Problem
from kontier.formats.einvoices import details, fatturapa_payments, fatturapa_withholding, printed
from kontier.formats.einvoices.breakdown import OUTSIDE_SCOPE, Subtotal, VatClass, totals_by_rate
from kontier.formats.einvoices.document_types import CREDIT_NOTE_CODES, document_kind
from kontier.formats.einvoices.fatturapa_amounts import AMOUNT_FIELDS, DOCUMENT, document_amounts
from kontier.formats.einvoices.printed import ZERO, PrintedInvoice
from kontier.formats.einvoices.xml import TEXT, Element, FieldPaths, XmlFields

_SPLIT_PAYMENT = "S"
# The format demands a VAT number, so a foreign party that has none gets a row of nines or zeros.
_PLACEHOLDER = re.compile(r"([A-Z]{2})?(9{5,}|0+)")

_PARTY_GROUPS = ("DatiAnagrafici", "Anagrafica", "IdentificativiFiscali", "AltriDatiIdentificativi")
_PARTY = FieldPaths(
    country="Sede/Nazione",
    vat_country="IdFiscaleIVA/IdPaese",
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
    category="Natura",
    price="PrezzoUnitario",
    adjustment="ScontoMaggiorazione/Tipo",
    period_start="DataInizioPeriodo",
    period_end="DataFinePeriodo",
    remarks=(
        "AltriDatiGestionali",
        FieldPaths(type="TipoDato", text="RiferimentoTesto", amount="RiferimentoNumero"),
    ),
)
_SUMMARY = FieldPaths(
    basis="ImponibileImporto",
    tax="Imposta",
    rate="AliquotaIVA",
    category="Natura",
    rounding="Arrotondamento",
    chargeability="EsigibilitaIVA",
    reason="RiferimentoNormativo",
)
_GOODS = FieldPaths(
    items=("DettaglioLinee", _ITEM),
    taxes=("DatiRiepilogo", _SUMMARY),
    # In a simplified invoice this element is itself a line.
    name="Descrizione",
    gross="Importo",
    tax="DatiIVA/Imposta",
    rate="DatiIVA/Aliquota",
    category="Natura",
    reason="RiferimentoNormativo",
)
_BODY = FieldPaths(
    type=f"{DOCUMENT}/TipoDocumento",
    currency=f"{DOCUMENT}/Divisa",
    date=f"{DOCUMENT}/Data",
    number=f"{DOCUMENT}/Numero",
    notes=(f"{DOCUMENT}/Causale", TEXT),
    references=(
        "DatiGenerali/DatiFattureCollegate|DatiFatturaRettificata",
        FieldPaths(number="IdDocumento|NumeroFR", date="Data|DataFR"),
    ),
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
    goods, payments = body.groups_of("goods"), fatturapa_payments.payments(body)
    rows = [row for part in goods for row in part.groups_of("items")]
    summaries = fatturapa_payments.billed_summaries(
        body, [row for part in goods for row in part.groups_of("taxes")]
    )
    items, breakdown = [_item(row, buyer.name) for row in rows], list(map(printed.subtotal, summaries))
    for part in goods:
        if (gross := part.number("gross")) is not None:
            breakdown.append(_net_of_vat(part, gross))
            items.append(_simplified_item(part, breakdown[-1], buyer.name))
    in_basis, after_vat, unconfirmed = document_amounts(
        body, summaries, printed.net_sum(items), breakdown, buyer.name
    )
    if breakdown and after_vat:
        breakdown.append(Subtotal(VatClass(ZERO, OUTSIDE_SCOPE), printed.net_sum(after_vat), ZERO))
    first_payment = payments[0] if payments else XmlFields(body.element)
    invoice = Invoice(
        printed.invoice_number(body),
        printed.issue_date(body),
        replace(seller, iban=details.first_iban(payment.optional_text("account") for payment in payments)),
        (*(line for line in items if line.amount is not None), *in_basis, *after_vat),
        body.text("currency").upper(),
        body.text("type").upper() in CREDIT_NOTE_CODES,
        buyer,
        printed.payment_method(first_payment.text("method")),
        first_payment.date("due"),
        body.date("delivered") or max(filter(None, (row.date("period_end") for row in rows)), default=None),
        totals_by_rate(breakdown),
        # The printed total is optional, and some producers take withholding tax off it.
        sum((row.basis + row.tax for row in breakdown), ZERO) if breakdown else body.number("total"),
    )
    invoice = replace(invoice, details=_details(body, invoice, summaries))
    basis = sum((row.basis for row in breakdown), ZERO) if breakdown else None
    warnings = tuple(
        Problem("einvoice.unconfirmed_amount", description=line.description, amount=line.amount)
        for line in unconfirmed
    )
    return PrintedInvoice(invoice, basis, breakdown, invoice.details.notes[:1], warnings)


def _details(body: XmlFields, invoice: Invoice, summaries: list[XmlFields]) -> InvoiceDetails:
    type_code, seller = body.text("type").upper(), invoice.supplier
    split = [row for row in summaries if row.optional_text("chargeability").upper() == _SPLIT_PAYMENT]
    vat_kept_back = sum((row.number("tax") or ZERO for row in split), ZERO)
    rounding = body.optional_number("rounding") or ZERO
    in_summaries = cents(sum((row.optional_number("rounding") or ZERO for row in summaries), ZERO))
    in_basis = printed.net_sum(line for line in invoice.lines if line.kind is LineKind.ROUNDING)
    roundings = [rounding, rounding + in_summaries - in_basis]
    due = fatturapa_payments.amount_due(body, invoice.gross or ZERO, vat_kept_back, roundings)
    return InvoiceDetails(
        kind=document_kind(type_code),
        type_code=type_code,
        seller_name=seller.name,
        seller_vat_id=seller.vat_id,
        seller_country=seller.country,
        ibans=details.ibans(row.optional_text("account") for row in fatturapa_payments.payments(body)),
        references=details.references(body.groups_of("references")),
        rounding=due.rounding,
        withholding=due.withholding,
        contribution=fatturapa_withholding.contribution_in(body, due.withholding),
        payable=due.payable,
        split_payment=bool(vat_kept_back),
        unsplit_vat=details.unsplit_vat(summaries, split),
        terms=fatturapa_payments.payment_terms(body),
        cash_discounts=tuple(fatturapa_payments.cash_discounts(body)),
        notes=details.distinct(body.texts("notes")),
        exemption_reasons=details.exemption_reasons(
            row for row in (*summaries, *body.groups_of("goods")) if printed.category(row)
        ),
    )


def _item(row: XmlFields, area: str) -> InvoiceLine:
    """An ordinary line. Its printed price is before its discounts, and EN 16931's is after them."""
    if row.optional_text("adjustment"):
        price = printed.per_unit(row.number("amount"), row.optional_number("quantity"))
    else:
        price = row.optional_number("price")
    remarks = (
        (remark.optional_text("type"), remark.optional_text("text")) for remark in row.groups_of("remarks")
    )
    return printed.item_line(
        row, area, "", price, "; ".join(f"{kind}: {text}" for kind, text in remarks if text)
    )


def _simplified_item(part: XmlFields, total: Subtotal, area: str) -> InvoiceLine:
    rate, category = total.vat_class
    return InvoiceLine(part.text("name"), total.basis, area, vat_rate=rate, details=LineDetails(category))


def _party(groups: list[XmlFields]) -> Party:
    """A seller or buyer. Simplified and ordinary invoices group its fields under different elements."""
    if not groups:
        return Party()
    fields = groups[0]
    for group in fields.element.iter(*(f"{{*}}{name}" for name in _PARTY_GROUPS)):
        fields.values = _PARTY.find(group).values | fields.values
    name = fields.text("company") or f"{fields.text('first_name')} {fields.text('surname')}".strip()
    prefix, number, tax_code = fields.text("vat_country"), fields.text("vat_number"), fields.text("tax_code")
    country = fields.optional_text("country")
    if prefix.upper() == "OO" or (prefix.upper() != "IT" and _is_placeholder(number)):
        country = country or prefix.upper().replace("OO", "")
        prefix = number = ""
    return printed.party(name, prefix + number, "" if _is_placeholder(tax_code) else tax_code, country)


def _is_placeholder(number: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(number.replace(" ", "").upper()))


def _net_of_vat(line: XmlFields, gross: Decimal) -> Subtotal:
    """The net and VAT of a simplified invoice's line, which is gross and has either its VAT or its rate."""
    tax, rate = line.number("tax"), line.rate("rate")
    net = gross - tax if tax is not None else net_of_gross(gross, rate or ZERO)
    if rate is None:
        if abs(gross - net) > abs(net):
            raise line.error_at("tax", Problem("einvoice.vat_above_net", element=line.tag("tax")))
        rate = cents(Decimal(round((gross - net) * 100 / net))) if net else ZERO
    return Subtotal(VatClass(rate, printed.category(line)), net, gross - net)
