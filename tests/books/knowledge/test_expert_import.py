import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from samples.knowledge import CHART
from samples.ledger import add, table

from kontier import Books
from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import InputError

RULES = [
    ExpertRule("0480", ("GWG", "Stuhl, blau"), max_amount=Decimal("800.00"), note='=HYPERLINK("x")'),
    ExpertRule("4930", ("0815",), "+Plus; Söhne", "007", Decimal("-1.234"), note="Zwei\nZeilen, „€“"),
    ExpertRule(
        "4930", ("-40 Grad",), valid_from=datetime.date(2024, 2, 1), valid_to=datetime.date(2024, 3, 2)
    ),
]


@pytest.fixture(autouse=True)
def chart(books):
    add(books, table(CHART, "0480;GWG;", "4930;Bürobedarf;"))


def stored(books):
    return [replace(listed.rule, id=0, author="", created=None) for listed in books.expert.list()]


@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_rules_survive_a_round_trip(books, tmp_path, form):
    books.backups.save(tmp_path / "other")
    for rule in RULES:
        books.expert.add(rule)
    file = tmp_path / f"rules.{form.upper()}"
    books.expert.export(file)
    with Books(tmp_path / "other") as other:
        assert len(other.expert.import_table(file, user="ada").added) == 3
        assert stored(other) == stored(books)
    again = books.expert.import_table(file)
    assert (again.added, again.changed, again.unchanged) == ((), 0, 3)
    assert b",=HYPERLINK" not in file.read_bytes() and b',"=HYPERLINK' not in file.read_bytes()


@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_an_empty_export_can_be_imported(books, form):
    assert books.expert.import_table(books.expert.export_table(form)).added == ()


def test_a_table_as_a_german_excel_saves_it(books):
    text = table(
        "Regeln 2024", "Konto;Stichwörter;Betrag bis;Gültig ab", "", '480;"GWG; Stuhl";1.000,50 €;01.02.2024'
    )
    books.expert.import_table(replace(text, content=text.content.decode().encode("cp1252")))
    wanted = ExpertRule(
        "0480", ("GWG", "Stuhl"), max_amount=Decimal("1000.50"), valid_from=datetime.date(2024, 2, 1)
    )
    assert stored(books) == [wanted]


def test_an_edited_table_changes_rules_and_removes_them_only_if_asked(books):
    books.expert.import_table(table("account;topics", "4930;aa", "4930;bb"))
    edited = table("account;topics", "0480;AA", "4930;cc")
    done = books.expert.import_table(edited)
    assert (len(done.added), done.changed, done.removed) == (1, 1, 0)
    assert books.expert.import_table(edited, replace=True).removed == 1
    assert stored(books) == [ExpertRule("0480", ("AA",)), ExpertRule("4930", ("cc",))]


def test_a_rule_on_a_closed_account_comes_in_inactive(books):
    books.accounts.close("4930")
    (warning,) = books.expert.import_table(table("account;topics", "4930;aa")).warnings
    assert str(warning) == "table.csv, row 2: Account 4930 is closed, so the rule is inactive."


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("4999;bb;;", 'table.csv, row 3: There is no account "4999".'),
        ("4930;;;", "table.csv, row 3: The rule has no condition"),
        (";bb;;", "table.csv, row 3: The rule has no account."),
        ("0480;aa;;", "table.csv, row 3: The same conditions lead to 4930 in row 2."),
        ("4930;bb;viel;", 'table.csv, row 3, column "max_amount": "viel" is not an amount.'),
        ("4930;bb;;500", 'table.csv: The column "over" is not understood, and may hold a condition.'),
    ],
)
def test_one_bad_row_stops_the_whole_table(books, row, message):
    with pytest.raises(InputError) as refusal:
        books.expert.import_table(table("account;topics;max_amount;over", "4930;aa;;", row))
    assert str(refusal.value).startswith(message)
    assert stored(books) == []


def test_files_that_cannot_be_used(books, tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: There is no such file"):
        books.expert.import_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="Choose xlsx or csv"):
        books.expert.export(tmp_path / "rules.pdf")
