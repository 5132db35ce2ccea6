"""Reading and changing suppliers and their aliases: the other names and identifiers that they go by."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from sqlalchemy import Connection, bindparam, func, or_, select

from kontier.domain.coding import Part, part_amounts
from kontier.domain.invoices import Party
from kontier.domain.stored import Page
from kontier.domain.suppliers import AccountUse, Supplier
from kontier.store import bulk, codings, references, state
from kontier.store.accounts import chart
from kontier.store.searching import lower_case, matching, paged
from kontier.store.tables.invoices import invoices, lines, parts
from kontier.store.tables.ledger import aliases, suppliers

PARTY_FIELDS = ("name", "vat_id", "tax_code", "iban", "creditor")


def parties(connection: Connection) -> dict[int, Party]:
    """All suppliers by id, oldest first."""
    rows = connection.execute(select(*suppliers.c["id", *PARTY_FIELDS]).order_by(suppliers.c.id))
    return {supplier: Party(*fields) for supplier, *fields in rows}


def all_aliases(connection: Connection) -> list[tuple[int, Party]]:
    """All aliases, as (supplier id, alias)."""
    rows = connection.execute(
        select(*aliases.c["supplier_id", *PARTY_FIELDS]).order_by(aliases.c.supplier_id)
    )
    return [(supplier, Party(*fields)) for supplier, *fields in rows]


def stated_aliases(connection: Connection) -> list[tuple[int, Party]]:
    """The aliases that a person or the ledger gave, and that no invoice merely printed."""
    is_stated = (aliases.c.file_id == 0) | (aliases.c.creditor != "")
    rows = connection.execute(select(*aliases.c["supplier_id", *PARTY_FIELDS]).where(is_stated))
    return [(supplier, Party(*fields)) for supplier, *fields in rows]


def next_id(connection: Connection) -> int:
    """The id that the next new supplier must have."""
    return state.next_id(connection, suppliers)


def add(connection: Connection, new: Sequence[Party], file_ids: Sequence[int]) -> range:
    """Store suppliers under the next ids."""
    ids = state.allocate_ids(connection, suppliers, len(new))
    bulk.insert(
        connection, suppliers, {**bulk.columns_of(new, *PARTY_FIELDS), "id": ids, "file_id": file_ids}
    )
    return ids


def add_aliases(connection: Connection, new: Sequence[tuple[int, Party, int]]) -> None:
    """Store aliases, given as (supplier id, alias, file id)."""
    if new:
        ids, alias_parties, file_ids = zip(*new, strict=True)
        columns = {**bulk.columns_of(alias_parties, *PARTY_FIELDS), "supplier_id": ids, "file_id": file_ids}
        bulk.insert(connection, aliases, columns)


def change(connection: Connection, changed: Mapping[int, Party]) -> None:
    """Overwrite suppliers, by id. A changed name is also changed in every column that refers to it."""
    if not changed:
        return
    names = bulk.select_where_in(connection, select(*suppliers.c["id", "name"]), suppliers.c.id, changed)
    new_names = {old: changed[key].name for key, old in names if old != changed[key].name}
    references.rename(connection, "supplier", new_names)
    rows = [
        {"which": key, **{name: getattr(party, name) for name in PARTY_FIELDS}}
        for key, party in changed.items()
    ]
    connection.execute(suppliers.update().where(suppliers.c.id == bindparam("which")), rows)


def set_creditor(connection: Connection, supplier_id: int, creditor: str) -> None:
    """Give a supplier its personal account in the ledger."""
    connection.execute(suppliers.update().where(suppliers.c.id == supplier_id).values(creditor=creditor))


def search(connection: Connection, text: str, offset: int, limit: int | None) -> Page[Supplier]:
    """Suppliers by name, spelling or identifier; those whose name starts with the text first."""
    query = select(suppliers.c.id).where(suppliers.c.name != "")
    name = lower_case(suppliers.c.name, text)
    if text.strip():
        by_alias = select(aliases.c.supplier_id).where(matching(text, *aliases.c[PARTY_FIELDS]))
        query = query.where(or_(matching(text, *suppliers.c[PARTY_FIELDS]), suppliers.c.id.in_(by_alias)))
        query = query.order_by(name.startswith(text.strip().lower(), autoescape=True).desc())
    rows, total = paged(connection, query.order_by(name, suppliers.c.id), offset, limit)
    return Page(tuple(by_ids(connection, [row.id for row in rows])), total, offset)


def id_of(connection: Connection, name: str) -> int | None:
    """The id of the supplier with exactly this name."""
    return connection.execute(select(suppliers.c.id).where(suppliers.c.name == name)).scalar()


def by_ids(connection: Connection, ids: Iterable[int]) -> list[Supplier]:
    """These suppliers in this order, without those that do not exist."""
    requested_ids = list(ids)
    spellings = defaultdict(set)
    for row in bulk.select_where_in(
        connection, select(*aliases.c["supplier_id", "name"]), aliases.c.supplier_id, requested_ids
    ):
        spellings[row.supplier_id].add(row.name)
    query = select(*suppliers.c["id", *PARTY_FIELDS], func.count(invoices.c.id), func.max(invoices.c.date))
    query = query.outerjoin_from(suppliers, invoices).group_by(suppliers.c.id)
    by_id = {
        key: Supplier(
            key, Party(*fields), tuple(sorted(spellings[key] - {"", fields[0]})), invoice_count, last_date
        )
        for key, *fields, invoice_count, last_date in bulk.select_where_in(
            connection, query, suppliers.c.id, requested_ids
        )
    }
    return [by_id[supplier_id] for supplier_id in requested_ids if supplier_id in by_id]


def account_use(connection: Connection, supplier_id: int, ledger_currency: str) -> list[AccountUse]:
    """The accounts that a supplier's lines or their parts went to, by currency, most used first."""
    query = select(*lines.c["id", "account", "amount"], *invoices.c["date", "currency"]).join_from(
        lines, invoices
    )
    rows = connection.execute(query.where(invoices.c.supplier_id == supplier_id, lines.c.account != "")).all()
    parts_by_line = codings.read(connection, parts.c.line_id, [row.id for row in rows])
    unnamed = ledger_currency if any(row.currency == ledger_currency for row in rows) else ""
    amounts: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    days_by_line: dict[tuple[str, str], dict[int, datetime.date | None]] = defaultdict(dict)
    for row in rows:
        coding = parts_by_line.get(row.id) or (Part(row.account),)
        whole = row.amount or Decimal(0)
        for part, amount in zip(
            coding, part_amounts(whole, coding) if len(coding) > 1 else [whole], strict=True
        ):
            key = part.account, row.currency or unnamed
            amounts[key] += amount
            days_by_line[key][row.id] = row.date
    names = {number: account.name for number, account in chart(connection).items()}
    uses = []
    for (account, currency), days in sorted(days_by_line.items()):
        first, last = (pick(filter(None, days.values()), default=None) for pick in (min, max))
        total = amounts[account, currency]
        uses.append(AccountUse(account, names.get(account, ""), len(days), total, first, last, currency))
    return sorted(uses, key=lambda use: -use.lines)
