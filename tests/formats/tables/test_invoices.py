import pytest
from samples.tables import good, lines_of

from kontier.domain.files import FileRole

HEADINGS = "invoice_id;date;supplier;description;amount;account"
ROWS = ["R1;2025-03-14;Müller Büro;Toner;10.50;0480", "R2;2025-03-15;Total Tankstelle;Diesel;20.00;4530"]


def test_rows_of_an_invoice_need_not_be_adjacent():
    contents = good(
        [
            "invoice_id;date;supplier;description",
            *(
                "1;2025-01-14;A;a",
                "1;2025-01-14;B;b",
                "2;2025-01-14;A;",
                "1;2026-01-14;A;c",
                "1;2025-01-14;a;d",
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


@pytest.mark.parametrize(
    "rows", [["Name;Netto;Brutto", "A;100;119", "B;10;11,55"], ["Name;Netto;MwSt", "A;100;19", "B;10;1,55"]]
)
def test_gross_or_vat_beside_the_net_tell_a_usual_rate(rows):
    assert [line.vat_rate for line in lines_of(good(rows))] == [19, None]


@pytest.mark.parametrize(
    ("columns", "rows", "net", "gross"),
    [
        ("Netto;MwSt;Brutto", ["150.00;16.50;166.50"], "150.00", "166.50"),
        ("Netto;MwSt", ["100.00;19.00", "100.00;19.00", "-10.00;1.90"], "190.00", "226.10"),
        ("Netto;Brutto", ["100.00;119.00", "100.00;119.00"], "200.00", "238.00"),
        ("Netto;Brutto", ["100.00;172.50", "50.00;172.50"], "150.00", "172.50"),
        ("Netto;Brutto", ["100.00;172.50", "50.00;"], "150.00", "172.50"),
        ("Netto;MwSt", ["100.00;28.50", "50.00;28.50"], "150.00", "178.50"),
        ("Netto;MwSt;Belegart", ["100.00;19.00;Storno"], "-100.00", "-119.00"),
        ("Brutto;MwSt", ["119.00;19.00"], "100.00", "119.00"),
        ("Brutto;Steuersatz", ["10.05;19"], "8.45", "10.05"),
        ("Netto;MwSt;Brutto", ["100.00;;"], "100.00", "None"),
        ("Netto;Brutto;account", ["100.00;119.00;4930"], "100.00", "None"),
    ],
)
def test_gross_and_vat_give_an_open_invoice_its_total(columns, rows, net, gross):
    (invoice,) = good([f"invoice_id;supplier;{columns}", *(f"1;Hotel;{row}" for row in rows)]).invoices
    assert (str(invoice.net), str(invoice.gross)) == (net, gross)


@pytest.mark.parametrize(
    ("kind", "net", "names"),
    [
        ("invoice", 5, "Rechnung,Fattura,Credit card,Teilrechnung,Abonnement,500,TD24"),
        ("invoice", -5, "Storno,Stornorechnung,Storno Schlussrechnung,NC,TD04 - Nota,Avoir,Anulación,381"),
        ("pro forma", 5, "Proforma-Rechnung,Pro forma,Avviso di parcella,325"),
        ("deposit invoice", 5, "1. Abschlagsrechnung,Down payment,Acconto,Anticipo,Facture d'acompte,TD02"),
        (
            "final invoice",
            5,
            "Schlussrechnung,Final invoice,Fattura a saldo con storno acconto,Factura final",
        ),
        ("corrected invoice", 5, "Korrekturrechnung,Facture rectificative,Factura rectificativa,384"),
        ("VAT complement", 5, "TD17"),
    ],
)
def test_the_document_type_gives_kind_and_sign(kind, net, names):
    rows = (f"{name};Händler;5.00;{name}" for name in names.split(","))
    invoices = good(["invoice_id;supplier;amount;Belegart", *rows]).invoices
    read = {invoice.number: (invoice.details.kind.value, invoice.net) for invoice in invoices}
    assert read == dict.fromkeys(names.split(","), (kind, net))
