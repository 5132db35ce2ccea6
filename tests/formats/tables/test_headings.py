import datetime
from decimal import Decimal

import pytest
from samples.tables import flat, for_command_line, good, read, refusal

from kontier.domain.files import FileRole, TableOptions

HEADINGS = "invoice_id;date;supplier;description;amount;account"
ROWS = ["R1;2025-03-14;Müller Büro;Toner;10.50;0480", "R2;2025-03-15;Total Tankstelle;Diesel;20.00;4530"]
EXPECTED = [
    ("R1", datetime.date(2025, 3, 14), "Müller Büro", "Toner", Decimal("10.50"), "0480"),
    ("R2", datetime.date(2025, 3, 15), "Total Tankstelle", "Diesel", Decimal(20), "4530"),
]


@pytest.mark.parametrize(
    "headings",
    [
        HEADINGS.upper(),
        "Invoice No.;Invoice Date;Vendor;Details;Net Amount (£);GL Code",
        "Rechnungs-Nr.;Belegdatum;LIEFERANT;Buchungstext;Betrag in EUR;Sachkonto",
        "N. fattura;Data;Fornitore;Descrizione;Importo €;Conto",
        "Nº factura;Fecha;Proveedor;Concepto;Importe;Cuenta",
        "N° facture;Date;Fournisseur;Libellé;Montant HT;Compte",
    ],
)
def test_usual_headings_and_an_account_keeps_its_zero(headings):
    contents = good([headings, *ROWS])
    assert (contents.role, flat(contents)) == (FileRole.HISTORY, EXPECTED)
    assert list(contents.report.columns.values()) == headings.split(";")


def test_unknown_headings_are_mapped_and_remembered():
    rows = ["Export", "Wer;Wohin;Wieviel", "Muster;4930;5,00"]
    first = read(rows)
    assert for_command_line(first.problem) == (
        "t.csv: No column was recognised as supplier, description or creditor. "
        "Name it with --map supplier=HEADING. The headings are: Wer, Wohin, Wieviel."
    )
    columns = {"supplier": "wer", "account": "Wohin", "amount": "Wieviel"}
    expected = [("", None, "Muster", "", 5, "4930")]
    assert flat(good(rows, columns=columns)) == expected
    assert flat(good(rows[1:], remembered={first.report.layout: TableOptions(columns)})) == expected


def test_a_mapping_overrides_or_drops_a_column():
    contents = good([HEADINGS, *ROWS], columns={"description": "supplier", "account": ""})
    assert flat(contents)[0][2:] == ("", "Müller Büro", Decimal("10.50"), "")
    assert 'No column is headed "x".' in refusal([HEADINGS], columns={"amount": "x"})
    assert 'has no field "colour"' in refusal([HEADINGS], columns={"colour": "date"})
