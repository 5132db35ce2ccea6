from decimal import Decimal

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from samples.ledger import bookings, everything, reading
from samples.old_books import SAMPLES, books_from_sample

from kontier import Books
from kontier.domain.coding import part_amounts
from kontier.store.database import FORMAT
from kontier.store.tables import all_tables


@pytest.fixture(params=sorted({FORMAT, *(path.stem for path in SAMPLES.glob("????.sql"))}))
def old(request, tmp_path):
    with Books(books_from_sample(request.param, tmp_path / "old")) as opened:
        yield opened


def test_books_of_every_format_open_with_todays_tables(old):
    """If the tables of an unreleased format changed, run write_format_sample.py."""
    with reading(old) as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


def test_books_of_every_format_keep_their_meaning(old):
    assert [account for _, account in bookings(old)] == ["4930", "4650", "0480", "4650", "4930", ""]
    invoice = old.lines.invoice(old.lines.get(4).line.invoice_id)
    (split,) = invoice.lines
    assert (split.line.amount, split.batch) == (Decimal("100.01"), 1)
    assert part_amounts(split.line.amount, split.coding) == [Decimal("70.01"), 30]
    assert old.lines.original(invoice.file_id).name == "invoice.xml"
    assert old.review.trail().items[-1].advice.suggestions[0].evidence
    assert old.review.decide(6).lines[0].line.account == "4930"
    assert old.imports.undo(1).lines == 1


def test_books_of_every_format_move_to_either_database(old, books):
    old.backups.move(books.location)
    assert everything(books) == everything(old)
