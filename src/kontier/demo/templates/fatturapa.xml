<?xml version="1.0" encoding="UTF-8"?>
{% macro party(role, who) %}
    <{{ role }}>
      <DatiAnagrafici>
        {% if who.vat_id %}
        <IdFiscaleIVA><IdPaese>{{ who.vat_id[:2] }}</IdPaese><IdCodice>{{ who.vat_id[2:] }}</IdCodice></IdFiscaleIVA>
        {% endif %}
        {% if who.tax_code %}
        <CodiceFiscale>{{ who.tax_code }}</CodiceFiscale>
        {% endif %}
        <Anagrafica><Denominazione>{{ who.name }}</Denominazione></Anagrafica>
      </DatiAnagrafici>
    </{{ role }}>
{%- endmacro %}
<p:FatturaElettronica versione="FPR12" xmlns:p="http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.2">
  <FatturaElettronicaHeader>
{{ party("CedentePrestatore", invoice.supplier) }}
{{ party("CessionarioCommittente", invoice.recipient) }}
  </FatturaElettronicaHeader>
  <FatturaElettronicaBody>
    <DatiGenerali>
      <DatiGeneraliDocumento>
        <TipoDocumento>{{ "TD04" if invoice.credit_note else "TD01" }}</TipoDocumento>
        <Divisa>{{ invoice.currency }}</Divisa>
        <Data>{{ invoice.date }}</Data>
        <Numero>{{ invoice.number }}</Numero>
        <ImportoTotaleDocumento>{{ invoice.gross }}</ImportoTotaleDocumento>
        <Causale>{{ note }}</Causale>
      </DatiGeneraliDocumento>
    </DatiGenerali>
    <DatiBeniServizi>
      {% for line in invoice.lines %}
      <DettaglioLinee>
        <NumeroLinea>{{ loop.index }}</NumeroLinea>
        <Descrizione>{{ line.description }}</Descrizione>
        <PrezzoUnitario>{{ line.amount }}</PrezzoUnitario>
        <PrezzoTotale>{{ line.amount }}</PrezzoTotale>
        <AliquotaIVA>{{ "%.2f" % line.vat_rate }}</AliquotaIVA>
      </DettaglioLinee>
      {% endfor %}
      {% for total in invoice.taxes %}
      <DatiRiepilogo>
        <AliquotaIVA>{{ "%.2f" % total.rate }}</AliquotaIVA>
        <ImponibileImporto>{{ total.basis }}</ImponibileImporto>
        <Imposta>{{ total.tax }}</Imposta>
      </DatiRiepilogo>
      {% endfor %}
    </DatiBeniServizi>
  </FatturaElettronicaBody>
</p:FatturaElettronica>
