import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from samples.ledger import bookings, everything, reading

from kontier import Books
from kontier.store.database import FORMAT
from kontier.store.tables import all_tables

SAMPLES = Path(__file__).with_name("formats")


@pytest.fixture(params=sorted({FORMAT, *(path.stem for path in SAMPLES.glob("*.sql"))}))
def old(request, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old")) as connection:
        connection.executescript((SAMPLES / f"{request.param}.sql").read_text("utf-8"))
    with Books(tmp_path / "old") as opened:
        yield opened


def test_books_of_every_format_open_with_todays_tables(old):
    """If the tables of an unreleased format changed, run write_format_sample.py."""
    with reading(old) as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


def test_books_of_every_format_keep_their_meaning(old):
    assert [account for _, account in bookings(old)] == ["4930", "4650", "0480", "4650", "4930", "4930", ""]
    invoice = old.lines.invoice(old.lines.get(4).line.invoice_id)
    assert [(stored.line.amount, stored.batch) for stored in invoice.lines] == [
        (Decimal("70.01"), 1),
        (30, 1),
    ]
    assert old.lines.original(invoice.file_id).name == "invoice.xml"
    assert old.review.trail().items[-1].advice.suggestions[0].evidence
    assert old.review.decide(6).lines[0].line.account == "4930"
    assert old.imports.undo(1).lines == 1


def test_books_of_every_format_move_to_either_database(old, books):
    old.backups.save(books.location)
    assert everything(books) == everything(old)
