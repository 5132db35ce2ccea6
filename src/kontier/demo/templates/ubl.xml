<?xml version="1.0" encoding="UTF-8"?>
{% set root = "CreditNote" if invoice.credit_note else "Invoice" %}
{% macro money(name, amount) %}<cbc:{{ name }} currencyID="{{ invoice.currency }}">{{ amount }}</cbc:{{ name }}>{% endmacro %}
{% macro category(name, rate, reasons=()) %}<cac:{{ name }}><cbc:ID>{{ categories.get(rate) or ("S" if rate else "E") }}</cbc:ID><cbc:Percent>{{ rate }}</cbc:Percent>{% for reason in reasons %}<cbc:TaxExemptionReason>{{ reason }}</cbc:TaxExemptionReason>{% endfor %}<cac:TaxScheme><cbc:ID>VAT</cbc:ID></cac:TaxScheme></cac:{{ name }}>{% endmacro %}
{% macro party(role, who) %}
  <cac:{{ role }}>
    <cac:Party>
      <cac:PostalAddress>
        <cbc:StreetName>Beispielweg 1</cbc:StreetName>
        <cbc:CityName>Musterstadt</cbc:CityName>
        <cbc:PostalZone>00000</cbc:PostalZone>
        <cac:Country><cbc:IdentificationCode>{{ who.country or "DE" }}</cbc:IdentificationCode></cac:Country>
      </cac:PostalAddress>
      {% if who.vat_id %}
      <cac:PartyTaxScheme><cbc:CompanyID>{{ who.vat_id }}</cbc:CompanyID><cac:TaxScheme><cbc:ID>VAT</cbc:ID></cac:TaxScheme></cac:PartyTaxScheme>
      {% endif %}
      <cac:PartyLegalEntity><cbc:RegistrationName>{{ who.name }}</cbc:RegistrationName></cac:PartyLegalEntity>
    </cac:Party>
  </cac:{{ role }}>
{%- endmacro %}
<{{ root }} xmlns="urn:oasis:names:specification:ubl:schema:xsd:{{ root }}-2"
  xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
  xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
  <cbc:CustomizationID>urn:cen.eu:en16931:2017</cbc:CustomizationID>
  <cbc:ID>{{ invoice.number }}</cbc:ID>
  <cbc:IssueDate>{{ invoice.date }}</cbc:IssueDate>
  {% if not invoice.credit_note %}
  <cbc:DueDate>{{ invoice.due_date }}</cbc:DueDate>
  {% endif %}
  <cbc:{{ root }}TypeCode>{{ type_code }}</cbc:{{ root }}TypeCode>
  <cbc:Note>{{ note }}</cbc:Note>
  <cbc:DocumentCurrencyCode>{{ invoice.currency }}</cbc:DocumentCurrencyCode>
  {% if details.period %}
  <cac:InvoicePeriod><cbc:StartDate>{{ details.period.start }}</cbc:StartDate><cbc:EndDate>{{ details.period.end }}</cbc:EndDate></cac:InvoicePeriod>
  {% endif %}
  {% for reference in details.references %}
  <cac:BillingReference>
    <cac:InvoiceDocumentReference><cbc:ID>{{ reference.number }}</cbc:ID><cbc:IssueDate>{{ reference.date }}</cbc:IssueDate></cac:InvoiceDocumentReference>
  </cac:BillingReference>
  {% endfor %}
{{ party("AccountingSupplierParty", invoice.supplier) }}
{{ party("AccountingCustomerParty", invoice.recipient) }}
  <cac:Delivery><cbc:ActualDeliveryDate>{{ invoice.service_date }}</cbc:ActualDeliveryDate></cac:Delivery>
  <cac:PaymentMeans>
    <cbc:PaymentMeansCode>{{ payment_code }}</cbc:PaymentMeansCode>
    {% if invoice.credit_note %}
    <cbc:PaymentDueDate>{{ invoice.due_date }}</cbc:PaymentDueDate>
    {% endif %}
    {% if invoice.supplier.iban %}
    <cac:PayeeFinancialAccount><cbc:ID>{{ invoice.supplier.iban }}</cbc:ID></cac:PayeeFinancialAccount>
    {% endif %}
  </cac:PaymentMeans>
  {% for line in extras %}
  <cac:AllowanceCharge>
    <cbc:ChargeIndicator>{{ "true" if line.amount > 0 else "false" }}</cbc:ChargeIndicator>
    <cbc:AllowanceChargeReason>{{ line.description }}</cbc:AllowanceChargeReason>
    {{ money("Amount", line.amount | abs) }}
    {{ category("TaxCategory", line.vat_rate) }}
  </cac:AllowanceCharge>
  {% endfor %}
  <cac:TaxTotal>
    {{ money("TaxAmount", invoice.gross - net) }}
    {% for total in invoice.taxes %}
    <cac:TaxSubtotal>
      {{ money("TaxableAmount", total.basis) }}
      {{ money("TaxAmount", total.tax) }}
      {{ category("TaxCategory", total.rate, details.exemption_reasons) }}
    </cac:TaxSubtotal>
    {% endfor %}
  </cac:TaxTotal>
  <cac:LegalMonetaryTotal>
    {{ money("LineExtensionAmount", net - charges + discounts) }}
    {{ money("TaxExclusiveAmount", net) }}
    {{ money("TaxInclusiveAmount", invoice.gross) }}
    {{ money("AllowanceTotalAmount", discounts) }}
    {{ money("ChargeTotalAmount", charges) }}
    {% if details.prepaid %}
    {{ money("PrepaidAmount", details.prepaid) }}
    {% endif %}
    {{ money("PayableAmount", invoice.gross - details.prepaid) }}
  </cac:LegalMonetaryTotal>
  {% set quantity = "CreditedQuantity" if invoice.credit_note else "InvoicedQuantity" %}
  {% for line in items %}
  <cac:{{ root }}Line>
    <cbc:ID>{{ loop.index }}</cbc:ID>
    <cbc:{{ quantity }} unitCode="C62">{{ line.quantity or 1 }}</cbc:{{ quantity }}>
    {{ money("LineExtensionAmount", line.amount) }}
    <cac:Item>
      <cbc:Name>{{ line.description }}</cbc:Name>
      {{ category("ClassifiedTaxCategory", line.vat_rate) }}
    </cac:Item>
    <cac:Price>{{ money("PriceAmount", line.amount / (line.quantity or 1)) }}</cac:Price>
  </cac:{{ root }}Line>
  {% endfor %}
</{{ root }}>
