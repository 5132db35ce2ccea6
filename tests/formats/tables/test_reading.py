import random

import pytest
from samples import datev
from samples.tables import good, ods, packed, read, refusal, unpacked, xlsx

from kontier.domain.files import FileRole
from kontier.formats import limits

CELLS = [["supplier", "amount", "account"], ["Muster", 1.5, "4930"]]
TEXTS = {
    "history": b"invoice_id;date;supplier;description;amount;account;vat_rate\n"
    b'R1;14.03.2025;A;"x; y";1.234,50;0480;19\nR1;14.03.2025;A;z;-5;4930;7\nSumme;;;;1.229,50;;\n',
    "chart": b"account,name,closed,successor\n1,Rent,no,\n2,Old,yes,1\n",
    "journal": b"Datum;Beleg;Konto;Kontoname;Soll;Haben\n"
    b"14.03.25;1;4930;Papier;10,00;\n14.03.25;1;70001;A;;10,00\n",
    "contra": b"Beleg;Umsatz;S/H;Konto;Gegenkonto;BU\n1;119,00;H;70001;4930;9\n1;119,00;S;70001;1200;\n",
    "bookings": datev.bookings(
        datev.row("119,00", "H", 70001, 4930, "9"), datev.row("8,30", "S", 3400, 70001, foreign="GBP;0,83;;")
    ).content,
    "creditors": datev.creditors((70001, "A")).content,
    "accounts": datev.account_names('480;"GWG";"de-DE";""').content,
}
PIECES = [
    b"",
    b";",
    b",",
    b'"',
    b"\n",
    b"\r",
    b"\0",
    b"\xff",
    b"-",
    b".",
    b"0",
    b"9" * 30,
    b"e9",
    b"\xc2\xb2",
    b" ",
]


def mutated(content, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(content) + 1)
        piece = chance.choice([*PIECES, content[chance.randrange(len(content) + 1) :][:12]])
        content = content[:at] + piece + content[at + chance.choice([0, 1, 1, 5]) :]
    return content


def is_data_or_a_named_problem(contents):
    return bool(contents.role) != bool(contents.problem and contents.problem.cause and contents.problem.file)


@pytest.mark.parametrize("kind", TEXTS)
def test_mutated_text_gives_data_or_a_named_problem(kind):
    good(TEXTS[kind])
    chance = random.Random(kind)
    for _ in range(300):
        content = mutated(TEXTS[kind], chance)
        assert is_data_or_a_named_problem(read(content, chance.choice([None, None, *FileRole]))), content


@pytest.mark.parametrize(("workbook", "part"), [(xlsx, "xl/worksheets/sheet1.xml"), (ods, "content.xml")])
def test_mutated_workbooks_give_data_or_a_named_problem(workbook, part):
    chance, whole = random.Random(part), workbook(CELLS)
    parts = unpacked(whole)
    for _ in range(100):
        assert is_data_or_a_named_problem(read(mutated(whole, chance)))
        assert is_data_or_a_named_problem(read(packed(parts | {part: mutated(parts[part], chance)})))


@pytest.mark.parametrize("length", [limits.CELL_CHARACTERS + 1, 200_000])
def test_an_overlong_cell_is_refused(length):
    problem = refusal(["description,amount", f"{'x' * length},1"])
    assert problem.startswith("t.csv, row 2")
    assert "A cell holds more than 32,767 characters." in problem


def test_too_many_columns_are_refused():
    assert "and column 1,002." in refusal(["supplier,amount" + "," * 1000, "A,1"])


def test_a_file_that_is_no_workbook():
    for content in (b"\xd0\xcf\x11\xe0" + bytes(600), packed({"word/document.xml": "<a/>"})):
        assert refusal(content).startswith("t.csv: The file is damaged, or is not a spreadsheet.")
