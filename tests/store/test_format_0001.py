"""Upgrading books with splits of every kind, which the last version of format 0001 wrote."""

import json
import sqlite3
from contextlib import closing

import pytest
from samples.exports import CSV, table
from samples.ledger import everything, postings
from samples.old_books import books_from_sample, copy_to_postgres

from kontier import Books
from kontier.domain.problems import ConflictError
from kontier.store.database import Store

DEPOSIT, NESTED, HALL, BUILDER, HALF_OPEN, JOINED, APPENDED, CORRECTED, ASKED = (
    6,
    7,
    8,
    11,
    12,
    13,
    15,
    17,
    20,
)


@pytest.fixture
def path(tmp_path):
    return books_from_sample("0001_splits", tmp_path / "old")


@pytest.fixture
def old_location(path, location):
    if not location.startswith("postgres"):
        return str(path)
    copy_to_postgres(path, location, "0001")
    return location


@pytest.fixture
def old(old_location):
    with Books(old_location) as opened:
        yield opened


def coding(books, line_id):
    parts = books.lines.get(line_id).coding
    return [(part.account, part.amount and str(part.amount), part.tax_key) for part in parts]


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_nested_splits_become_one_line_under_the_largest_part(old):
    stored = old.lines.get(NESTED)
    assert (str(stored.line.amount), stored.line.account, stored.line.origin) == (
        "100.00",
        "4900",
        "decision",
    )
    assert coding(old, NESTED) == [("4650", "30.00", "9"), ("4654", "20.00", "40"), ("4900", "50.00", "9")]
    assert stored.parts[0].cost_centre == "K1"


def test_a_line_with_an_open_part_is_open_and_later_lines_close_up(old):
    stored = old.lines.get(HALF_OPEN)
    assert (stored.line.account, stored.printed_key) == ("", "8")
    assert coding(old, HALF_OPEN) == [("4930", "60.00", "8"), ("", "30.00", "8")]
    assert old.lines.get(APPENDED).line.position == 2
    assert (str(old.lines.get(JOINED).line.amount), coding(old, JOINED)) == ("10.00", [])


def test_a_decided_tax_key_joins_the_coding(old):
    assert (coding(old, HALL), coding(old, BUILDER)) == ([("4980", None, "9")], [("4900", None, "19")])


@pytest.mark.parametrize("key", ["9", "401"])
def test_a_decided_tax_key_goes_out_as_it_was_typed(path, key):
    run_sql(path, f"UPDATE lines SET tax_key = '{key}' WHERE id = {HALL}")
    with Books(path) as old:
        document = old.entries.get(old.lines.get(HALL).line.invoice_id)
        for flag in document.entry.flags:
            old.entries.settle(document.stored.id, flag.code, "confirm")
        rows = table(old, old.exports.write(options=CSV).batch)
    assert [row["tax_key"] for row in rows if row["description"] == "Saal"] == [key]


def test_the_trail_keeps_every_row_and_questions_follow_their_lines(old):
    assert old.review.trail().total == 19
    assert [(row.account, str(row.amount)) for row in old.review.trail(line_id=NESTED).items[-2:]] == [
        ("4654", "70.00"),
        ("4650", "30.00"),
    ]
    assert {question.line.id for question in old.reconciliation.questions().items} == {19, ASKED}


def test_old_steps_are_undone_one_by_one(old):
    with pytest.raises(ConflictError, match="step 8"):
        old.review.undo(6)
    old.review.undo(8)
    assert coding(old, NESTED)[2] == ("4980", "50.00", "9")
    old.review.undo(7)
    assert coding(old, NESTED) == [("4650", "30.00", "9"), ("4654", "70.00", "40")]
    old.review.undo(6)
    assert (str(old.lines.get(NESTED).line.amount), coding(old, NESTED)) == ("100.00", [])
    old.review.undo(12)
    assert coding(old, BUILDER) == [("4900", None, "94")]
    old.review.undo(14)
    assert coding(old, HALF_OPEN) == []


def test_undoing_a_journal_gives_a_split_line_its_parts_back(old):
    assert [part[0] for part in coding(old, CORRECTED)] == ["4930", "4900"]
    old.imports.undo(9)
    assert coding(old, CORRECTED) == [("4930", "150.00", "8"), ("4980", "50.00", None)]
    assert old.lines.get(CORRECTED).line.origin == "decision"


def test_an_exported_deposit_gains_its_details_and_its_batch_stays(path, old_location):
    batch_files = run_sql(path, "SELECT name, content FROM batch_files")
    with Books(old_location) as old:
        invoice = old.lines.invoice(old.lines.get(DEPOSIT).line.invoice_id).invoice
        assert (invoice.details.kind, invoice.details.seller_name) == ("deposit invoice", "Gasthof Fiktiv")
        assert [(file.name, file.content) for file in old.exports.files(1)] == batch_files


def test_an_unreadable_original_does_not_stop_the_upgrade(path):
    run_sql(path, "UPDATE originals SET content = substr(content, 1, 300) WHERE file_id = 2")
    with Books(path) as old:
        assert [old.lines.invoice(key).invoice.details.type_code for key in (6, 7)] == ["", "380"]


def test_a_failed_upgrade_leaves_the_old_books(old_location, monkeypatch):
    monkeypatch.setattr("kontier.store.migrations.upgrade.add_printed_details", lambda _: 1 / 0)
    with closing(Store(old_location)) as store:
        with pytest.raises(ZeroDivisionError):
            store.exists()
        assert store.stored_format() == "0001"
    monkeypatch.undo()
    with Books(old_location) as old:
        assert len(coding(old, NESTED)) == 3


def test_restoring_an_old_backup_leaves_it_as_it_is(old_location, tmp_path):
    with Books(tmp_path / "restored") as restored, closing(Store(old_location)) as backup:
        restored.backups.restore(old_location)
        assert backup.stored_format() == "0001"
        with Books(old_location) as upgraded:
            assert restored.lines.counts() == upgraded.lines.counts()
            assert everything(restored) == everything(upgraded)


def test_a_replaced_version_of_an_entry_counts_again_once_its_successor_is_undone(path):
    row = {"account": "4910", "amount": "200.00", "role": "expense", "row": 2}
    row |= dict.fromkeys(("text", "area", "tax_key", "cost_centre", "currency"), "")
    row |= dict.fromkeys(("gross", "foreign_amount"))
    version = {"id": 3, "file_id": 7, "entry": {"number": "F", "date": "2025-05-01", "postings": [row]}}
    run_sql(path, f"INSERT INTO entry_versions VALUES (7, 1, '{json.dumps(version)}')")
    run_sql(path, "UPDATE counters SET last = 3 WHERE name = 'entries'")
    with Books(path) as books:
        assert ("F", "4910", "200.00") not in postings(books)
        books.imports.undo(9)
        assert postings(books) == [("F", "4910", "200.00")]


@pytest.mark.parametrize(
    ("role", "account", "amount", "expected"),
    [("vat", "4980", "200.00", ("4980", [])), ("expense", "4900", "20.00", ("4900", ["ledger_differs"]))],
)
def test_an_earlier_journal_is_compared_again(path, role, account, amount, expected):
    """Invoice F becomes one line of 200.00, which was decided on 4980 and rebooked to 4900."""
    for statement in (
        "DELETE FROM trail WHERE line_id IN (17, 18)",
        "DELETE FROM lines WHERE id = 18",
        "UPDATE lines SET amount = '200.00', whole_amount = NULL, account = '4900', origin = 'journal' "
        "WHERE id = 17",
        "UPDATE overwritten SET key = '17' WHERE key = '18'",
        f"UPDATE postings SET role = '{role}', account = '{account}', amount = '{amount}' WHERE id = 1",
        "UPDATE postings SET role = 'payable', account = '70001', amount = '-200.00' WHERE id = 2",
    ):
        run_sql(path, statement)
    with Books(path) as books:
        flags = [flag.code for flag in books.entries.get(11).entry.flags]
        assert (books.lines.get(CORRECTED).line.account, flags) == expected
        books.imports.undo(9)
        assert books.lines.get(CORRECTED).line.account == "4980"
