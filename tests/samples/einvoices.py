"""Small e-invoices of fictional companies, written as text so that tests can put any trap into them.

A line is (text, amount) or (text, amount, rate), with the amount as printed. The totals follow from the
lines unless they are given.
"""

import base64
import io
import zipfile
from decimal import Decimal
from xml.sax.saxutils import escape

from asn1crypto import cms

from kontier.demo.pages import Text
from kontier.demo.pages import pdf as page_pdf
from kontier.domain.files import Source
from kontier.formats.reading import read

SUPPLIER = "Musterbüro Bedarf GmbH"
BUYER = "Musterwerk Verwaltung"
LINES = (("Toner schwarz", "100.00"), ("Kopierpapier A4", "20.50"))


def contents(content, name="invoice.xml"):
    """What Kontier reads from a file."""
    return read(Source(name, content))


def only_invoice(content):
    """The single invoice in a file, which must be readable."""
    file_contents = contents(content)
    assert file_contents.problem is None, file_contents.problem
    (invoice,) = file_contents.invoices
    return invoice


def amounts(invoice):
    return [(line.kind.value, str(line.amount)) for line in invoice.lines]


def _rated(lines, usual):
    return [(escape(text), amount, rate[0] if rate else usual) for text, amount, *rate in lines]


def _totals(lines, bases):
    """The (rate, basis, tax) rows, the net and the gross."""
    if bases is None:
        bases = {}
        for _, amount, rate in lines:
            bases[rate] = bases.get(rate, 0) + Decimal(amount or 0)
    rows = [
        (rate, round(Decimal(b), 2), round(Decimal(b) * Decimal(rate) / 100, 2)) for rate, b in bases.items()
    ]
    return rows, sum(row[1] for row in rows), sum(row[1] + row[2] for row in rows)


def ubl(
    lines=LINES,
    number="RE-1",
    date="2025-03-14",
    supplier=SUPPLIER,
    vat_id="DE000000001",
    root="Invoice",
    code="380",
    bases=None,
    extra="",
    in_line="",
):
    """A UBL invoice."""
    lines = _rated(lines, "19")
    rows, net, gross = _totals(lines, bases)
    subtotals = "".join(
        f"""<cac:TaxSubtotal><cbc:TaxableAmount currencyID="EUR">{basis}</cbc:TaxableAmount>
        <cbc:TaxAmount currencyID="EUR">{tax}</cbc:TaxAmount>
        <cac:TaxCategory><cbc:Percent>{rate}</cbc:Percent></cac:TaxCategory></cac:TaxSubtotal>"""
        for rate, basis, tax in rows
    )
    items = "".join(
        f"""<cac:{root}Line><cbc:LineExtensionAmount currencyID="EUR">{amount}</cbc:LineExtensionAmount>
        {in_line}<cac:Item><cbc:Name>{text}</cbc:Name>
        <cac:SellersItemIdentification><cbc:ID>A-7</cbc:ID></cac:SellersItemIdentification>
        <cac:ClassifiedTaxCategory><cbc:Percent>{rate}</cbc:Percent></cac:ClassifiedTaxCategory></cac:Item>
        </cac:{root}Line>"""
        for text, amount, rate in lines
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<{root} xmlns="urn:oasis:names:specification:ubl:schema:xsd:{root}-2"
  xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
  xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
<cbc:ID>{number}</cbc:ID><cbc:IssueDate>{date}</cbc:IssueDate><cbc:DueDate>2025-04-13</cbc:DueDate>
<cbc:{root}TypeCode>{code}</cbc:{root}TypeCode><cbc:DocumentCurrencyCode>EUR</cbc:DocumentCurrencyCode>
<cac:AccountingSupplierParty><cac:Party><cac:PartyName><cbc:Name>Trading name</cbc:Name></cac:PartyName>
  <cac:PartyTaxScheme><cbc:CompanyID>{vat_id}</cbc:CompanyID>
    <cac:TaxScheme><cbc:ID>VAT</cbc:ID></cac:TaxScheme></cac:PartyTaxScheme>
  <cac:PartyLegalEntity><cbc:RegistrationName>{escape(supplier)}</cbc:RegistrationName></cac:PartyLegalEntity>
</cac:Party></cac:AccountingSupplierParty>
<cac:AccountingCustomerParty><cac:Party><cac:PartyName><cbc:Name>{BUYER}</cbc:Name></cac:PartyName>
</cac:Party></cac:AccountingCustomerParty>
<cac:Delivery><cbc:ActualDeliveryDate>2025-03-10</cbc:ActualDeliveryDate></cac:Delivery>
<cac:PaymentMeans><cbc:PaymentMeansCode>58</cbc:PaymentMeansCode>
  <cac:PayeeFinancialAccount><cbc:ID>DE00 0000 0000 0000 0000 01</cbc:ID></cac:PayeeFinancialAccount>
</cac:PaymentMeans>{extra}
<cac:TaxTotal>{subtotals}</cac:TaxTotal>
<cac:LegalMonetaryTotal><cbc:TaxExclusiveAmount>{net}</cbc:TaxExclusiveAmount>
  <cbc:TaxInclusiveAmount>{gross}</cbc:TaxInclusiveAmount></cac:LegalMonetaryTotal>
{items}</{root}>""".encode()


def cii(
    lines=LINES,
    number="RE-1",
    date="20250314",
    supplier=SUPPLIER,
    vat_id="DE000000001",
    code="380",
    bases=None,
    extra="",
    sums="",
    statuses=(),
    tax_type="VAT",
):
    """A Cross Industry Invoice."""
    lines = _rated(lines, "19")
    rows, net, gross = _totals(lines, bases)
    taxes = "".join(
        f"""<ram:ApplicableTradeTax><ram:CalculatedAmount>{tax}</ram:CalculatedAmount>
        <ram:TypeCode>{tax_type}</ram:TypeCode><ram:BasisAmount>{basis}</ram:BasisAmount>
        <ram:RateApplicablePercent>{rate}</ram:RateApplicablePercent></ram:ApplicableTradeTax>"""
        for rate, basis, tax in rows
    )
    items = "".join(
        f"""<ram:IncludedSupplyChainTradeLineItem><ram:AssociatedDocumentLineDocument>
        <ram:LineStatusReasonCode>{status}</ram:LineStatusReasonCode></ram:AssociatedDocumentLineDocument>
        <ram:SpecifiedTradeProduct><ram:SellerAssignedID>A-7</ram:SellerAssignedID><ram:Name>{text}</ram:Name>
        </ram:SpecifiedTradeProduct><ram:SpecifiedLineTradeSettlement><ram:ApplicableTradeTax>
        <ram:TypeCode>{tax_type}</ram:TypeCode><ram:RateApplicablePercent>{rate}</ram:RateApplicablePercent>
        </ram:ApplicableTradeTax><ram:SpecifiedTradeSettlementLineMonetarySummation>
        <ram:LineTotalAmount>{amount}</ram:LineTotalAmount></ram:SpecifiedTradeSettlementLineMonetarySummation>
        </ram:SpecifiedLineTradeSettlement></ram:IncludedSupplyChainTradeLineItem>"""
        for (text, amount, rate), status in zip(lines, statuses or [""] * len(lines), strict=True)
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<rsm:CrossIndustryInvoice xmlns:rsm="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
  xmlns:ram="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100"
  xmlns:udt="urn:un:unece:uncefact:data:standard:UnqualifiedDataType:100">
<rsm:ExchangedDocument><ram:ID>{number}</ram:ID><ram:TypeCode>{code}</ram:TypeCode>
  <ram:IssueDateTime><udt:DateTimeString format="102">{date}</udt:DateTimeString></ram:IssueDateTime>
</rsm:ExchangedDocument>
<rsm:SupplyChainTradeTransaction>{items}
<ram:ApplicableHeaderTradeAgreement><ram:SellerTradeParty><ram:Name>{escape(supplier)}</ram:Name>
  <ram:SpecifiedTaxRegistration><ram:ID schemeID="VA">{vat_id}</ram:ID></ram:SpecifiedTaxRegistration>
  </ram:SellerTradeParty><ram:BuyerTradeParty><ram:Name>{BUYER}</ram:Name></ram:BuyerTradeParty>
</ram:ApplicableHeaderTradeAgreement>
<ram:ApplicableHeaderTradeDelivery><ram:ActualDeliverySupplyChainEvent><ram:OccurrenceDateTime>
  <udt:DateTimeString>20250310</udt:DateTimeString></ram:OccurrenceDateTime>
</ram:ActualDeliverySupplyChainEvent></ram:ApplicableHeaderTradeDelivery>
<ram:ApplicableHeaderTradeSettlement><ram:InvoiceCurrencyCode>EUR</ram:InvoiceCurrencyCode>
  <ram:SpecifiedTradeSettlementPaymentMeans><ram:TypeCode>58</ram:TypeCode>
    <ram:PayeePartyCreditorFinancialAccount><ram:IBANID>DE00000000000000000001</ram:IBANID>
  </ram:PayeePartyCreditorFinancialAccount></ram:SpecifiedTradeSettlementPaymentMeans>{taxes}{extra}
  <ram:SpecifiedTradePaymentTerms><ram:DueDateDateTime><udt:DateTimeString>20250413</udt:DateTimeString>
  </ram:DueDateDateTime></ram:SpecifiedTradePaymentTerms>
  <ram:SpecifiedTradeSettlementHeaderMonetarySummation>{sums}
    <ram:TaxBasisTotalAmount>{net}</ram:TaxBasisTotalAmount><ram:GrandTotalAmount>{gross}</ram:GrandTotalAmount>
  </ram:SpecifiedTradeSettlementHeaderMonetarySummation>
</ram:ApplicableHeaderTradeSettlement></rsm:SupplyChainTradeTransaction>
</rsm:CrossIndustryInvoice>""".encode()


def zugferd_1(*arguments, **options):
    """A CII invoice under the element names of ZUGFeRD 1."""
    content = cii(*arguments, **options)
    for new, old in {
        b"rsm:CrossIndustryInvoice": b"rsm:CrossIndustryDocument",
        b"rsm:ExchangedDocument": b"rsm:HeaderExchangedDocument",
        b"rsm:SupplyChain": b"rsm:SpecifiedSupplyChain",
        b"ApplicableHeaderTrade": b"ApplicableSupplyChainTrade",
        b"SpecifiedLineTrade": b"SpecifiedSupplyChainTrade",
        b"LineMonetary": b"Monetary",
        b"HeaderMonetary": b"Monetary",
        b"RateApplicablePercent": b"ApplicablePercent",
    }.items():
        content = content.replace(new, old)
    return content


def fattura_body(lines=LINES, number="1", date="2025-03-14", kind="TD01", bases=None, extra="", paid=""):
    lines = _rated(lines, "22.00")
    items = "".join(
        f"""<DettaglioLinee><Descrizione>{text}</Descrizione><PrezzoTotale>{amount}</PrezzoTotale>
        <AliquotaIVA>{rate}</AliquotaIVA></DettaglioLinee>"""
        for text, amount, rate in lines
    )
    summaries = "".join(
        f"""<DatiRiepilogo><AliquotaIVA>{rate}</AliquotaIVA><ImponibileImporto>{basis}</ImponibileImporto>
        <Imposta>{tax}</Imposta></DatiRiepilogo>"""
        for rate, basis, tax in _totals(lines, bases)[0]
    )
    return f"""<FatturaElettronicaBody><DatiGenerali><DatiGeneraliDocumento>
<TipoDocumento>{kind}</TipoDocumento><Divisa>EUR</Divisa><Data>{date}</Data><Numero>{number}</Numero>{extra}
</DatiGeneraliDocumento></DatiGenerali><DatiBeniServizi>{items}{summaries}</DatiBeniServizi>
<DatiPagamento><DettaglioPagamento><ModalitaPagamento>MP05</ModalitaPagamento>
<ImportoPagamento>{paid}</ImportoPagamento></DettaglioPagamento></DatiPagamento></FatturaElettronicaBody>"""


def fattura(*bodies, supplier="Società Esempio S.r.l.", vat_number="00000000001", tax_code="", **options):
    """A FatturaPA of these bodies, or of one made from the options of `fattura_body`."""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<p:FatturaElettronica versione="FPR12" xmlns:p="http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.2">
<FatturaElettronicaHeader><CedentePrestatore><DatiAnagrafici>
  <IdFiscaleIVA><IdPaese>IT</IdPaese><IdCodice>{vat_number}</IdCodice></IdFiscaleIVA>
  <CodiceFiscale>{tax_code}</CodiceFiscale>
  <Anagrafica><Denominazione>{escape(supplier)}</Denominazione></Anagrafica>
</DatiAnagrafici></CedentePrestatore><CessionarioCommittente><DatiAnagrafici>
  <Anagrafica><Nome>Tizio</Nome><Cognome>Fittizio</Cognome></Anagrafica>
</DatiAnagrafici></CessionarioCommittente></FatturaElettronicaHeader>
{"".join(bodies) or fattura_body(**options)}</p:FatturaElettronica>""".encode()


def simplified_fattura(vat="<Aliquota>22.00</Aliquota>", kind="TD07"):
    return f"""<n:FatturaElettronicaSemplificata versione="FSM10" xmlns:n="urn:example:fatture">
<FatturaElettronicaHeader><CedentePrestatore>
  <IdFiscaleIVA><IdPaese>IT</IdPaese><IdCodice>00000000002</IdCodice></IdFiscaleIVA>
  <Nome>Caio</Nome><Cognome>Immaginario</Cognome></CedentePrestatore>
<CessionarioCommittente><IdentificativiFiscali><CodiceFiscale>00000000003</CodiceFiscale></IdentificativiFiscali>
  <AltriDatiIdentificativi><Denominazione>Cliente Finto</Denominazione></AltriDatiIdentificativi>
</CessionarioCommittente></FatturaElettronicaHeader>
<FatturaElettronicaBody><DatiGenerali><DatiGeneraliDocumento><TipoDocumento>{kind}</TipoDocumento>
  <Divisa>EUR</Divisa><Data>2025-03-14</Data><Numero>9</Numero></DatiGeneraliDocumento></DatiGenerali>
<DatiBeniServizi><Descrizione>Pranzo</Descrizione><Importo>61.00</Importo><DatiIVA>{vat}</DatiIVA>
</DatiBeniServizi></FatturaElettronicaBody></n:FatturaElettronicaSemplificata>""".encode()


def signed(content):
    """A .p7m envelope. Nobody verifies it, so it needs no signer."""
    inner = {"content_type": "data"} | ({} if content is None else {"content": content})
    data = {"version": "v3", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


def signed_in_pieces(content, size=100):
    """A .p7m envelope as a streaming signer writes it: without lengths, the document cut into pieces."""
    pieces = b"".join(
        b"\x04" + bytes([len(piece)]) + piece
        for piece in (content[at : at + size] for at in range(0, len(content), size))
    )
    start = "3080 06092a864886f70d010702 a080 3080 020103 3100 3080 06092a864886f70d010701 a080 2480"
    return bytes.fromhex(start) + pieces + bytes.fromhex("0000 0000 0000 3100 0000 0000 0000")


def pdf(attachments=None):
    return page_pdf([Text(60, 770, "Rechnung")], attachments or {})


def archive(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as packed:
        for name, content in members.items():
            packed.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def portal_metadata(file_name, received="2025-03-17T09:30:00.000+01:00", digest=""):
    """A `_metaDato.xml` of the Agenzia delle Entrate's portal."""
    values = {"idfile": "1", "hashfile": digest, "nomefile": file_name, "dataaccoglienza": received}
    pairs = "".join(
        f"<metadato><nome>{name}</nome><valore>{value}</valore></metadato>" for name, value in values.items()
    )
    return f'<metadatiFattura xmlns="urn:xml.fatturazione.sogei.it">{pairs}</metadatiFattura>'.encode()


def ubl_attachment(name, content):
    """For `extra` of `ubl`."""
    return f"""<cac:AdditionalDocumentReference><cbc:DocumentDescription>Nachweis</cbc:DocumentDescription>
    <cac:Attachment><cbc:EmbeddedDocumentBinaryObject filename="{name}">{base64.b64encode(content).decode()}
    </cbc:EmbeddedDocumentBinaryObject></cac:Attachment></cac:AdditionalDocumentReference>"""
