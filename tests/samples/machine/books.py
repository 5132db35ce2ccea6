"""Books that are cheap to empty again, and snapshots of what they show."""

import secrets
import sqlite3
from contextlib import closing
from dataclasses import fields, is_dataclass, replace
from itertools import count

from samples.machine.model import VERSION_FLAGS, flags_of
from samples.machine.world import ACCOUNTS
from sqlalchemy import select

from kontier import Books
from kontier.domain.firm import is_url
from kontier.store.tables import all_tables
from kontier.store.tables.state import state


class ReusedBooks:
    """Gives the same new books again and again.

    Only this class goes past the public API. It keeps one store, since compiling the SQL statements for a new
    one takes longer than a whole sequence.
    """

    def __init__(self, location):
        self._first = Books(location)
        self._first.imports.create_books()
        for number in ACCOUNTS[1:]:  # the first comes and goes with the ledger's files
            self._first.accounts.add(number, f"Konto {number}")
        self._store, self._template = self._first._store, sqlite3.connect(":memory:")
        with self._store.reading() as connection:
            tables = all_tables().sorted_tables
            self._rows = {table: connection.execute(select(table)).mappings().all() for table in tables}
            if not is_url(location):
                connection.connection.driver_connection.backup(self._template)

    def close(self):
        self._first.close()
        self._template.close()

    def emptied(self):
        """The books as they were made, with none of the caches that they have had since."""
        if is_url(self._first.location):
            self._write_rows()
        else:
            with closing(self._store._database.engine.raw_connection()) as connection:
                self._template.backup(connection.driver_connection)
        with self._store.writing() as connection:  # some caches are shared by identity
            connection.execute(state.update().values(identity=secrets.token_hex(16)))
        books = Books(self._first.location)
        books._store = self._store
        return books

    def _write_rows(self):
        with self._store.writing() as connection:
            for table in reversed(self._rows):
                connection.execute(table.delete())
            for table, rows in self._rows.items():
                if rows:
                    connection.execute(table.insert(), list(map(dict, rows)))


def exact_snapshot(books, documents):
    """All that an undone import must leave as it was, ids included.

    Revisions may differ, and so may the ids of stand-ins, which are made anew whenever an entry needs one.
    """
    lines, ids = books.lines.find(limit=None).items, {document.stored.id for document in documents}
    stand_ins = {stored.line.invoice_id for stored in lines if stored.line.origin == "journal"} - ids
    return {
        "documents": [_steady_document(document, stand_ins) for document in documents],
        "lines": sorted((_steady_line(stored, stand_ins) for stored in lines), key=repr),
        "records": [books.matches.records(one.stored.id) for one in documents],
        "overlaps": books.matches.overlaps(),
        "suppliers": books.suppliers.list(limit=None).items,
        "accounts": books.accounts.list(),
        "imports": books.imports.list().items,
    }


def outline(books):
    """What the order of the files must not change: everything but ids and the spelling of suppliers."""
    documents = [
        (one.stored.invoice.number, one.stored.invoice.date, one.stored.source, one.state, _questions(one))
        for one in books.entries.list().items
    ]
    lines = (stored.line for stored in books.lines.find(limit=None).items)
    return {
        "documents": sorted(documents),
        "lines": sorted((line.description, line.amount, line.date) for line in lines),
    }


def _questions(document):
    """Its flags. Of two versions with one date, the one that came later is asked whether it corrects."""
    return sorted({"version" if code in VERSION_FLAGS else code for code in flags_of(document)})


def assert_same(before, after, cause):
    """Fail with the first value in which two snapshots differ."""
    for part in before:
        assert before[part] == after[part], (
            f"{cause} has changed the {part}: {_difference(before[part], after[part])}"
        )


def _difference(one, other):
    if is_dataclass(one) and type(one) is type(other):
        pairs = ((getattr(one, field.name), getattr(other, field.name), field.name) for field in fields(one))
    elif isinstance(one, list | tuple) and isinstance(other, list | tuple) and len(one) == len(other):
        pairs = zip(one, other, count())
    else:
        return f"{one!r} became {other!r}"
    return next(f"{name} > {_difference(first, second)}" for first, second, name in pairs if first != second)


def _steady_line(stored, stand_ins):
    ids = {"id": 0, "invoice_id": 0} if stored.line.invoice_id in stand_ins else {}
    return replace(stored, line=replace(stored.line, revision=0, **ids))


def _steady_document(document, stand_ins):
    flags = (
        replace(flag, subject="", other_id=0) if flag.other_id in stand_ins else flag
        for flag in document.entry.flags
    )
    entry = replace(document.entry, flags=tuple(sorted(flags, key=repr)))
    return replace(document, stored=replace(document.stored, lines=()), entry=entry)
