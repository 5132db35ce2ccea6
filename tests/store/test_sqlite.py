import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from samples.ledger import add, everything, history, long_history, small_firm

from kontier import Books
from kontier.domain.problems import StoreError
from kontier.store.client_registry import open_registry
from kontier.store.database import Store
from kontier.store.sqlite import SqliteFile

TONER = history("1;2025-01-10;Büro Beispiel;Toner;50.00;4930")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


@pytest.mark.parametrize("content", [TONER.content * 20, b"x", None], ids=["table", "one byte", "database"])
def test_a_file_that_is_not_our_books_is_refused_untouched(tmp_path, content):
    path = tmp_path / "other"
    if content:
        path.write_bytes(content)
    else:
        with closing(sqlite3.connect(path)) as other:
            other.execute("CREATE TABLE lines (id)")
    before = path.read_bytes(), path.stat().st_mode
    with Books(path) as books, pytest.raises(StoreError, match="other: This does not hold Kontier books"):
        books.imports.add(TONER)
    assert (path.read_bytes(), path.stat().st_mode) == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name, cause", [(".", "This is a folder"), ("no/books", "cannot be created")])
def test_unusable_paths(tmp_path, name, cause):
    with Books(tmp_path / name) as books, pytest.raises(StoreError, match=cause):
        books.imports.add(TONER)


def test_damaged_books_say_so(tmp_path):
    path = tmp_path / "books"
    with Books(path) as books:
        add(books, long_history(500))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with Books(path) as books, pytest.raises(StoreError, match=r"damaged\. Restore a backup"):
        books.lines.find()


def test_new_books_in_the_place_of_old_ones_inherit_no_cache(tmp_path):
    for _ in "old", "new":
        with closing(Store(str(tmp_path / "books"))) as store:
            store.create()
            store.cache_folder.joinpath("learned").touch(exist_ok=False)
        (tmp_path / "books").unlink()
    assert len(list(tmp_path.rglob("learned"))) == 1


@posix_only
def test_only_the_owner_can_read_anything(tmp_path):
    with Books(tmp_path / "Müller #1 100%.kontier") as books:
        books.review.decide(small_firm(books)[0])
        books.backups.save(tmp_path / "copy")
        assert books._store.cache_folder.is_dir()
        assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir()} == {0}


@posix_only
def test_a_full_disk_loses_nothing(tmp_path):
    """A limit on the size of files stands in for the disk."""
    import resource

    with Books(tmp_path / "books.kontier") as books:
        add(books, TONER)
        before = everything(books)
    (tmp_path / "long.csv").write_bytes(long_history(10_000).content)
    for name in ("books.kontier", "new.kontier"):
        done = subprocess.run(
            [sys.executable, "-B", "-m", "kontier", "import", "long.csv", "--books", name],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000)),
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, "is full, so nothing was changed" in done.stderr) == (1, True), done.stderr
    assert not list(tmp_path.glob("new*"))
    with Books(tmp_path / "books.kontier") as books:
        assert everything(books) == before


@posix_only
def test_read_only_books_can_be_read_and_not_written(tmp_path):
    """Root may write anything, so the child gives up that right after it has loaded the code."""
    with Books(tmp_path / "books") as books:
        add(books, TONER)
    code = """if True:
        import os, shutil, tempfile, kontier
        with kontier.Books("books") as books:
            books.accounts.add("1")
        folder = tempfile.mkdtemp()
        os.chmod(shutil.copy("books", folder), 0o444)
        if os.getuid() == 0:
            os.chown(folder, 65534, 65534)
            os.setuid(65534)
        with kontier.Books(folder + "/books") as books:
            print(len(books.accounts.list()), os.listdir(folder))
            try:
                books.accounts.add("2")
            except kontier.KontierError as error:
                print(error.problem.code)
        shutil.rmtree(folder)"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "2 ['books']\nstore.read_only\n", done.stderr


def test_someone_who_may_only_read_sees_what_the_owner_writes(tmp_path, monkeypatch):
    def as_reader():
        with monkeypatch.context() as patch:
            patch.setattr(SqliteFile, "_is_writable", lambda _: False)
            return len(reader.accounts.list())

    path = tmp_path / "books"
    with Books(path) as owner:
        add(owner, TONER)
    with Books(path) as reader:
        before = as_reader()
        with Books(path) as owner:
            owner.accounts.add("1")
        assert as_reader() == before + 1


def test_a_name_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("USERPROFILE", raising=False)  # Windows would make up a home beside this one
    monkeypatch.delenv("HOMEPATH", raising=False)
    with Books("~old.kontier") as books:
        add(books, TONER)
    assert open_registry("~old.kontier").clients() == ["~old"]
