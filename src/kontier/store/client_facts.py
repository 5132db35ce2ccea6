"""What the books hold about the client itself. Every query reads a bounded number of rows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, func, select

from kontier.domain.files import FileRole
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Party
from kontier.domain.stored import InvoiceSource
from kontier.store.invoices import PARTY_COLUMNS
from kontier.store.state import LEDGER_SETTING
from kontier.store.tables.documents import documents
from kontier.store.tables.imports import files, imports
from kontier.store.tables.invoices import invoices
from kontier.store.tables.journal import entries
from kontier.store.tables.ledger import accounts, suppliers
from kontier.store.tables.state import counters, settings, state

PROFILE_SETTING = "profile"
DATEV_FORMAT = "DATEV"
"""What the names of DATEV's file formats start with."""

_FEC_NAME = re.compile(r"(?<![0-9])([0-9]{9})FEC[0-9]{8}", re.IGNORECASE)
_LATEST_INVOICES = 1000
_EXCLUDED = select(documents.c.invoice_id).where(documents.c.exclusion != "")
_STAMP = select(
    state.c.identity,
    state.c.epoch,
    # A discarded transaction gives its ids back, so only the time tells its import from the next.
    select(imports.c.at).order_by(imports.c.id.desc()).limit(1).scalar_subquery(),
    select(func.sum(counters.c.last))
    .where(counters.c.name.in_([table.name for table in (files, invoices, entries)]))
    .scalar_subquery(),
    select(func.max(entries.c.invoice_id)).scalar_subquery(),
    _EXCLUDED.with_only_columns(func.sum(documents.c.invoice_id)).scalar_subquery(),
    select(func.aggregate_strings(accounts.c.number + accounts.c.kind, ","))
    .where(accounts.c.kind != "")
    .scalar_subquery(),
    *(
        select(settings.c.value).where(settings.c.key == key).scalar_subquery()
        for key in (LEDGER_SETTING, PROFILE_SETTING)
    ),
)


class Addressing(NamedTuple):
    """Who sent an invoice, and to whom."""

    seller: Party
    recipient: Party


def stamp(connection: Connection) -> tuple[object, ...]:
    """A value that changes with an import, an undo, an exclusion, a setting or an account's kind.

    A decision leaves it alone. It starts with the books' identity.
    """
    return tuple(connection.execute(_STAMP).one())


def addressings(connection: Connection) -> Iterator[Addressing]:
    """The parties of the latest invoices that name a recipient, without pro formas and excluded ones."""
    query = (
        select(invoices.c.recipient, *PARTY_COLUMNS)
        .join_from(invoices, suppliers)
        .where(invoices.c.recipient != "", invoices.c.link != DocumentKind.PRO_FORMA.value)
        .where(invoices.c.id.not_in(_EXCLUDED))
        .order_by(invoices.c.id.desc())
        .limit(_LATEST_INVOICES)
    )
    for source in (InvoiceSource.DOCUMENT, InvoiceSource.MANUAL):
        for recipient, *seller in connection.execute(query.where(invoices.c.source == source.value)).all():
            yield Addressing(Party(*seller), msgspec.json.decode(recipient, type=Party))


def creditors(connection: Connection) -> list[Party]:
    """The suppliers that have a creditor number."""
    return [
        Party(*row) for row in connection.execute(select(*PARTY_COLUMNS).where(suppliers.c.creditor != ""))
    ]


def invoice_currencies(connection: Connection) -> set[str]:
    """The currencies that the latest invoices and history rows name."""
    query = select(invoices.c.currency).order_by(invoices.c.id.desc()).limit(_LATEST_INVOICES)
    return {
        currency
        for source in InvoiceSource
        for currency in connection.scalars(query.where(invoices.c.source == source.value)).all()
        if currency
    }


def account_names(connection: Connection) -> dict[str, str]:
    """The accounts' names by number."""
    return dict(connection.execute(select(accounts.c.number, accounts.c.name)).all())


def has_datev_file(connection: Connection, first_id: int) -> bool:
    """Whether a file with this id or a later one is in DATEV's own format."""
    query = select(files.c.id).where(files.c.id >= first_id, files.c.format.startswith(DATEV_FORMAT))
    return connection.scalar(query.limit(1)) is not None


def fec_sirens(connection: Connection) -> set[str]:
    """The company numbers in the names of the journals that are French FEC files."""
    query = select(files.c.name).where(files.c.role == FileRole.JOURNAL.value)
    return set(map(siren_in, connection.scalars(query))) - {""}


def siren_in(file_name: str) -> str:
    """The company's number, with which the law makes a FEC's name begin; "" for any other name."""
    return match[1] if (match := _FEC_NAME.search(file_name)) else ""
