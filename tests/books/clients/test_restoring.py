# ruff: noqa: F811 - the imported fixtures run these tests on both databases
"""What went out after a backup was made does not go out again."""

import shutil

import pytest
from samples.databases import books, location, postgres_clients  # noqa: F401
from samples.exports import NEWCOMER, THIRD_VAT_ID, confirm, confirm_line, datev_client, held, invoice
from samples.ledger import add, table
from samples.old_books import books_from_sample

from kontier import Books, KontierError
from kontier.books.clients.directory import ClientDirectory
from kontier.domain.document_list import DocumentFilter


def refusal(step, *arguments, **options):
    with pytest.raises(KontierError) as caught:
        step(*arguments, **options)
    return caught.value.problem.code


@pytest.fixture
def backup(books, tmp_path):
    """A backup with RE-1 ready. Batch 1 then takes that and RE-2, which comes from a new supplier."""
    datev_client(books)
    confirm_line(books)
    books.backups.save(path := tmp_path / "december.kontier")
    confirm_line(books, number="RE-2", **NEWCOMER)
    books.exports.write(tmp_path / "export")
    return path


def test_the_replaced_books_tell_what_went_out(books, backup):
    sent = books.exports.files(1)
    books.backups.restore(backup, replace=True)
    assert [batch.id for batch in books.backups.later_batches()] == [1]
    assert (books.backups.question(), books.exports.files(1)) == (None, sent)
    assert books.lines.counts()["exported"] == 1
    confirm_line(books, number="RE-3", supplier="Dritte KG", vat_id=THIRD_VAT_ID)
    confirm_line(books, number="RE-2", **NEWCOMER)
    export = books.exports.write()
    assert (export.batch.id, export.batch.invoices) == (2, 1)
    assert [warning.code for warning in export.check.warnings] == ["export.recognised_after_restore"]
    creditors = [books.suppliers.get(name).party.creditor for name in ("Neu GmbH", "Dritte KG")]
    assert creditors == ["70011", "70012"]
    assert books.exports.withdraw(1).invoices == books.exports.write().batch.invoices == 2


def test_a_second_restore_forgets_nothing(books, backup, tmp_path):
    shutil.rmtree(tmp_path / "export")
    for _ in range(2):
        books.backups.restore(backup, replace=True)
    confirm_line(books, number="RE-2", **NEWCOMER)
    assert books.exports.write().batch is None
    assert books.lines.counts()["exported"] == 2


@pytest.mark.parametrize(
    "change",
    [
        {"choice": "4940"},
        {"amount": "110.00"},
        {"date": "2025-03-16"},
        {"amount": "110.00", "date": "2025-03-18"},
    ],
)
def test_an_invoice_that_comes_back_otherwise_is_held(books, backup, change):
    books.backups.restore(backup, replace=True)
    confirm_line(books, number="RE-2", **NEWCOMER, **change)
    assert "which went out in batch 1 before the books were restored" in held(books)
    assert books.entries.totals().flags == {"sent_before_restore": 1}
    books.exports.withdraw(1)
    assert books.exports.write().batch.invoices == 2


def test_a_list_row_of_a_later_day_is_held_until_a_person_calls_it_another_invoice(books, backup):
    books.backups.restore(backup, replace=True)
    add(books, table("number;date;supplier;text;net;vat_rate", "re 2;2025-03-17;Neu GmbH;Toner;100;19"))
    (line,) = books.suggestions.open_lines()
    books.accounts.add("4945")
    books.review.decide(line.id, "4945")
    (document,) = books.entries.list(DocumentFilter(state="held")).items
    assert books.exports.write().batch is None
    assert books.entries.settle(document.stored.id, "sent_before_restore").state == "ready"
    assert books.exports.write().batch.invoices == 1


def test_a_batch_that_was_withdrawn_since_stays_so(books, backup):
    books.backups.save(backup, replace=True)
    books.exports.withdraw(1)
    books.backups.restore(backup, replace=True)
    assert (books.exports.write().batch.id, books.lines.counts()["exported"]) == (2, 2)


def test_without_the_books_the_export_folder_tells_and_a_person_confirms(books, backup, tmp_path):
    books._store.remove()
    with Books(books.location) as restored:
        restored.backups.restore(backup)
        assert restored.backups.question().last_batch == 1
        confirm(restored, invoice(number="RE-3"), "4930")
        assert refusal(restored.exports.write) == restored.exports.check().refusal.code
        restored.backups.resume(1)
        batch = restored.exports.write(tmp_path / "export").batch
        assert (batch.id, batch.invoices) == (2, 1)
        assert len({path.parent for path in tmp_path.glob("export/**/batch-000?")}) == 1


def test_where_nothing_tells_no_batch_goes_out_unasked(books, backup, tmp_path):
    books._store.remove()
    shutil.rmtree(tmp_path / "export")
    with Books(books.location) as restored:
        restored.backups.restore(backup)
        assert refusal(restored.exports.write) == "backup.restore_unanswered"
        assert refusal(restored.backups.resume, 1) == "backup.unknown_batches"
        restored.backups.resume(1, checked=True)
        assert restored.exports.write().batch.id == 2


def test_books_restored_beside_their_original_export_only_in_its_place(books, backup, tmp_path):
    with ClientDirectory(books.location) as directory:
        beside = directory.location_of(directory.default_client + "_r")
    with Books(beside) as restored:
        restored.backups.restore(backup)
        confirm_line(books, number="RE-3")
        assert books.exports.write().batch.id == 2
        assert refusal(restored.backups.resume, 2) == "backup.original_in_use"
        restored.backups.resume(2, take_over=True)
        assert refusal(books.exports.write) == "backup.retired"
        confirm_line(restored, number="RE-3")
        assert restored.exports.write().batch is None
        restored._store.remove()


def test_an_older_file_put_in_the_books_place_is_noticed(tmp_path):
    path = tmp_path / "books.kontier"
    with Books(path) as own:
        datev_client(own)
        confirm_line(own)
    shutil.copy(path, tmp_path / "old")
    with Books(path) as own:
        own.exports.write(tmp_path / "export")
    shutil.copy(tmp_path / "old", path)
    with Books(path) as own:
        assert refusal(own.exports.write, tmp_path / "export") == "backup.restore_unanswered"
        own.backups.resume(1)
        assert own.exports.write(tmp_path / "export").batch is None


def test_a_file_restored_from_a_database_asks_about_the_books_there(postgres_clients, tmp_path):
    with Books(postgres_clients()) as original, Books(tmp_path / "books.kontier") as restored:
        datev_client(original)
        restored.backups.restore(original.location)
        assert refusal(restored.backups.resume, 0) == "backup.original_out_of_sight"
        restored.backups.resume(0, take_over=True)
        assert restored.backups.question() is None


def test_an_older_kontiers_backup_stays_as_it_is(books, tmp_path):
    old = tmp_path / "old"
    books_from_sample("0001", old)
    before = old.read_bytes()
    books.backups.restore(old)
    books.backups.resume(1, take_over=True)
    assert (books.backups.question(), old.read_bytes()) == (None, before)
