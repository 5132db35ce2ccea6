import pytest

from kontier.charts.names import kind_by_name

NAMES = {
    "prepaid expense": ["Risconti attivi", "Prepaid expenses", "Charges constatées d'avance"],
    "advance payment": ["Fornitori c/acconti", "Geleistete Anzahlungen", "Anticipos a proveedores"],
    "low-value asset": ["GWG", "Beni inferiori a 516,46 euro", "Petit équipement"],
    "fixed asset": ["Cespiti", "Plant and machinery", "Matériel informatique", "Maquinaria"],
    "VAT": ["IVA a credito", "Einfuhrumsatzsteuer", "TVA déductible"],
    "expense": ["Bank charges", "IVA indetraibile", "Commissioni carta di credito"],
    None: [
        "Wareneingang 19% Vorsteuer",
        "Automezzi: manutenzione",
        "Machinery hire",
    ],
}


@pytest.mark.parametrize("kind", NAMES)
def test_a_name_gives_the_kind_away(kind):
    assert [kind_by_name(name) for name in NAMES[kind]] == [kind] * len(NAMES[kind])
