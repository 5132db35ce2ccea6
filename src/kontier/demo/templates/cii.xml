<?xml version="1.0" encoding="UTF-8"?>
{% macro day(date) %}<udt:DateTimeString format="102">{{ date.strftime("%Y%m%d") }}</udt:DateTimeString>{% endmacro %}
{% macro category(rate) %}<ram:CategoryCode>{{ categories.get(rate) or ("S" if rate else "E") }}</ram:CategoryCode><ram:RateApplicablePercent>{{ rate }}</ram:RateApplicablePercent>{% endmacro %}
{% macro party(role, who) %}
      <ram:{{ role }}>
        <ram:Name>{{ who.name }}</ram:Name>
        <ram:PostalTradeAddress>
          <ram:PostcodeCode>00000</ram:PostcodeCode>
          <ram:LineOne>Beispielweg 1</ram:LineOne>
          <ram:CityName>Musterstadt</ram:CityName>
          <ram:CountryID>{{ who.country or "DE" }}</ram:CountryID>
        </ram:PostalTradeAddress>
        {% if who.vat_id %}
        <ram:SpecifiedTaxRegistration><ram:ID schemeID="VA">{{ who.vat_id }}</ram:ID></ram:SpecifiedTaxRegistration>
        {% endif %}
      </ram:{{ role }}>
{%- endmacro %}
<rsm:CrossIndustryInvoice xmlns:rsm="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
  xmlns:ram="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100"
  xmlns:udt="urn:un:unece:uncefact:data:standard:UnqualifiedDataType:100">
  <rsm:ExchangedDocumentContext>
    <ram:GuidelineSpecifiedDocumentContextParameter><ram:ID>urn:cen.eu:en16931:2017</ram:ID></ram:GuidelineSpecifiedDocumentContextParameter>
  </rsm:ExchangedDocumentContext>
  <rsm:ExchangedDocument>
    <ram:ID>{{ invoice.number }}</ram:ID>
    <ram:TypeCode>{{ type_code }}</ram:TypeCode>
    <ram:IssueDateTime>{{ day(invoice.date) }}</ram:IssueDateTime>
    <ram:IncludedNote><ram:Content>{{ note }}</ram:Content></ram:IncludedNote>
  </rsm:ExchangedDocument>
  <rsm:SupplyChainTradeTransaction>
    {% for line in items %}
    <ram:IncludedSupplyChainTradeLineItem>
      <ram:AssociatedDocumentLineDocument><ram:LineID>{{ loop.index }}</ram:LineID></ram:AssociatedDocumentLineDocument>
      <ram:SpecifiedTradeProduct><ram:Name>{{ line.description }}</ram:Name></ram:SpecifiedTradeProduct>
      <ram:SpecifiedLineTradeAgreement>
        <ram:NetPriceProductTradePrice><ram:ChargeAmount>{{ line.amount / (line.quantity or 1) }}</ram:ChargeAmount></ram:NetPriceProductTradePrice>
      </ram:SpecifiedLineTradeAgreement>
      <ram:SpecifiedLineTradeDelivery><ram:BilledQuantity unitCode="C62">{{ line.quantity or 1 }}</ram:BilledQuantity></ram:SpecifiedLineTradeDelivery>
      <ram:SpecifiedLineTradeSettlement>
        <ram:ApplicableTradeTax><ram:TypeCode>VAT</ram:TypeCode>{{ category(line.vat_rate) }}</ram:ApplicableTradeTax>
        <ram:SpecifiedTradeSettlementLineMonetarySummation><ram:LineTotalAmount>{{ line.amount }}</ram:LineTotalAmount></ram:SpecifiedTradeSettlementLineMonetarySummation>
      </ram:SpecifiedLineTradeSettlement>
    </ram:IncludedSupplyChainTradeLineItem>
    {% endfor %}
    <ram:ApplicableHeaderTradeAgreement>
{{ party("SellerTradeParty", invoice.supplier) }}
{{ party("BuyerTradeParty", invoice.recipient) }}
    </ram:ApplicableHeaderTradeAgreement>
    <ram:ApplicableHeaderTradeDelivery>
      <ram:ActualDeliverySupplyChainEvent><ram:OccurrenceDateTime>{{ day(invoice.service_date) }}</ram:OccurrenceDateTime></ram:ActualDeliverySupplyChainEvent>
    </ram:ApplicableHeaderTradeDelivery>
    <ram:ApplicableHeaderTradeSettlement>
      <ram:InvoiceCurrencyCode>{{ invoice.currency }}</ram:InvoiceCurrencyCode>
      <ram:SpecifiedTradeSettlementPaymentMeans>
        <ram:TypeCode>{{ payment_code }}</ram:TypeCode>
        <ram:PayeePartyCreditorFinancialAccount><ram:IBANID>{{ invoice.supplier.iban }}</ram:IBANID></ram:PayeePartyCreditorFinancialAccount>
      </ram:SpecifiedTradeSettlementPaymentMeans>
      {% for total in invoice.taxes %}
      <ram:ApplicableTradeTax>
        <ram:CalculatedAmount>{{ total.tax }}</ram:CalculatedAmount>
        <ram:TypeCode>VAT</ram:TypeCode>
        {% for reason in details.exemption_reasons %}
        <ram:ExemptionReason>{{ reason }}</ram:ExemptionReason>
        {% endfor %}
        <ram:BasisAmount>{{ total.basis }}</ram:BasisAmount>
        {{ category(total.rate) }}
      </ram:ApplicableTradeTax>
      {% endfor %}
      {% if details.period %}
      <ram:BillingSpecifiedPeriod>
        <ram:StartDateTime>{{ day(details.period.start) }}</ram:StartDateTime>
        <ram:EndDateTime>{{ day(details.period.end) }}</ram:EndDateTime>
      </ram:BillingSpecifiedPeriod>
      {% endif %}
      {% for line in extras %}
      <ram:SpecifiedTradeAllowanceCharge>
        <ram:ChargeIndicator><udt:Indicator>{{ "true" if line.amount > 0 else "false" }}</udt:Indicator></ram:ChargeIndicator>
        <ram:ActualAmount>{{ line.amount | abs }}</ram:ActualAmount>
        <ram:Reason>{{ line.description }}</ram:Reason>
        <ram:CategoryTradeTax><ram:TypeCode>VAT</ram:TypeCode>{{ category(line.vat_rate) }}</ram:CategoryTradeTax>
      </ram:SpecifiedTradeAllowanceCharge>
      {% endfor %}
      <ram:SpecifiedTradePaymentTerms><ram:DueDateDateTime>{{ day(invoice.due_date) }}</ram:DueDateDateTime></ram:SpecifiedTradePaymentTerms>
      <ram:SpecifiedTradeSettlementHeaderMonetarySummation>
        <ram:LineTotalAmount>{{ net - charges + discounts }}</ram:LineTotalAmount>
        <ram:ChargeTotalAmount>{{ charges }}</ram:ChargeTotalAmount>
        <ram:AllowanceTotalAmount>{{ discounts }}</ram:AllowanceTotalAmount>
        <ram:TaxBasisTotalAmount>{{ net }}</ram:TaxBasisTotalAmount>
        <ram:TaxTotalAmount currencyID="{{ invoice.currency }}">{{ invoice.gross - net }}</ram:TaxTotalAmount>
        <ram:GrandTotalAmount>{{ invoice.gross }}</ram:GrandTotalAmount>
        {% if details.prepaid %}
        <ram:TotalPrepaidAmount>{{ details.prepaid }}</ram:TotalPrepaidAmount>
        {% endif %}
        <ram:DuePayableAmount>{{ invoice.gross - details.prepaid }}</ram:DuePayableAmount>
      </ram:SpecifiedTradeSettlementHeaderMonetarySummation>
      {% for reference in details.references %}
      <ram:InvoiceReferencedDocument><ram:IssuerAssignedID>{{ reference.number }}</ram:IssuerAssignedID></ram:InvoiceReferencedDocument>
      {% endfor %}
    </ram:ApplicableHeaderTradeSettlement>
  </rsm:SupplyChainTradeTransaction>
</rsm:CrossIndustryInvoice>
