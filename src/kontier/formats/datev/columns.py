"""The headings of the files that Kontier writes. "#" marks a column whose cells are not quoted."""


def _repeated(pattern: str, numbers: range) -> str:
    return ";".join(pattern.format(number) for number in numbers)


def _parse_columns(listed: str) -> dict[int, tuple[str, bool]]:
    """Each position's heading, and whether it holds text."""
    names = [" ".join(name.split()) for name in listed.split(";")]
    return {place: (name.lstrip("#"), not name.startswith("#")) for place, name in enumerate(names, 1)}


_BANK = """Bankleitzahl {0}; Bankbezeichnung {0}; Bank-Kontonummer {0}; Länderkennzeichen {0}; IBAN-Nr. {0};
    Leerfeld; SWIFT-Code {0}; Abw. Kontoinhaber {0}; Kennz. Hauptbankverb. {0}; #Bankverb {0} Gültig von;
    #Bankverb {0} Gültig bis"""
_BILLING = """Abweichende Anrede; Adressart; Straße; Postfach; Postleitzahl; Ort; Land; Versandzusatz;
    Adresszusatz; Abw. Zustellbezeichnung 1; Abw. Zustellbezeichnung 2; #Adresse Gültig von;
    #Adresse Gültig bis"""

BOOKING_COLUMNS = _parse_columns(f"""
    #Umsatz (ohne Soll/Haben-Kz); Soll/Haben-Kennzeichen; WKZ Umsatz; #Kurs; #Basis-Umsatz; WKZ Basis-Umsatz;
    #Konto; #Gegenkonto (ohne BU-Schlüssel); BU-Schlüssel; #Belegdatum; Belegfeld 1; Belegfeld 2; #Skonto;
    Buchungstext; #Postensperre; Diverse Adressnummer; #Geschäftspartnerbank; #Sachverhalt; #Zinssperre;
    Beleglink; {_repeated("Beleginfo - Art {0}; Beleginfo - Inhalt {0}", range(1, 9))};
    KOST1 - Kostenstelle; KOST2 - Kostenstelle; #Kost-Menge; EU-Land u. UStID (Bestimmung);
    #EU-Steuersatz (Bestimmung); Abw. Versteuerungsart; #Sachverhalt L+L; #Funktionsergänzung L+L;
    #BU 49 Hauptfunktionstyp; #BU 49 Hauptfunktionsnummer; #BU 49 Funktionsergänzung;
    {_repeated("Zusatzinformation - Art {0}; Zusatzinformation- Inhalt {0}", range(1, 21))};
    #Stück; #Gewicht; #Zahlweise; Forderungsart; #Veranlagungsjahr; #Zugeordnete Fälligkeit; #Skontotyp;
    Auftragsnummer; Buchungstyp; #USt-Schlüssel (Anzahlungen); EU-Land (Anzahlungen);
    #Sachverhalt L+L (Anzahlungen); #EU-Steuersatz (Anzahlungen); #Erlöskonto (Anzahlungen); Herkunft-Kz;
    Buchungs GUID; #KOST-Datum; SEPA-Mandatsreferenz; #Skontosperre; Gesellschaftername; #Beteiligtennummer;
    Identifikationsnummer; Zeichnernummer; #Postensperre bis; Bezeichnung SoBil-Sachverhalt;
    #Kennzeichen SoBil-Buchung; #Festschreibung; #Leistungsdatum; #Datum Zuord. Steuerperiode; #Fälligkeit;
    Generalumkehr (GU); #Steuersatz; Land; Abrechnungsreferenz; #BVV-Position; EU-Land u. UStID (Ursprung);
    #EU-Steuersatz (Ursprung); #Abw. Skontokonto
""")

PARTNER_COLUMNS = _parse_columns(f"""
    #Konto; Name (Adressattyp Unternehmen); Unternehmensgegenstand; Name (Adressattyp natürl. Person);
    Vorname (Adressattyp natürl. Person); Name (Adressattyp keine Angabe); Adressattyp; Kurzbezeichnung;
    EU-Land; EU-UStID; Anrede; Titel/Akad. Grad; Adelstitel; Namensvorsatz; Adressart; Straße; Postfach;
    Postleitzahl; Ort; Land; Versandzusatz; Adresszusatz; Abweichende Anrede; Abw. Zustellbezeichnung 1;
    Abw. Zustellbezeichnung 2; #Kennz. Korrespondenzadresse; #Adresse Gültig von; #Adresse Gültig bis;
    Telefon; Bemerkung (Telefon); Telefon GL; Bemerkung (Telefon GL); E-Mail; Bemerkung (E-Mail); Internet;
    Bemerkung (Internet); Fax; Bemerkung (Fax); Sonstige; Bemerkung (Sonstige);
    {_repeated(_BANK, range(1, 6))};
    Leerfeld; Briefanrede; Grußformel; Kunden-/Lief.-Nr.; Steuernummer; Sprache; Ansprechpartner; Vertreter;
    Sachbearbeiter; #Diverse-Konto; #Ausgabeziel; Währungssteuerung; #Kreditlimit (Debitor);
    #Zahlungsbedingung; #Fälligkeit in Tagen (Debitor); #Skonto in Prozent (Debitor); #Kreditoren-Ziel 1 Tg.;
    #Kreditoren-Skonto 1 %; #Kreditoren-Ziel 2 Tg.; #Kreditoren-Skonto 2 %; #Kreditoren-Ziel 3 Brutto Tg.;
    #Kreditoren-Ziel 4 Tg.; #Kreditoren-Skonto 4 %; #Kreditoren-Ziel 5 Tg.; #Kreditoren-Skonto 5 %; #Mahnung;
    #Kontoauszug; #Mahntext 1; #Mahntext 2; #Mahntext 3; #Kontoauszugstext; #Mahnlimit Betrag; #Mahnlimit %;
    #Zinsberechnung; #Mahnzinssatz 1; #Mahnzinssatz 2; #Mahnzinssatz 3; Lastschrift; Leerfeld; #Mandantenbank;
    Zahlungsträger; {_repeated("Indiv. Feld {0}", range(1, 16))};
    {";".join(f"{name} (Rechnungsadresse)" for name in _BILLING.split(";"))};
    {_repeated(_BANK, range(6, 11))};
    Nummer Fremdsystem; #Insolvent; {_repeated("SEPA-Mandatsreferenz {0}", range(1, 11))};
    #Verknüpftes OPOS-Konto; #Mahnsperre bis; #Lastschriftsperre bis; #Zahlungssperre bis;
    #Gebührenberechnung; #Mahngebühr 1; #Mahngebühr 2; #Mahngebühr 3; #Pauschalenberechnung;
    #Verzugspauschale 1; #Verzugspauschale 2; #Verzugspauschale 3; Alternativer Suchname; #Status;
    #Anschrift manuell geändert (Korrespondenzadresse); Anschrift individuell (Korrespondenzadresse);
    #Anschrift manuell geändert (Rechnungsadresse); Anschrift individuell (Rechnungsadresse);
    #Fristberechnung bei Debitor; #Mahnfrist 1; #Mahnfrist 2; #Mahnfrist 3; #Letzte Frist
""")
