import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from samples.ledger import add, history, long_history, small_firm
from sqlalchemy import event, inspect, text

from kontier import Books
from kontier.domain.problems import StoreError
from kontier.store.database import FORMAT, Store
from kontier.store.migrations.upgrade import configured, upgrade
from kontier.store.state import allocate_ids, get_setting, put_setting, version
from kontier.store.tables import all_tables
from kontier.store.tables.invoices import lines

TONER = history("1;2025-01-10;Büro Beispiel;Toner;50.00;4930")


@pytest.fixture
def store(location):
    with closing(Store(location)) as opened:
        yield opened


def test_the_migrations_make_exactly_the_tables(store):
    """If this fails, run `python -m kontier.store.migrations`."""

    def defaults():
        tables = inspect(connection).get_multi_columns()
        return {
            (table, column["name"]): column["default"]
            for table, columns in tables.items()
            for column in columns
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


def test_ids_are_allotted_without_what_older_sqlite_lacks(store):
    said = []
    with store.writing(create=True) as connection:
        event.listen(connection, "before_cursor_execute", lambda *call: said.append(call[2]))
        assert [list(allocate_ids(connection, lines, many)) for many in (1, 0, 2, 1)] == [
            [1],
            [],
            [2, 3],
            [4],
        ]
    assert said and "RETURNING" not in " ".join(said)
