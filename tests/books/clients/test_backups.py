# ruff: noqa: F811 - the imported fixtures run these tests on both databases
import shutil
import subprocess
import sys

import pytest
from samples.databases import books, location, postgres_clients  # noqa: F401
from samples.exports import confirm_line, datev_client
from samples.ledger import add, bookings, everything, history, small_firm

from kontier import Books, Firm
from kontier.books.clients.directory import ClientDirectory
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


def test_a_backup_can_be_read_but_is_no_client_and_exports_nothing(books, tmp_path):
    datev_client(books)
    confirm_line(books)
    books.exports.write()
    confirm_line(books, number="RE-2")
    with ClientDirectory(books.location) as directory:
        name = directory.default_client + "_b"
        books.backups.save(directory.location_of(name))
        assert name in set(directory.other_books()) - set(directory.names())
        with Books(directory.location_of(name)) as backup:
            assert backup.exports.check().invoices == 1
            exports = backup.exports
            for step in exports.write, lambda: exports.download(1), lambda: exports.write_again(1, tmp_path):
                with pytest.raises(ConflictError, match="This is a backup"):
                    step()
            with pytest.raises(ConflictError, match="a backup never replaces"):
                backup.backups.save(books.location, replace=True)
            backup._store.remove()


@pytest.mark.parametrize("copy_name", ["a", "alpha - Kopie"])
def test_a_plain_copy_beside_the_original_is_no_client(folder, copy_name):
    copy = shutil.copy(folder / "alpha.kontier", folder / f"{copy_name}.kontier")
    with ClientDirectory(folder) as directory, Books(copy) as copied:
        copied.accounts.add("4980")
        assert [result.client for result in Firm(folder, workers=1).each(bool)] == ["alpha", "beta"]
        with pytest.raises(ConflictError, match="This is a copy"):
            copied.exports.write()
        (folder / "alpha.kontier").unlink()
        assert directory.names() == [copy_name, "beta"]


def test_a_killed_backup_is_not_listed(folder):
    code = (
        "import os; from kontier import Books\n"
        "Books('alpha.kontier').backups.save('killed.kontier', progress=lambda *_: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=folder).returncode == 9
    with ClientDirectory(folder) as directory:
        assert (directory.names(), directory.other_books()) == (["alpha", "beta"], [])


def test_moved_books_export_at_once_and_the_old_ones_only_read(books, tmp_path):
    with Books(tmp_path / "old.kontier") as old:
        datev_client(old)
        confirm_line(old)
        old.backups.move(books.location)
        assert everything(books) == everything(old)
        for step in old.exports.write, lambda: old.accounts.add("4980"):
            with pytest.raises(StoreError, match="These books are retired"):
                step()
    assert books.exports.write().batch.invoices == 1
    with ClientDirectory(tmp_path) as directory:
        assert "old" not in directory.names()
