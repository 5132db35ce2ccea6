"""One invoice for each case that is easy to post wrongly. `data/README.txt` lists them by number."""

import datetime
from dataclasses import replace
from decimal import Decimal
from typing import Any

from kontier.demo.company import OWN_PARTY, Company, invent_party
from kontier.demo.purchases import booked_line, build_invoice
from kontier.domain.invoice_details import InvoiceDetails, InvoiceReference, LineDetails
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.periods import ServicePeriod

_Row = tuple[str, str, str, int | str]
"""A line's text, net amount and account, with its VAT rate or else the category that has no VAT."""

_BUILDER = invent_party("Montagebau Luftschloss GmbH", 11)
_KIOSK = invent_party("Eisenwaren Laufkunde e.K.", 12)
_ADVERTISER = Party("Voorbeeld Zoekmachine B.V.", "NL999999904B01", country="NL")
_WHOLESALER = Party("Roulements Exemple SARL", "FR29999999907", country="FR")
_HOTEL = Party("Hotel Alpenmuster GmbH", "ATU99999902", country="AT")
_AMERICAN = Party("Placeholder Simulation Inc.", country="US")
_CUSTOMER = invent_party("Anlagenbau Kundenbeispiel AG", 13)
_STRANGER = invent_party("Bäckerei Nebenan GmbH", 14)
_OTHER_IBAN = invent_party("", 15).iban


def awkward_invoices(company: Company) -> list[Invoice]:
    """The cases, each line with the account that is right for it."""
    return [*_tax_cases(company), *_linked_cases(company), *_doubtful_cases(company), *_coding_cases(company)]


def repeated_invoices(company: Company) -> tuple[Invoice, Invoice]:
    """An invoice, and its copy in a reminder, which has the reminder's date and so is only suspected."""
    cutters: _Row = ("Schaftfräser VHM 12 mm, 6 Stück", "348.00", "4985", 19)
    invoice = _invoice("WZ-21", 3, company.supplier_named("Werkzeug"), cutters)
    return invoice, replace(invoice, date=datetime.date(2025, 12, 12))


def _tax_cases(company: Company) -> list[Invoice]:
    construction = "Steuerschuldnerschaft des Leistungsempfängers, § 13b Abs. 2 Nr. 4 UStG"
    foundation: _Row = ("Maschinenfundament beim Kunden, Nachunternehmer", "5000.00", "3120", "AE")
    customs: list[_Row] = [
        ("Luftfracht Import, Nachlauf", "180.00", "3800", 19),
        ("Zoll, verauslagt", "64.00", "3850", "E"),
        ("Einfuhrumsatzsteuer, verauslagt", "418.00", "1588", "E"),
    ]
    dollars = _invoice("US-6", 8, _AMERICAN, ("Simulation software, monthly licence", "1200.00", "4964", "O"))
    return [
        _invoice("BAU-1", 4, _BUILDER, foundation, exemption_reasons=(construction,)),
        _invoice("NL-2", 4, _ADVERTISER, ("Suchmaschinenwerbung November", "800.00", "4602", "AE")),
        _invoice("FR-3", 5, _WHOLESALER, ("Rillenkugellager 6205, 200 Stück", "1500.00", "3021", "K")),
        _invoice("ZOLL-4", 5, company.supplier_named("Spedition"), *customs),
        _invoice(
            "AT-5", 8, _HOTEL, ("Übernachtung Einzelzimmer Linz", "200.00", "4666", 10), area="Vertrieb"
        ),
        replace(dollars, currency="USD"),
    ]


def _linked_cases(company: Company) -> list[Invoice]:
    maker, printer, packer = map(company.supplier_named, ("Maschinenservice", "Druckerei", "Verpackung"))
    down_payment: _Row = ("Anzahlung 30 % Bandsäge", "3000.00", "1518", 19)
    deposit = _invoice("ANZ-7", 3, maker, down_payment, type_code="386")
    machine: _Row = ("Bandsäge mit Aufstellung", "10000.00", "0210", 19)
    original = _invoice("DR-9", 4, printer, ("Prospekte 2000 Stück", "500.00", "4603", 19), area="Vertrieb")
    corrected: _Row = ("Prospekte 1800 Stück", "450.00", "4603", 19)
    cartons = _invoice("VP-11", 3, packer, ("Faltkartons zweiwellig", "400.00", "4710", 19))
    return [
        deposit,
        _invoice("SR-8", 11, maker, machine, references=_naming(deposit), prepaid=deposit.gross),
        original,
        _invoice(
            "DR-10", 9, printer, corrected, area="Vertrieb", type_code="384", references=_naming(original)
        ),
        cartons,
        _invoice(
            "GS-12", 10, packer, ("Faltkartons, Rückgabe", "-100.00", "4710", 19), references=_naming(cartons)
        ),
    ]


def _doubtful_cases(company: Company) -> list[Invoice]:
    tools, office, steel = map(company.supplier_named, ("Werkzeug", "Papier", "Beispielstahl"))
    sale = _invoice("AR-14", 9, OWN_PARTY, ("Förderband nach Zeichnung", "7000.00", "3400", 19))
    stray = _invoice("PP-15", 10, office, ("Kopierpapier A4 80 g, Karton", "96.00", "4930", 19))
    return [
        _invoice(
            "PF-13", 9, tools, ("Höhenmessgerät digital 600 mm", "1900.00", "0440", 19), type_code="325"
        ),
        replace(sale, recipient=_CUSTOMER),
        replace(stray, recipient=_STRANGER),
        _invoice(
            "ST-16", 12, replace(steel, iban=_OTHER_IBAN), ("Stahlblech S235 3 mm", "900.00", "3000", 19)
        ),
    ]


def _coding_cases(company: Company) -> list[Invoice]:
    inn, software, computers = map(company.supplier_named, ("Trattoria", "Wolkenkuckuck", "Computer"))
    year = ServicePeriod(datetime.date(2025, 12, 1), datetime.date(2026, 11, 30))
    licence: _Row = ("CAD Lizenz Abonnement, 12 Monate", "2400.00", "4964", 19)
    meal: _Row = ("Speisen und Getränke, Kundenbesuch", "200.00", "4650", 19)
    receipt = _invoice("BON-20", 12, _KIOSK, ("Kabelbinder", "20.00", "4980", 19), prepaid=Decimal("23.80"))
    return [
        _invoice("BEW-17", 11, inn, meal, area="Vertrieb"),
        _invoice("LIZ-18", 3, software, licence, area="Entwicklung", period=year),
        _invoice(
            "NB-19", 11, computers, ("Notebook 14 Zoll 32 GB", "1290.00", "0410", 19), area="Entwicklung"
        ),
        replace(receipt, payment_method="card"),
    ]


def _invoice(
    number: str, day: int, supplier: Party, *rows: _Row, area: str = "Produktion", **details: Any
) -> Invoice:
    lines = [_line(row, area) for row in rows]
    invoice = build_invoice(number, datetime.date(2025, 12, day), supplier, area, lines)
    return replace(invoice, details=InvoiceDetails(**details))


def _line(row: _Row, area: str) -> InvoiceLine:
    text, amount, account, vat = row
    if isinstance(vat, int):
        return booked_line(text, Decimal(amount), account, area, vat)
    return replace(booked_line(text, Decimal(amount), account, area, 0), details=LineDetails(vat))


def _naming(invoice: Invoice) -> tuple[InvoiceReference, ...]:
    return (InvoiceReference(invoice.number, invoice.date),)
