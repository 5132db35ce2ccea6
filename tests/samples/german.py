"""A fictional German shop in SKR03: its DATEV exports up to November 2025, and December's e-invoices."""

from samples import datev
from samples.einvoices import cii, pdf, ubl
from stdnum.iso7064 import mod_11_10

OFFICE, PHONE, GOODS, BOOKS = "70001", "70002", "70003", "70004"
CREDITORS = {
    OFFICE: "Musterbüro Bedarf GmbH",
    PHONE: "Telefon Beispiel AG",
    GOODS: "Großhandel Fiktiv KG",
    BOOKS: "Buchhandlung Phantasie e.K.",
    "70005": "Hausverwaltung Irgendwo",
    "10001": "Kundin Erfunden",
}
ACCOUNTS = {
    "480": "Geringwertige Wirtschaftsgüter",
    "1200": "Bank",
    "3300": "Wareneingang 7% Vorsteuer",
    "3400": "Wareneingang 19% Vorsteuer",
    "3800": "Bezugsnebenkosten",
    "4210": "Miete",
    "4250": "Reinigung",
    "4920": "Telefon",
    "4930": "Bürobedarf",
    "4940": "Zeitschriften, Bücher",
    "4980": "Sonstiger Betriebsbedarf",
    "8400": "Erlöse 19% USt",
}
_FREIGHT = """<ram:SpecifiedTradeAllowanceCharge><ram:ChargeIndicator><udt:Indicator>true</udt:Indicator>
</ram:ChargeIndicator><ram:ActualAmount>12.90</ram:ActualAmount><ram:Reason>Fracht</ram:Reason>
<ram:CategoryTradeTax><ram:TypeCode>VAT</ram:TypeCode><ram:RateApplicablePercent>19</ram:RateApplicablePercent>
</ram:CategoryTradeTax></ram:SpecifiedTradeAllowanceCharge>"""


def write(folder):
    """Fill `datev`, `dezember` and `januar` in the folder."""
    exports = [
        datev.account_names(*(f'{number};"{name}";"de-DE";""' for number, name in ACCOUNTS.items())),
        datev.creditors(*CREDITORS.items()),
        *(datev.bookings(*_month(n), name=f"EXTF_Buchungsstapel_{n:02}.csv") for n in range(1, 12)),
    ]
    files = {f"datev/{export.name}": export.content for export in exports} | _december()
    files["januar/telefon.xml"] = _from(ubl, PHONE, "T-12", "2026-01-05", ("Mobilfunk Januar", "44.00"))
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _month(month):
    def row(day, *booking, key="", number="", text=""):
        return datev.row(*booking, key, f"{day}{month:02}", f"{number}-{month}", text)

    return [
        row("01", "900,00", "H", "70005", "4210", number="M", text="Miete Laden"),
        row("03", f"{100 + month},15", "H", OFFICE, "4930", key="9", number="B", text="Toner und Papier"),
        row("05", "47,60", "S", "4920", PHONE, key="9", number="T", text="Mobilfunk"),
        row("08", f"{1100 + month},00", "H", GOODS, "3400", number="G", text="Tassen Porzellan"),
        row("08", f"{200 + month},00", "H", GOODS, "3300", number="G", text="Kaffee Bohnen"),
        row("08", "15,35", "H", GOODS, "3800", key="9", number="G", text="Fracht"),
        row("12", "32,10", "H", BOOKS, "4940", key="8", number="F", text="Fachbuch Steuerrecht"),
        row("20", f"{100 + month},15", "S", OFFICE, "1200", number="B", text="Zahlung"),
        row("25", "2380,00", "S", "10001", "8400", number="AR", text="Verkauf"),
    ]


def _december():
    goods = ("Tassen Porzellan blau", "833.33"), ("Kaffee Bohnen 1 kg", "199.99", "7")
    bases = {"19": "846.23", "7": "199.99"}
    office = (
        ("Toner cyan", "84.03"),
        ("Papier A4 – 80 g „weiß“", "20.50"),
        ("Fachbuch Lohnsteuer", "28.04", "7"),
    )
    new = {"supplier": "Glanz & Schein Gebäudereinigung UG", "vat_id": "DE400000000"}
    return {
        "dezember/Rechnung Großhandel.pdf": _zugferd(
            _from(cii, GOODS, "G 2025.12", "20251208", *goods, bases=bases, extra=_FREIGHT)
        ),
        "dezember/büro.pdf": _zugferd(_from(cii, OFFICE, "B-12", "20251203", *office)),
        "dezember/gutschrift.xml": _from(
            ubl, OFFICE, "GS-1", "2025-12-15", ("Toner cyan retour", "84.03"), root="CreditNote", code="381"
        ),
        "dezember/telefon.xml": _from(ubl, PHONE, "T-12", "2025-12-05", ("Mobilfunk Dezember", "40.00")),
        "dezember/reinigung.xml": ubl([("Reinigung Schaufenster", "150.00")], "77", "2025-12-18", **new),
    }


def _from(syntax, creditor, number, date, *lines, **options):
    return syntax(lines, number, date, CREDITORS[creditor], _vat_id(creditor), **options)


def _vat_id(creditor):
    digits = f"100{creditor}"
    return f"DE{digits}{mod_11_10.calc_check_digit(digits)}"


def _zugferd(invoice):
    return pdf({"factur-x.xml": invoice})
