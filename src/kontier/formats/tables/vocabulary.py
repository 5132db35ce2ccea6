"""Usual headings in English, German, Italian, Spanish and French. A field's own name always counts."""

from kontier.formats.tables.headings import Vocabulary

_ACCOUNT = """
    account number, account no, account code, account id, gl account, gl account number, gl account no,
    gl code, ledger account, nominal code, nominal account, nominal, expense account, expense code, acct,
    acct no, Sachkonto, Sachkontonummer, Sachkonto Nr, account, Aufwandskonto, Buchungskonto, Konto,
    Kontonummer, Konto Nr, Kto, Kto Nr, codice conto, cod conto, conto, conto contabile, conto di costo,
    sottoconto, codice sottoconto, numero conto, cuenta, cuenta contable, código cuenta, código de cuenta,
    número de cuenta, subcuenta, compte, CompteNum, numéro de compte, n° compte, n° de compte,
    compte général, compte comptable, compte de charge
"""
_ACCOUNT_NAME = """
    gl account name, gl account description, account description, account title, nominal name,
    nominal description, Kontoname, Kontenname, Kontobezeichnung, Kontenbezeichnung, Kontobeschriftung,
    Kontenbeschriftung, Sachkontobezeichnung, Sachkontoname, descrizione conto, descr conto, nome conto,
    nome del conto, denominazione conto, descrizione sottoconto, nombre cuenta, nombre de cuenta,
    nombre de la cuenta, descripción cuenta, CompteLib, libellé compte, libellé du compte, intitulé du compte,
    intitulé compte, nom du compte
"""
_SUPPLIER = """
    supplier name, supplier, vendor name, vendor, merchant name, merchant, payee, payee name, creditor name,
    seller, beneficiary, Lieferantenname, Name Lieferant, Lieferant, Kreditorname, Kreditorenname,
    Rechnungssteller, Geschäftspartner, Zahlungsempfänger, ragione sociale, nome fornitore,
    ragione sociale fornitore, denominazione fornitore, fornitore, cedente, cedente prestatore,
    cliente/fornitore, fornitore/cliente, cli/for, nominativo, nombre proveedor, nombre del proveedor,
    proveedor, razón social, tercero, acreedor, nom fournisseur, nom du fournisseur, fournisseur, CompAuxLib,
    raison sociale, tiers
"""
_CREDITOR = """
    creditor number, creditor no, creditor account, supplier number, supplier no, supplier id, supplier code,
    vendor number, vendor no, vendor id, vendor code, Kreditorennummer, Kreditornummer, Kreditor Nr,
    Kreditoren Nr, Kreditorenkonto, Personenkonto, Lieferantennummer, Lieferanten Nr, Kreditor,
    codice fornitore, cod fornitore, código proveedor, code fournisseur, CompAuxNum, compte auxiliaire
"""
_TAX_IDS = {
    "vat_id": """
        vat number, vat no, vat registration number, supplier vat number, USt-IdNr, USt-ID, UStID, UID,
        Umsatzsteuer-ID, partita IVA, P IVA, partita IVA fornitore, NIF, CIF, NIF/CIF, numéro de TVA, n° TVA,
        TVA intracommunautaire
    """,
    "fiscal_code": "codice fiscale, cod fiscale, Steuernummer, SIRET, SIREN",
    "iban": "IBAN Nr, codice IBAN",
}

LINES = Vocabulary(
    invoice_id="""
        invoice number, invoice no, invoice nr, invoice num, invoice ref, invoice, supplier invoice number,
        bill number, Rechnungsnummer, Rechnungs Nr, Rechnung Nr, Re Nr, Rg Nr, Rechnung, Belegfeld 1,
        numero fattura, n fattura, nr fattura, num fattura, fattura, número de factura, número factura,
        n factura, n de factura, no factura, num factura, factura, numéro de facture, n° facture,
        n° de facture, no facture, facture, document number, document no, doc no, Belegnummer, Beleg Nr,
        Beleg, numero documento, n documento, nr documento, num documento, n doc, nr doc, num doc, documento,
        PieceRef, n° pièce, pièce, transaction number, transaction no, transaction id, batch transaction id,
        transaction reference, reference, ref, number, Nummer, numero
    """,
    entry="""
        entry number, entry no, entry id, journal number, journal no, journal entry, voucher, voucher number,
        Buchungsnummer, Buchungs Nr, numero registrazione, n registrazione, nr registrazione, n reg, nr reg,
        num reg, protocollo, n prot, nr prot, num prot, prot, asiento, número de asiento, EcritureNum,
        n° écriture
    """,
    date="""
        invoice date, document date, bill date, Rechnungsdatum, Belegdatum, data fattura, data documento,
        data doc, dt doc, fecha factura, fecha de factura, date facture, date de facture, PieceDate,
        date pièce, date, Datum, data, fecha, transaction date, posting date, booking date, entry date,
        Buchungsdatum, Buchungstag, data registrazione, data reg, dt reg, data contabile, data operazione,
        fecha contable, fecha asiento, EcritureDate, date comptable, date écriture, payment date, date paid,
        date of payment
    """,
    booking_area="""
        area, expense area, business area, company code, division, department, service area, Buchungskreis,
        Buchungsbereich, Bereich, Abteilung, Geschäftsbereich, area contabile, reparto, divisione,
        departamento, département, service, établissement
    """,
    supplier=f"{_SUPPLIER}, contact, name",
    description="""
        line description, item description, po line description, invoice description, service description,
        Buchungstext, Leistungsbeschreibung, Beschreibung, Positionstext, Artikelbezeichnung,
        Verwendungszweck, descrizione, descrizione riga, descrizione operazione, descrizione movimento,
        descripción, concepto, EcritureLib, libellé, libellé écriture, désignation, purpose, narrative,
        details, text, memo, Bezeichnung, Leistung, oggetto, descrizione causale, causale, caus, detalle, item
    """,
    amount="""
        net amount, amount net, net, net value, line amount, line total, amount excl vat, Nettobetrag,
        Betrag netto, Netto, imponibile, importo netto, base imponible, importe neto, montant HT, total HT,
        HT, amount, transaction amount, transaction amt, Betrag, Umsatz, Buchungsbetrag, importo,
        prezzo totale, importe, montant, value, Wert, Gesamtpreis, Rechnungsbetrag, total, Summe, totale
    """,
    gross="""
        gross amount, amount gross, amount incl vat, Bruttobetrag, Betrag brutto, Brutto, importo lordo,
        lordo, totale documento, totale fattura, importe bruto, montant TTC, total TTC, TTC
    """,
    vat="""
        vat amount, tax amount, MwSt, USt, MwSt-Betrag, Steuerbetrag, Vorsteuer, IVA, imposta, cuota IVA, TVA
    """,
    debit="""
        debit amount, dr, Soll, Sollbetrag, Betrag Soll, Umsatz Soll, dare, importo dare, imp dare, debe,
        montant débit
    """,
    credit="""
        credit amount, cr, Haben, Habenbetrag, Betrag Haben, Umsatz Haben, avere, importo avere, imp avere,
        haber, montant crédit
    """,
    side="""
        debit/credit, dr/cr, D/C, Soll/Haben-Kennzeichen, Soll/Haben, S/H, S/H-Kz, dare/avere, D/A, segno,
        debe/haber, D/H, Sens
    """,
    account=f"""
        {_ACCOUNT}, expense type, Kostenart, debit account, Sollkonto, Konto Soll, conto dare, compte débit
    """,
    account_name=_ACCOUNT_NAME,
    contra_account="""
        offset account, counter account, credit account, Gegenkonto, Gegenkto, Habenkonto, Konto Haben,
        contropartita, conto avere, contrapartida, contrepartie, compte crédit
    """,
    tax_key="""
        tax code, vat code, BU-Schlüssel, BU, Steuerschlüssel, codice IVA, cod IVA, código IVA, code TVA
    """,
    vat_rate="""
        vat %, tax rate, tax %, Steuersatz, MwSt-Satz, USt-Satz, MwSt %, USt %, aliquota, aliquota IVA,
        IVA %, % IVA, tipo IVA, taux TVA, taux de TVA, TVA %
    """,
    cost_centre="""
        cost center, cost center / WBS element / order, Kostenstelle, KOST1, KOST1 - Kostenstelle, KSt,
        centro di costo, centro de coste, centro de costo, centre de coût
    """,
    creditor=_CREDITOR,
    currency="trx currency, currency code, Währung, WKZ, WKZ Umsatz, valuta, divisa, moneda, devise",
    document_type="""
        invoice type, Belegart, Rechnungsart, tipo documento, tipo doc, tipo de documento, type de pièce
    """,
    article="article number, item number, item code, SKU, Artikelnummer, Artikel Nr, codice articolo",
    quantity="qty, Menge, Anzahl, quantità, qta, cantidad, quantité",
    due_date="Fälligkeit, Fälligkeitsdatum, fällig am, scadenza, data scadenza, vencimiento, échéance",
    service_date="delivery date, Leistungsdatum, Lieferdatum, data competenza, date de livraison",
    journal="JournalCode, code journal",
    foreign_amount="original amount, Montantdevise, Fremdwährungsbetrag, importo in valuta",
    foreign_currency="original currency, Idevise, Fremdwährung",
    **_TAX_IDS,
)

CHART = Vocabulary(
    account=f"{_ACCOUNT}, number, no, code, Nummer, Nr, codice, numero, código",
    account_name=f"""
        {_ACCOUNT_NAME}, name, title, label, Bezeichnung, Beschriftung, nome, denominazione, descrizione,
        nombre, título, descripción, intitulé, libellé, nom
    """,
    description="""
        long description, long text, notes, guidance, Beschreibung, Langtext, Erläuterung,
        Kontenbeschriftung lang, Hinweis, descrizione estesa, descrizione lunga, note, descripción larga,
        commentaire
    """,
    closed="""
        is closed, inactive, blocked, archived, deprecated, geschlossen, gesperrt, inaktiv, chiuso, bloccato,
        cerrada, cerrado, fermé, clôturé
    """,
    open="""
        is open, active, is active, status, state, open/closed, offen, aktiv, aperto, attivo, stato, abierta,
        activa, activo, estado, ouvert, actif, statut, état
    """,
    successor="""
        successor account, replaced by, new account, Nachfolger, Nachfolgekonto, Folgekonto, ersetzt durch,
        successore, conto successore, conto sostitutivo, sostituito da, sucesora, cuenta sucesora, successeur,
        remplacé par
    """,
)

CREDITORS = Vocabulary(
    creditor=f"""
        {_CREDITOR}, account, number, no, code, Konto, Kontonummer, Nummer, Nr, codice, conto, código, compte
    """,
    supplier=f"{_SUPPLIER}, name, company, Firma, Bezeichnung, denominazione, nome, nombre, nom",
    **_TAX_IDS,
)
