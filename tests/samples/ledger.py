"""Small tables of a fictional firm, and functions that read back what the books stored."""

from contextlib import closing, contextmanager

from sqlalchemy import select

from kontier.domain.files import Source
from kontier.store import journal, lines
from kontier.store.database import Store
from kontier.store.knowledge import PRECISION_SETTING
from kontier.store.state import put_setting
from kontier.store.tables import all_tables
from kontier.store.tables.journal import COUNTS, entries

INVOICES = "invoice_id;date;supplier;description;amount"
HISTORY = f"{INVOICES};account"
JOURNAL = "invoice_id;date;supplier;account;amount"


def table(headings, *rows, name="table.csv"):
    return Source(name, "\n".join([headings, *rows, ""]).encode())


def history(*rows, name="history.csv"):
    return table(HISTORY, *rows, name=name)


def open_invoices(*rows, name="invoices.csv"):
    return table(INVOICES, *rows, name=name)


def totals(*rows, name="journal.csv"):
    return table(JOURNAL, *rows, name=name)


def long_history(many, start=0, name="long.csv"):
    rows = (
        f"L{n};2024-01-{n % 28 + 1:02};Firma {n % 97};Ware {n};{n}.50;{4000 + n % 9}"
        for n in range(start, start + many)
    )
    return history(*rows, name=name)


def add(books, *files, **options):
    """Import files, and return the last one's report."""
    report = books.imports.add(files, **options)
    assert not report.unreadable, report.unreadable
    return report.files[-1]


def small_firm(books):
    """Import a steady history, and return the ids of four open lines, three of one invoice."""
    rows = [
        f"{n};2024-{n % 12 + 1:02}-{n // 12 + 1:02};{supplier};{text};{20 + n}.00;{account};{key};{centre}"
        for supplier, text, account, key, centre in [
            ("Papier Beispiel GmbH", "Kopierpapier", "4930", "9", "K1"),
            ("Telefon Muster AG", "Mobilfunk", "4920", "9", "K2"),
            ("Gasthof Fiktiv", "Bewirtung", "4650", "8", "K3"),
        ]
        for n in range(120)
    ]
    add(books, table(f"{HISTORY};tax_key;cost_centre", *rows))
    add(
        books,
        open_invoices(
            "N1;2025-01-10;Papier Beispiel GmbH;Kopierpapier;40.00",
            "N1;2025-01-10;Papier Beispiel GmbH;Kopierpapier;25.00",
            "N1;2025-01-10;Papier Beispiel GmbH;Kopierpapier;100.01",
            "N2;2025-01-11;Zoohandlung Erfunden;Aquarium;900.00",
        ),
    )
    with closing(Store(books.location)) as store, store.writing() as connection:  # leaves the trail empty
        put_setting(connection, PRECISION_SETTING, 0.97)  # so short a history cannot show 98%
    return range(len(rows) + 1, len(rows) + 5)


@contextmanager
def reading(books):
    with closing(Store(books.location)) as store, store.reading() as connection:
        yield connection


def taught(books):
    """The lines that the books learn from."""
    with reading(books) as connection:
        return lines.training_lines(connection)


def bookings(books):
    """(description, account) of every line, as they arrived."""
    return [(stored.line.description, stored.line.account) for stored in books.lines.find(limit=None).items]


def postings(books):
    """(invoice number, account, amount) of every posting in the journal."""
    with reading(books) as connection:
        stored = journal.by_ids(connection, connection.scalars(select(entries.c.id).where(COUNTS)).all())
    return sorted(
        (entry.entry.number, posting.account, str(posting.amount))
        for entry in stored
        for posting in entry.entry.postings
    )


def everything(books, without=("kontier_state",)):
    """All rows of all tables, but for the custody, which differs between any two books."""
    with reading(books) as connection:
        return {
            name: sorted(
                map(tuple, (row for row in connection.execute(select(sql_table)) if row[0] != "custody")),
                key=repr,
            )
            for name, sql_table in all_tables().tables.items()
            if name not in without
        }
