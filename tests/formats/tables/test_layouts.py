import datetime
from decimal import Decimal

import pytest
from samples.tables import flat, good, lines_of, ods, read, refusal, xlsx

from kontier.domain.files import FileRole, TableOptions
from kontier.domain.files import SkippedRow, SkipReason

HEADINGS = "invoice_id;date;supplier;description;amount;account"
ROWS = ["R1;2025-03-14;Müller Büro;Toner;10.50;0480", "R2;2025-03-15;Total Tankstelle;Diesel;20.00;4530"]
EXPECTED = [
    ("R1", datetime.date(2025, 3, 14), "Müller Büro", "Toner", Decimal("10.50"), "0480"),
    ("R2", datetime.date(2025, 3, 15), "Total Tankstelle", "Diesel", Decimal(20), "4530"),
]
CELLS = [HEADINGS.split(";"), [*EXPECTED[0][:4], 10.5, "0480"], [*EXPECTED[1][:4], 20, 4530]]


def skipped(contents):
    return [(skipped_row.row, skipped_row.reason) for skipped_row in contents.report.skipped]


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(("delimiter", "newline"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")])
def test_encodings_and_delimiters(encoding, delimiter, newline):
    text = newline.join([HEADINGS, *ROWS]).replace(";", delimiter)
    assert flat(good(text.encode(encoding))) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["£5", "€", "ä", "„m² – ½“"])
def test_a_lone_special_character_anywhere(encoding, text):
    rows = [text, "supplier;amount", *["Plain;1"] * 2000, f"{text};2"]
    for content in ("\n".join(rows), "\n".join(rows[1:])):
        assert good(content.encode(encoding)).invoices[-1].supplier.name == text


@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_workbooks(workbook):
    assert flat(good(workbook([["Purchases"], *CELLS]))) == EXPECTED


def test_a_workbooks_numbers_need_no_decimal_mark():
    cells = [["supplier", "amount"], ["A", 1.234], ["B", "2.345"], ["C", "7,50"], ["D", 0.1 + 0.2]]
    assert [str(line.amount) for line in lines_of(good(xlsx(cells)))] == ["1.234", "2345", "7.50", "0.3"]


def test_sheets_with_the_same_headings_are_joined_and_others_reported():
    contents = good(xlsx([["Read me"]], CELLS[:2], [["April"], CELLS[0], CELLS[2]]))
    assert flat(contents) == EXPECTED
    assert contents.report.skipped == (SkippedRow(1, SkipReason.ABOVE_HEADINGS, "Sheet3"),)
    assert 'The sheet "Sheet1" has other headings and was not read.' in str(contents.warnings[0])
    assert "sheet Sheet2, row 2, column" in refusal(xlsx(CELLS, [CELLS[0], ["R", "soon", "A", "B", 1, 1]]))


def test_titles_subtotals_and_notes_are_skipped_and_reported():
    contents = good(
        [
            *("Purchases, March", "", HEADINGS, ROWS[0], ";;;;10.50;", ";;;;;", HEADINGS, ROWS[1]),
            *(";;Summe Total Tankstelle;;20.00;", "Gesamt;;;;30.50;", "Exported by the ledger"),
        ]
    )
    assert flat(contents) == EXPECTED
    assert skipped(contents) == [
        *((1, "above the headings"), (5, "a subtotal"), (7, "repeats the headings"), (9, "a subtotal")),
        *((10, "a subtotal"), (11, "holds no posting")),
    ]


@pytest.mark.parametrize("label", [";Total;;;30.50;", ";;;;30.50;Summe 4530", ";;Müller Büro;;30.50;"])
def test_a_subtotal_is_known_by_its_shape(label):
    assert flat(good([HEADINGS, *ROWS, label])) == EXPECTED


@pytest.mark.parametrize(
    "rows",
    [
        [HEADINGS, *ROWS, "R3;2025-03-16;Total;Total;30.50;4530"],
        ["supplier;amount", "A;10", "B;20", "Total Tankstelle;30"],
        ["supplier;amount", "A;10", "B;20", "Total;45"],
        ["supplier;amount;account", "A;10;1", "B;20;2", "Total;30;4530"],
        [HEADINGS, ROWS[0], ";;;Toner, second box;10.50;", ROWS[1]],
    ],
)
def test_a_posting_is_no_subtotal_for_its_text_or_its_amount(rows):
    assert len(lines_of(good(rows))) == 3


def test_rows_of_an_invoice_need_not_be_adjacent():
    contents = good(
        [
            "invoice_id;date;supplier;description",
            *(
                "1;2025-01-14;A;a",
                "1;2025-01-14;B;b",
                "2;2025-01-14;A;",
                "1;2026-01-14;A;c",
                "1;2025-01-15;a;d",
            ),
            *("2;;;e", ";2025-01-14;A;f", ";2025-01-14;A;g"),
        ]
    )
    assert [[line.row for line in invoice.lines] for invoice in contents.invoices] == [
        [2, 6],
        [3],
        [4, 7],
        [5],
        [8],
        [9],
    ]


def test_merged_cells_continue_the_invoice():
    (invoice,) = good([HEADINGS, ROWS[0], ";;;Paper;3.00;4930"]).invoices
    assert [line.account for line in invoice.lines] == ["0480", "4930"]


def test_only_an_account_and_one_text_are_needed():
    assert good(["account;description", "4930;Toner"]).role is FileRole.HISTORY
    assert good(["Supplier;Account name", "A;Office"]).invoices[0].lines[0].account == "Office"
    assert good(["supplier;account", "A;"]).role is FileRole.INVOICES
    assert lines_of(good([HEADINGS, *ROWS], FileRole.INVOICES))[0].account == ""


def test_rows_without_an_account_or_amount_are_kept_and_reported():
    contents = good([HEADINGS, *ROWS, "R3;2025-03-16;C;Nails;;"])
    assert len(lines_of(contents)) == 3
    assert [str(warning) for warning in contents.warnings] == [
        "t.csv, row 4: Rows without an amount: 1, the first of them here.",
        "t.csv, row 4: Rows without an account, which stay open: 1, the first of them here.",
    ]


@pytest.mark.parametrize(
    "rows",
    [
        ["Lieferant;Soll;Haben", "A;100,00;", "B;;20,00"],
        ["Lieferant;Umsatz;S/H", "A;100,00;S", "B;20,00;h"],
        ["Lieferant;Umsatz;S/H", "A;100,00;S", "B;-20,00;H"],
        ["Lieferant;Brutto;Netto", "A;119;100", "B;-23,80;-20"],
        ["Lieferant;Brutto;Steuersatz", "A;119;0,19", "B;-21,40;0,07"],
        ["Fornitore;Imponibile;Tipo documento", "A;100;Fattura", "B;20;Nota di credito"],
    ],
)
def test_amounts_come_out_net_and_signed(rows):
    assert [line.amount for line in lines_of(good(rows))] == [100, -20]


def test_unknown_headings_are_mapped_and_remembered():
    rows = ["Export", "Wer;Wohin;Wieviel", "Muster;4930;5,00"]
    first = read(rows)
    assert str(first.problem) == (
        "t.csv: No column was recognised as supplier or description or creditor. "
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


def test_two_columns_of_one_name_need_a_choice():
    rows = ["supplier;Amount;Amount", "A;1;2"]
    assert refusal(rows).endswith('Choose with --map "amount=Amount" or --map "amount=Amount #2".')
    assert lines_of(good(rows, columns={"amount": "Amount #2"}))[0].amount == 2


def test_broken_rows_are_refused_with_their_place():
    assert refusal(["supplier,amount", "A,12,50"]).startswith("t.csv, row 2: The row has 3 cells under 2")
    assert refusal(["supplier,amount", "A,1", '"B,2', "C,3"]).startswith(
        "t.csv, row 3: A quotation mark opens"
    )
    assert refusal(b"\n\n") == "t.csv: The file is empty. Export it again."
    assert "bytes that are no text" in refusal(b"supplier,amount\nA,1\nB\0\0\0\0\0,2")


def test_stray_quotation_marks_between_tabs_are_text():
    assert lines_of(good(["description\tamount", '"3" caster\t1']))[0].description == '"3" caster'


@pytest.mark.parametrize(
    "rows", [["Name;Netto;Brutto", "A;100;119", "B;10;11,55"], ["Name;Netto;MwSt", "A;100;19", "B;10;1,55"]]
)
def test_gross_or_vat_beside_the_net_tell_a_usual_rate(rows):
    assert [line.vat_rate for line in lines_of(good(rows))] == [19, None]
