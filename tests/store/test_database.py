import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from samples.ledger import add, bookings, everything, history, long_history, small_firm
from sqlalchemy import event, inspect, text

from kontier import Books
from kontier.domain.problems import ConflictError, StoreError
from kontier.store.client_registry import open_registry
from kontier.store.database import FORMAT, Store
from kontier.store.migrations.upgrade import configured, upgrade
from kontier.store.sqlite import SqliteFile
from kontier.store.state import allot, get_setting, put_setting, version
from kontier.store.tables import all_tables
from kontier.store.tables.invoices import lines

TONER = history("1;2025-01-10;Büro Beispiel;Toner;50.00;4930")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


@pytest.fixture
def store(location):
    with closing(Store(location)) as opened:
        yield opened


def test_the_migrations_make_exactly_the_tables(store):
    """If this fails, run `python -m kontier.store.migrations`."""

    def defaults():
        tables = inspect(connection).get_multi_columns()
        return {
            (table, each["name"]): each["default"] for table, columns in tables.items() for each in columns
        }

    with store.writing(create=True) as connection:
        created = defaults()
        all_tables().drop_all(connection)
        connection.execute(text("DROP TABLE alembic_version"))
        upgrade(connection)
        context = MigrationContext.configure(connection)
        assert defaults() == created
        assert compare_metadata(context, all_tables()) == []
        assert context.get_current_revision() == FORMAT
        assert ScriptDirectory.from_config(configured(connection)).get_current_head() == FORMAT
        connection.rollback()


def test_importing_a_table_loads_no_heavy_library(tmp_path):
    (tmp_path / "history.csv").write_bytes(TONER.content)
    code = """if True:
        import sys, kontier
        for _ in "created", "opened":
            assert not kontier.Books("books").imports.add("history.csv").unreadable
        print(*{"alembic", "numpy", "lxml", "pypdf", "psycopg", "sklearn"} & set(sys.modules))"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == []


def test_a_reader_keeps_its_view_while_a_writer_commits(store):
    store.create()
    with store.reading() as reader:
        before = version(reader)
        with store.writing() as writer:
            put_setting(writer, "colour", {"red": [1]})
        assert (version(reader), get_setting(reader, "colour")) == (before, None)
    with store.reading() as reader:
        assert (version(reader).revision, get_setting(reader, "colour")) == (
            before.revision + 1,
            {"red": [1]},
        )


def test_a_first_transaction_that_fails_creates_nothing(store, tmp_path):
    with pytest.raises(KeyError), store.writing(create=True):
        raise KeyError
    assert not store.exists()
    assert not list(tmp_path.glob("books*"))


def test_books_from_a_newer_version_are_refused_untouched(books, store):
    add(books, TONER)
    with store.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        before = version(connection)
    with Books(books.location) as older, pytest.raises(StoreError, match="written by a newer Kontier"):
        older.imports.add(long_history(3))
    with store.reading() as connection:
        assert version(connection) == before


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


def test_a_damaged_cache_is_rebuilt_unasked(location):
    def advice():
        with Books(location) as books:
            return books.review.queue().items, books._store.cache_folder

    with Books(location) as books:
        small_firm(books)
        add(books, long_history(5_000))
    before, folder = advice()
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    for path in files:
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert advice()[0] == before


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
                print(error.problem.cause)
        shutil.rmtree(folder)"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "2 ['books']\nThe books are read-only.\n", done.stderr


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


@pytest.mark.parametrize(
    "change",
    [
        lambda books: books.accounts.add("4930"),
        lambda books: books.accounts.close("4930"),
        lambda books: books.suppliers.rename("Papier", "Pappe"),
        lambda books: books.review.undo(),
        lambda books: books.imports.undo(1),
    ],
)
def test_a_change_to_books_that_are_not_there_says_so_and_makes_none(tmp_path, change):
    with Books(tmp_path / "mistyped") as books, pytest.raises(StoreError, match="There are no books here"):
        change(books)
    assert not list(tmp_path.iterdir())


def test_a_name_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("USERPROFILE", raising=False)  # Windows would make up a home beside this one
    monkeypatch.delenv("HOMEPATH", raising=False)
    with Books("~old.kontier") as books:
        add(books, TONER)
    assert open_registry("~old.kontier").clients() == ["~old"]


def test_ids_are_allotted_without_what_older_sqlite_lacks(store):
    said = []
    with store.writing(create=True) as connection:
        event.listen(connection, "before_cursor_execute", lambda *call: said.append(call[2]))
        assert [list(allot(connection, lines, many)) for many in (1, 0, 2, 1)] == [[1], [], [2, 3], [4]]
    assert said and "RETURNING" not in " ".join(said)


def test_clients_in_one_database_share_nothing(postgres_clients):
    with Books(postgres_clients()) as one, Books(postgres_clients()) as other:
        add(one, TONER)
        other.imports.create_books()
        assert (bookings(other), other.accounts.list(), other.suppliers.list().total) == ([], [], 0)
        assert one._store.cache_folder != other._store.cache_folder


@pytest.mark.parametrize(
    "url, cause",
    [
        ("postgresql://anna:se@cret@127.0.0.1/books", "URL cannot be read"),
        ("postgresql://anna:cret@127.0.0.1:port/books", "URL cannot be read"),
        ("postgresql:/anna:cret@127.0.0.1/books", "URL cannot be read"),
        ("mysql://anna:cret@127.0.0.1/books", "in a file or in PostgreSQL"),
        ('postgresql://anna:cret@127.0.0.1/books?client=a"b&password=cret', "client's name cannot be used"),
    ],
)
@pytest.mark.parametrize("opening", [Store, open_registry])
def test_a_bad_url_is_refused_without_its_password(url, cause, opening):
    with pytest.raises(StoreError, match=cause) as refusal:
        opening(url)
    assert "cret" not in str(refusal.value)


def test_a_refused_login_is_reported_without_its_password(postgres_clients):
    from sqlalchemy import make_url

    url = make_url(postgres_clients()).set(username="nobody_here", password="secret").render_as_string(False)
    with Books(url) as books, pytest.raises(StoreError, match=r"PostgreSQL says: .*nobody_here") as refusal:
        books.accounts.list()
    assert "secret" not in str(refusal.value)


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
        with pytest.raises(ConflictError, match="add --replace"):
            other.backups.restore(tmp_path / "copy")
        other.backups.restore(tmp_path / "copy", replace=True)
    assert everything(books) == saved
    assert "4980" not in [each.account for each in books.review.queue().items[0].advice.suggestions]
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
