# ruff: noqa: F811 - the imported fixtures run these tests on both databases
import pytest
from samples.databases import books, location, postgres_clients  # noqa: F401
from samples.ledger import add, bookings, everything, history, small_firm

from kontier import Books
from kontier.domain.problems import ConflictError, StoreError

TONER = history("1;2025-01-10;Büro Beispiel;Toner;50.00;4930")


def test_a_backup_holds_everything_and_comes_back_under_a_running_reader(books, tmp_path):
    ids = small_firm(books)
    books.review.decide(ids[0], user="anna")
    saved = everything(books)
    books.backups.save(tmp_path / "copy")
    with Books(tmp_path / "copy") as copy:
        assert everything(copy) == saved
    books.accounts.add("4980")
    books.review.decide(ids[3], "4980")
    with Books(books.location) as other:
        with pytest.raises(ConflictError, match="There are books here already"):
            other.backups.restore(tmp_path / "copy")
        other.backups.restore(tmp_path / "copy", replace=True)
    assert everything(books) == saved
    assert "4980" not in [
        suggestion.account for suggestion in books.review.queue().items[0].advice.suggestions
    ]
    assert books.review.decide(ids[1]).id > saved["trail"][0][1]


def test_a_backup_overwrites_nothing_unasked(books, tmp_path):
    add(books, TONER)
    (tmp_path / "letter.txt").write_text("Dear client")
    with pytest.raises(StoreError, match="does not hold Kontier books"):
        books.backups.save(tmp_path / "letter.txt", replace=True)
    with pytest.raises(ConflictError, match="There are books here already"):
        books.backups.save(books.location)
    with pytest.raises(StoreError, match="There are no books here"):
        books.backups.restore(tmp_path / "missing", replace=True)
    assert bookings(books) == [("Toner", "4930")]
