"""Suppliers and their aliases."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from sqlalchemy import Connection, bindparam, func, or_, select

from kontier.domain.invoices import Party
from kontier.domain.stored import Page
from kontier.domain.suppliers import AccountUse, Supplier
from kontier.store import bulk, references, state
from kontier.store.accounts import chart
from kontier.store.searching import lowered, matching, paged
from kontier.store.tables.invoices import invoices, lines
from kontier.store.tables.ledger import aliases, suppliers

FIELDS = ("name", "vat_id", "tax_code", "iban", "creditor")


def parties(connection: Connection) -> dict[int, Party]:
    """All suppliers by id, oldest first."""
    rows = connection.execute(select(*suppliers.c["id", *FIELDS]).order_by(suppliers.c.id))
    return {supplier: Party(*fields) for supplier, *fields in rows}


def all_aliases(connection: Connection) -> list[tuple[int, Party]]:
    """Each other name or identifier, with its supplier."""
    rows = connection.execute(select(*aliases.c["supplier_id", *FIELDS]).order_by(aliases.c.supplier_id))
    return [(supplier, Party(*fields)) for supplier, *fields in rows]


def next_id(connection: Connection) -> int:
    """The id that the next new supplier must have."""
    return state.next_id(connection, suppliers)


def add(connection: Connection, new: Sequence[Party], file_ids: Sequence[int]) -> range:
    """Store suppliers under the next ids."""
    ids = state.allot(connection, suppliers, len(new))
    bulk.insert(connection, suppliers, {**bulk.columns_of(new, *FIELDS), "id": ids, "file_id": file_ids})
    return ids


def add_aliases(connection: Connection, new: Sequence[tuple[int, Party, int]]) -> None:
    """Store (supplier, other party, file) triples."""
    if new:
        ids, others, file_ids = zip(*new, strict=True)
        columns = {**bulk.columns_of(others, *FIELDS), "supplier_id": ids, "file_id": file_ids}
        bulk.insert(connection, aliases, columns)


def change(connection: Connection, changed: Mapping[int, Party]) -> None:
    """Overwrite suppliers. Whatever holds an old name follows to the new one."""
    if not changed:
        return
    names = bulk.among(connection, select(*suppliers.c["id", "name"]), suppliers.c.id, changed)
    references.rename(connection, "supplier", {n: changed[i].name for i, n in names if n != changed[i].name})
    rows = [
        {"which": key, **{name: getattr(party, name) for name in FIELDS}} for key, party in changed.items()
    ]
    connection.execute(suppliers.update().where(suppliers.c.id == bindparam("which")), rows)


def set_creditor(connection: Connection, supplier_id: int, creditor: str) -> None:
    """Give a supplier its personal account in the ledger."""
    connection.execute(suppliers.update().where(suppliers.c.id == supplier_id).values(creditor=creditor))


def merge(connection: Connection, other_id: int, into_id: int) -> None:
    """Make one supplier an alias of another, which takes the identifiers that it lacks."""
    query = select(*suppliers.c[FIELDS])
    other, into = (
        connection.execute(query.where(suppliers.c.id == each)).one() for each in (other_id, into_id)
    )
    references.repoint(connection, other_id, into_id)
    references.rename(connection, "supplier", {other.name: into.name})
    connection.execute(suppliers.delete().where(suppliers.c.id == other_id))
    add_aliases(connection, [(into_id, Party(*other), 0)])
    change(connection, {into_id: Party(*(own or spare for own, spare in zip(into, other, strict=True)))})


def search(connection: Connection, text: str, offset: int, limit: int | None) -> Page[Supplier]:
    """Suppliers by name, spelling or identifier; those whose name starts with the text first."""
    query = select(suppliers.c.id).where(suppliers.c.name != "")
    name = lowered(suppliers.c.name, text)
    if text.strip():
        by_alias = select(aliases.c.supplier_id).where(matching(text, *aliases.c[FIELDS]))
        query = query.where(or_(matching(text, *suppliers.c[FIELDS]), suppliers.c.id.in_(by_alias)))
        query = query.order_by(name.startswith(text.strip().lower(), autoescape=True).desc())
    rows, total = paged(connection, query.order_by(name, suppliers.c.id), offset, limit)
    return Page(tuple(by_ids(connection, [row.id for row in rows])), total, offset)


def id_of(connection: Connection, name: str) -> int | None:
    """The supplier with exactly this name."""
    return connection.execute(select(suppliers.c.id).where(suppliers.c.name == name)).scalar()


def by_ids(connection: Connection, ids: Iterable[int]) -> list[Supplier]:
    """These suppliers in this order, without those that do not exist."""
    wanted = list(ids)
    spellings = defaultdict(set)
    for row in bulk.among(
        connection, select(*aliases.c["supplier_id", "name"]), aliases.c.supplier_id, wanted
    ):
        spellings[row.supplier_id].add(row.name)
    query = select(*suppliers.c["id", *FIELDS], func.count(invoices.c.id), func.max(invoices.c.date))
    query = query.outerjoin_from(suppliers, invoices).group_by(suppliers.c.id)
    found = {
        key: Supplier(key, Party(*fields), tuple(sorted(spellings[key] - {"", fields[0]})), many, last)
        for key, *fields, many, last in bulk.among(connection, query, suppliers.c.id, wanted)
    }
    return [found[each] for each in wanted if each in found]


def account_use(connection: Connection, supplier_id: int) -> list[AccountUse]:
    """The accounts that a supplier's lines went to, most used first."""
    query = select(lines.c.account, lines.c.amount, invoices.c.date).join_from(lines, invoices)
    grouped = defaultdict(list)
    for row in connection.execute(query.where(invoices.c.supplier_id == supplier_id, lines.c.account != "")):
        grouped[row.account].append(row)
    accounts = chart(connection)
    uses = []
    for account, rows in sorted(grouped.items()):
        days = [row.date for row in rows if row.date]
        amount = Decimal(sum(row.amount or 0 for row in rows))
        first, last = min(days, default=None), max(days, default=None)
        name = accounts[account].name if account in accounts else ""
        uses.append(AccountUse(account, name, len(rows), amount, first, last))
    return sorted(uses, key=lambda use: -use.lines)
