import pytest
from samples import italian
from samples.tables import booked, good, refusal, xlsx

from kontier.domain.files import FileRole

FEC = (
    "JournalCode|JournalLib|EcritureNum|EcritureDate|CompteNum|CompteLib|CompAuxNum|CompAuxLib|PieceRef|"
    "PieceDate|EcritureLib|{}|EcritureLet|DateLet|ValidDate|Montantdevise|Idevise|"
)
FEC_ROWS = [
    ("AN", 1, "218300", "", "AN", "Reprise", 900),
    ("AN", 1, "401000", "FEX|Exemple SARL", "AN", "Reprise", -900),
    ("ac", 2, "606400", "", "F7", "Facture F7 papier", 100),
    ("ac", 2, "445660", "", "F7", "Facture F7 papier", 20),
    ("ac", 2, "401000", "FEX|Exemple SARL", "F7", "Facture F7 papier", -120),
    ("ac", 3, "401000", "FMO|Modèle SA", "F8", "Fact. n° F8 loyer", -50),
    ("ac", 3, "613200", "", "F8", "Fact. n° F8 loyer", 50),
    ("BQ", 4, "401000", "FEX|Exemple SARL", "F7", "Règlement", 120),
    ("BQ", 4, "512000", "", "F7", "Règlement", -120),
    ("VE", 5, "411000", "CL1|Client", "V1", "Vente", 10),
    ("VE", 5, "706000", "", "V1", "Vente", -10),
]
PRIMA_NOTA = [
    ["Data", "N. documento", "Conto", "Descrizione conto", "Causale", "Dare", "Avere"],
    ["14/03/2025", "7", "60.10", "Cancelleria", "Carta", 100, None],
    [None, None, "60.90", "IVA indetraibile", "Carta", 2, None],
    [None, None, "15.01", "IVA ns credito", "Carta", 20, None],
    [None, None, "40.0007", "Esempio S.r.l.", "Carta", None, 122],
    ["15/03/2025", "8", "60.20", "Telefono", "Marzo", 50, None],
    ["15/03/2025", "8", "40.0007", "Esempio S.r.l.", "Marzo", None, 50],
    ["30/03/2025", "7", "40.0007", "Esempio S.r.l.", "Bonifico", 122, None],
    ["30/03/2025", "7", "18.01", "Banca c/c", "Bonifico", None, 122],
    ["Totale", None, None, None, None, 294, 294],
]


def fec(sided=False, numbered=True):
    rows = [FEC.format("Montant|Sens" if sided else "Debit|Credit")]
    for journal, entry, account, third, piece, text, amount in FEC_ROWS:
        money = (
            f"{abs(amount)},00|{'DC'[amount < 0]}" if sided else f"{max(amount, 0)},00|{max(-amount, 0)},00"
        )
        entry, piece = (entry, piece) if numbered else (0, "sans")
        rows.append(
            f"{journal}|J|{entry}|20250314|{account} |C|{third or '|'}|{piece}|20250314|{text}|{money}||||||"
        )
    return "\r\n".join(rows).encode("iso-8859-15")


def test_a_journal_of_totals_keeps_every_row():
    rows = ["invoice_id,supplier,account,amount", "1,A,VAT,24.00", "2,B,x,0.00", "1,A,Rent,5", "1,A,Rent,-5"]
    assert booked(good(rows, FileRole.JOURNAL)) == [
        *(("1", "A", "VAT", "24.00"), ("1", "A", "Rent", "5.00"), ("1", "A", "Rent", "-5.00")),
        ("2", "B", "x", "0.00"),
    ]


def test_an_invoice_whose_totals_cancel_out_is_no_double_entry():
    rows = ["invoice_id,supplier,account,amount", "1,A,Rent,5", "1,A,Fuel,-5"]
    assert len(booked(good(rows, FileRole.JOURNAL))) == 2
    assert good(rows).role is FileRole.HISTORY


def test_a_journal_needs_accounts_and_amounts():
    assert "--map amount=HEADING" in refusal(["invoice_id,account", "1,2"], FileRole.JOURNAL)
    rows = ["invoice_id,date,account,amount", "1,2025-03-14,,2"]
    assert 'row 2, column "account": A blank cell is no account' in refusal(rows, FileRole.JOURNAL)


@pytest.mark.parametrize("options", [{}, {"sided": True}, {"numbered": False}])
def test_a_fec(options):
    contents = good(fec(**options))
    assert booked(contents) == [
        ("F7", "Exemple SARL", "606400", "100.00"),
        ("F8", "Modèle SA", "613200", "50.00"),
    ]
    assert [len(booked(contents, role)) for role in ("opening", "vat", "payable", "payment", "other")] == [
        2,
        1,
        2,
        2,
        2,
    ]


def test_an_italian_journal_in_excel():
    contents = good(xlsx(PRIMA_NOTA))
    assert booked(contents) == [
        ("7", "Esempio S.r.l.", "60.10", "100.00"),
        ("7", "Esempio S.r.l.", "60.90", "2.00"),
        ("8", "Esempio S.r.l.", "60.20", "50.00"),
    ]
    assert sum(len(entry.postings) for entry in contents.entries) == 8
    assert "40.0007" not in [account.number for account in contents.accounts]


def test_nameless_accounts_are_told_by_their_use():
    rows = ["date;invoice;supplier;account;debit;credit"]
    for number, (cost, net) in enumerate([("K1", 100), ("K2", 50), ("K1", -10)]):
        legs = ((cost, net), ("T", net // 5), ("P", -net - net // 5))
        rows += [
            f"2025-03-14;{number};A;{account};{max(amount, 0)};{max(-amount, 0)}" for account, amount in legs
        ]
    rows += ["2025-03-20;0;A;P;120;", "2025-03-20;0;A;B;;120"]
    assert [posting[2:] for posting in booked(good(rows))] == [
        ("K1", "100.00"),
        ("K2", "50.00"),
        ("K1", "-10.00"),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        ["Beleg;Umsatz;S/H;Konto;Gegenkonto;BU", "1;119,00;H;70001;4930;9", "1;119,00;S;70001;1200;"],
        ["Beleg;Betrag;Sollkonto;Habenkonto;BU", "1;119,00;4930;70001;9", "1;119,00;70001;1200;"],
        ["Beleg;Betrag;Konto;Gegenkonto;BU", "1;119,00;70001;4930;9"],
        ["Beleg;Netto;Konto;Gegenkonto;BU", "1;100,00;4930;70001;9"],
    ],
)
def test_rows_with_a_contra_account(rows):
    assert booked(good(rows)) == [("1", "70001", "4930", "100.00")]


def test_contra_accounts_by_name():
    rows = [
        "Invoice;Supplier;Amount;Debit account;Credit account",
        *("1;A;100;Bank charges;Accounts payable", "1;A;20;Input VAT;Accounts payable"),
        "1;A;120;Accounts payable;Bank",
    ]
    assert booked(good(rows)) == [("1", "A", "Bank charges", "100.00")]


def test_a_full_journal_with_a_broken_transaction_is_still_no_history():
    rows = [
        "Beleg;Konto;Text;Soll;Haben",
        "1;Miete;a;10;",
        "1;Kreditoren;a;;10",
        "2;Strom;b;7;",
        "2;Kreditoren;b;;6",
    ]
    assert [posting[2] for posting in booked(good(rows))] == ["Miete", "Strom"]
    assert booked(good(fec().replace(b"ac|J|2", b"AC|J|2", 1))) == booked(good(fec()))


def test_a_whole_prima_nota_teaches_purchases_only():
    contents = good(xlsx(italian.prima_nota()))
    assert {account[:2] for _, _, account, _ in booked(contents)} == {"66", "68", "84"}
    assert all(entry.date for entry in contents.entries)
    assert all(posting.text for entry in contents.entries for posting in entry.postings)
    assert not [account for account in contents.accounts if account.number.startswith("40.")]


def test_a_sale_is_told_by_its_output_vat_where_no_name_gives_it_away():
    rows = ["data;n. doc;conto;descrizione conto;dare;avere"]
    rows += ["2025-03-14;1;1;Bianchi SRL;122;", ";;2;Lavorazioni;;100", ";;3;IVA vendite;;22"]
    rows += ["2025-03-15;9;4;Verdi SPA;;61", ";;5;Utensili;50;", ";;6;IVA acquisti;11;"]
    rows += [
        "2025-03-16;8;7;Ohne GmbH;;10",
        ";;5;Utensili;10;",
        ";;6;IVA acquisti;2,2;",
        ";;8;IVA estero;;2,2",
    ]
    rows += ["2025-03-20;1;9;Banca;122;", ";;1;Bianchi SRL;;122"]
    rows += ["2025-03-31;;10;Ammortamenti;5;", ";;11;F.do amm.to impianti;;5"]
    assert booked(good(rows)) == [("9", "Verdi SPA", "5", "50.00"), ("8", "Ohne GmbH", "5", "10.00")]


@pytest.mark.parametrize(
    "headings",
    [
        "Data reg.;N. reg.;Causale;Data doc.;N. doc.;Sottoconto;Descrizione;Dare;Avere",
        "Dt. Reg.;Nr. Prot.;Caus.;Dt. Doc.;Nr. Doc.;Cod. Conto;Descr. Conto;Imp. Dare;Imp. Avere",
    ],
)
def test_a_prima_nota_under_other_programs_headings(headings):
    rows = italian.prima_nota()
    assert good(xlsx([*rows[:2], headings.split(";"), *rows[3:]])).entries == good(xlsx(rows)).entries


def test_a_supplier_is_named_where_number_and_name_share_a_cell():
    rows = [[*row[:5], f"{row[5]} - {row[6]}", *row[7:]] for row in italian.prima_nota()[3:-1]]
    result = booked(good(xlsx([[*italian.HEADINGS[:6], "Dare", "Avere"], *rows])))
    assert result[0] == ("1/A", "CARTOLERIA ESEMPIO SRL", "66.01.001 - Cancelleria", "126.00")
