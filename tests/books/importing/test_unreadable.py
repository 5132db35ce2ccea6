"""Unreadable files stay listed until someone deals with them."""

import io
import zipfile

import pytest

from kontier import Books
from kontier.domain.files import Source
from kontier.domain.imports import FileOutcome
from kontier.domain.problems import InputError, NotFoundError
from kontier.i18n.localizer import Localizer, activated

GOOD = Source("good.csv", b"invoice_id,date,supplier,description,amount\nA-1,2025-03-14,Acme,Ink,10.00\n")
BROKEN = Source("broken.xml", b'<?xml version="1.0"?><Invoice><ID>')
AMBIGUOUS = Source("odd.csv", b"invoice_id,date,supplier,description,amount\nB-1,03/04/2025,Acme,Pens,5.00\n")
SCAN = Source("scan.png", b"\x89PNG\r\n\x1a\n" + bytes(40))


def names(books, **conditions):
    return [file.name for file in books.unreadable.list(**conditions).items]


def test_a_file_is_listed_with_its_import_and_bytes_and_is_worded_for_each_reader(books):
    report = books.imports.add([BROKEN, GOOD, AMBIGUOUS])
    listed = books.unreadable.list(report.id).items
    assert [file.name for file in listed] == ["broken.xml", "odd.csv"]
    with activated(Localizer("de")):
        assert [str(file.problem) for file in listed] == [str(file.problem) for file in report.unreadable]
    assert books.unreadable.content(listed[0].id) == BROKEN
    (past,) = books.imports.list().items
    assert (past.files, past.unreadable, past.first_file) == (1, 2, "good.csv")


def test_unreadable_files_alone_create_no_books(tmp_path):
    with Books(tmp_path / "new.kontier") as books:
        assert books.imports.add(BROKEN).id == 0
    assert not list(tmp_path.iterdir())


def test_dry_runs_mistyped_paths_and_repeats_add_nothing(books, tmp_path):
    books.imports.add(GOOD)
    books.imports.add(BROKEN, dry_run=True)
    books.imports.add(tmp_path / "typo.xml")
    assert names(books) == []
    assert [books.imports.add(BROKEN).id for _ in range(2)] == [2, 0]
    assert names(books) == ["broken.xml"]


def test_a_dismissal_needs_a_reason_outlasts_a_repeat_and_can_be_taken_back(books):
    books.imports.add([GOOD, BROKEN])
    (file,) = books.unreadable.list().items
    with pytest.raises(InputError):
        books.unreadable.dismiss(file.id, " ")
    dismissed = books.unreadable.dismiss(file.id, "Sent again", user="eva")
    assert (dismissed.dismissal, dismissed.dismissed_by) == ("Sent again", "eva")
    books.imports.add(BROKEN)
    assert (names(books), names(books, dismissed=True)) == ([], ["broken.xml"])
    assert books.unreadable.restore(file.id) == file


def test_a_later_import_of_the_same_bytes_takes_it_off_the_list_until_that_is_undone(books):
    books.imports.add(GOOD)
    books.imports.add(AMBIGUOUS)
    later = books.imports.add(Source("renamed.csv", AMBIGUOUS.content), date_order="dmy")
    assert names(books, dismissed=None) == []
    assert [past.id for past in books.imports.list().items] == [later.id, 1]
    books.imports.undo(later.id)
    assert names(books) == ["odd.csv"]


def test_a_damaged_archive_goes_when_one_of_its_name_is_read(books):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(GOOD.name, GOOD.content)
    books.imports.create_books()
    books.imports.add(Source("march.zip", content.getvalue()[:40]))
    (file,) = books.unreadable.list().items
    with pytest.raises(NotFoundError, match="no copy"):
        books.unreadable.retry(file.id)
    books.imports.add(Source("march.zip", content.getvalue()))
    assert names(books) == []


def test_undoing_an_import_removes_its_own_unreadable_files_only(books):
    mixed, alone = books.imports.add([GOOD, BROKEN]), books.imports.add(AMBIGUOUS)
    assert books.imports.files(alone.id).total == 0
    books.imports.undo(mixed.id)
    assert names(books) == ["odd.csv"]
    assert books.imports.undo(alone.id).files == 1
    assert (names(books), books.imports.list().total) == ([], 0)


def test_removing_an_imports_last_stored_file_keeps_its_unreadable_ones(books):
    report = books.imports.add([GOOD, BROKEN])
    books.imports.undo(report.id, report.files[0].file_id)
    assert names(books, import_id=report.id) == ["broken.xml"]


def test_a_scan_that_is_tried_again_waits_to_be_typed_in(books):
    books.imports.add([GOOD, SCAN])
    (file,) = books.unreadable.list().items
    assert books.unreadable.retry(file.id).outcome is FileOutcome.WAITING
    assert names(books) == []
