"""A fictional Italian firm: FatturaPA files of January to May 2025, and the prima nota up to April."""

import datetime
from decimal import Decimal

from samples.einvoices import fattura, signed
from samples.tables import xlsx
from stdnum import luhn

ACCOUNTS = {
    "15.01.001": "IVA ns. credito",
    "18.01.001": "Banca Immaginaria c/c",
    "12.03.001": "CLIENTE FINTO SRL",
    "40.01.001": "CARTOLERIA ESEMPIO SRL",
    "40.01.002": "CARBURANTI FITTIZI SPA",
    "40.01.003": "IMMAGINARIO AVV. CAIO",
    "40.01.004": "PULIZIE FANTASIA",
    "45.01.001": "IVA ns. debito",
    "45.02.001": "Erario c/ritenute lav. autonomo",
    "46.01.001": "Dipendenti c/retribuzioni",
    "58.01.001": "Ricavi per prestazioni",
    "66.01.001": "Cancelleria",
    "66.01.002": "Carburanti autovetture",
    "66.01.003": "Materiale di pulizia",
    "68.01.001": "Consulenze legali",
    "68.01.002": "Servizi di pulizia",
    "68.01.003": "Spese di trasporto",
    "72.01.001": "Salari e stipendi",
    "84.01.001": "Imposta di bollo",
}
HEADINGS = (
    *("Data reg.", "N. reg.", "Causale", "Data doc.", "N. doc."),
    *("Conto", "Descrizione conto", "Dare", "Avere"),
)
_VAT, _BANK = "15.01.001", "18.01.001"
_FEE = """<DatiRitenuta><TipoRitenuta>RT01</TipoRitenuta><ImportoRitenuta>200.00</ImportoRitenuta>
</DatiRitenuta><DatiCassaPrevidenziale><TipoCassa>TC01</TipoCassa><AlCassa>4.00</AlCassa>
<ImportoContributoCassa>40.00</ImportoContributoCassa><AliquotaIVA>22.00</AliquotaIVA></DatiCassaPrevidenziale>
<ImportoTotaleDocumento>1268.80</ImportoTotaleDocumento>"""
_STAMP = """<DatiBollo><BolloVirtuale>SI</BolloVirtuale><ImportoBollo>2.00</ImportoBollo></DatiBollo>
<ImportoTotaleDocumento>302.00</ImportoTotaleDocumento>"""


def write(folder):
    """Fill `fatture` and `maggio` in the folder, beside `prima nota.xlsx`."""
    for month in range(1, 6):
        place = folder / ("maggio" if month == 5 else "fatture")
        place.mkdir(parents=True, exist_ok=True)
        for name, content in _invoices(month).items():
            (place / name).write_bytes(content)
    (folder / "prima nota.xlsx").write_bytes(xlsx(prima_nota()))


def prima_nota():
    """The rows as a program prints them: a title, each entry's head only once, and a total."""
    rows = []
    entries = (entry for month in range(1, 5) for entry in _entries(month))
    for place, (day, cause, number, legs) in enumerate(entries, 1):
        assert not sum(map(Decimal, legs.values()))
        head = [day + datetime.timedelta(2), place, cause, day if number else "", number]
        for account, amount in legs.items():
            sides = ["", -float(amount)] if amount.startswith("-") else [float(amount), ""]
            rows.append([*head, account, ACCOUNTS[account], *sides])
            head = [""] * len(head)
    sums = [round(sum(row[side] or 0 for row in rows), 2) for side in (-2, -1)]
    title = ["Officina Inventata S.r.l. - Stampa prima nota dal 01/01/2025 al 30/04/2025"]
    return [title, [], HEADINGS, *rows, [*[""] * 6, "Totale generale", *sums]]


def _vat_number(supplier):
    digits = f"{supplier:07}001"
    return digits + luhn.calc_check_digit(digits)


def _invoices(month):
    def invoice(supplier, name, day, number, *lines, **options):
        date = f"2025-{month:02}-{day:02}"
        return fattura(
            supplier=name, vat_number=_vat_number(supplier), lines=lines, number=number, date=date, **options
        )

    shop = 1, "Cartoleria Esempio S.r.l."
    goods = ("Carta A4 risme", f"{40 + month}.00"), ("Toner nero", "85.00"), ("Detergente pavimenti", "12.50")
    fee = {"extra": _FEE, "bases": {"22.00": "1040.00"}, "kind": "TD06", "paid": "1068.80"}
    files = {
        f"IT01_{month}.xml.p7m": signed(
            invoice(*shop, 5, f"{month}/A", *goods, ("Spese di trasporto", "8.00"))
        ),
        f"IT02_{month}.xml": invoice(
            2, "Carburanti Fittizi S.p.A.", 10, f"PJ00{month}", ("Gasolio", "150.00"), ("Benzina", "50.00")
        ),
        f"IT03_{month}.xml.p7m": signed(
            invoice(3, "Avv. Caio Immaginario", 15, str(month), ("Parere legale", "1000.00"), **fee)
        ),
        f"IT04_{month}.xml": invoice(
            4,
            "Pulizie Fantasia di Tizia Finta",
            20,
            str(month),
            ("Pulizia uffici", "300.00", "0.00"),
            extra=_STAMP,
        ),
    }
    if month == 3:
        files["IT01_NC.xml"] = invoice(*shop, 22, "1/NC", ("Reso toner nero", "85.00"), kind="TD04")
    return files


def _entries(month):
    def entry(day, cause, number, legs):
        return datetime.date(2025, month, day), cause, number, legs

    vat = (145 + month + Decimal("0.50")) * Decimal("0.22")
    owed = f"{145 + month + Decimal('0.50') + vat:.2f}"
    bought = "Fattura acquisto"
    costs = {"66.01.001": f"{125 + month}.00", "66.01.003": "12.50", "68.01.003": "8.00"}
    yield entry(5, bought, f"{month}/A", {"40.01.001": f"-{owed}", **costs, _VAT: f"{vat:.2f}"})
    # Only 40 % of the VAT on a car's fuel is deductible.
    yield entry(10, bought, f"PJ00{month}", {"40.01.002": "-244.00", "66.01.002": "226.40", _VAT: "17.60"})
    fee = {"40.01.003": "-1068.80", "68.01.001": "1040.00", _VAT: "228.80", "45.02.001": "-200.00"}
    yield entry(15, "Parcella professionista", str(month), fee)
    yield entry(20, bought, str(month), {"40.01.004": "-302.00", "68.01.002": "300.00", "84.01.001": "2.00"})
    if month == 3:
        yield entry(
            22, "Nota di credito", "1/NC", {"40.01.001": "103.70", "66.01.001": "-85.00", _VAT: "-18.70"}
        )
    sale = {"12.03.001": "6100.00", "58.01.001": "-5000.00", "45.01.001": "-1100.00"}
    yield entry(23, "Fattura vendita", str(month), sale)
    yield entry(24, "Pagamento fornitore", f"{month}/A", {"40.01.001": owed, _BANK: f"-{owed}"})
    yield entry(25, "Incasso cliente", "", {_BANK: "6100.00", "12.03.001": "-6100.00"})
    yield entry(26, "Stipendi", "", {"72.01.001": "2000.00", "46.01.001": "-2000.00"})
