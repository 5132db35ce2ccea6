import csv

import pytest
from samples.firm import as_table, steady

NEW = """invoice_id;date;supplier;description;amount
A1;2025-01-10;Telefon Muster AG;Mobilfunk Grundgebühr;40.00
B2;2025-01-10;=Böse\x1b[2J;@Patenschaft;25.00
A1;2025-01-10;Telefon Muster AG;Diesel;30.00
"""


@pytest.fixture(autouse=True)
def firm(books, tmp_path):
    books.imports.add(as_table(steady()))
    (tmp_path / "new.csv").write_text(NEW, encoding="utf-8")


def test_json_lines_follow_the_input_and_a_bad_file_stops_no_other(books, kontier, tmp_path):
    (tmp_path / "empty.csv").touch()
    done = kontier("suggest", "empty.csv", "new.csv", "--top", 2, "--format", "jsonl", status=1)
    assert [(record["invoice"], record["line"]) for record in done.records] == [
        ("A1", 1),
        ("B2", 1),
        ("A1", 2),
    ]
    best, _ = done.records[0]["suggestions"]
    assert (best["account"], best["evidence"][0]["kind"], done.records[0]["sure"]) == ("4920", "rule", True)
    assert done.stderr.startswith("empty.csv: ")
    assert books.suggestions.open_lines() == []


def test_the_table_and_csv_keep_text_as_text(kontier):
    table = kontier("suggest", "new.csv").stdout
    assert "earlier lines went to 4920" in table
    assert "like [" in table
    assert "\x1b" not in table
    done = kontier("suggest", "new.csv", "--format", "csv", "--top", 1, "--language", "de")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert (rows[1]["supplier"][:3], rows[1]["description"]) == ("'=B", "'@Patenschaft")
    assert rows[0]["reason"].endswith("früheren Positionen gingen auf 4920")


def test_explain_goes_down_to_the_postings(kontier):
    shown = kontier("explain", "new.csv", "--invoice", "A1", "--postings", 2).stdout
    assert "+ 4920  [" in shown
    assert "more (--postings 0 lists all)" in shown
    assert "Ahead of" in shown
    missing = kontier("explain", "new.csv", "--line", 3, status=1).stderr
    assert missing == "new.csv: There is no line 3 in invoice A1. `kontier suggest` lists the file's lines.\n"


def test_missing_books_are_named_and_not_created(kontier, tmp_path):
    done = kontier("precision", 95, "--books", "typo.kontier", status=1)
    assert "There are no books here" in done.stderr
    assert not (tmp_path / "typo.kontier").exists()
