"""Suppliers, their creditor numbers and spellings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from kontier.books.importing.batch import link_journal
from kontier.books.importing.master_data import MasterData
from kontier.books.master_data.creditor_candidates import CreditorCandidates, is_collective
from kontier.books.master_data.supplier_directory import is_nameless
from kontier.books.master_data.supplier_names import SupplierNames, load_directory
from kontier.books.posting.profile_inference import load_profile
from kontier.domain.invoices import Party
from kontier.domain.names import name_stem
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.stored import Page
from kontier.domain.suppliers import AccountUse, Supplier
from kontier.store import exports, suppliers
from kontier.store.database import Store

_MANY = 3  # two suppliers on one creditor may be two spellings of one


class Suppliers:
    """The suppliers. Methods take one by its id, or by its name in any spelling that the books know."""

    def __init__(self, store: Store, spellings: SupplierNames) -> None:
        self._store = store
        self._spellings = spellings

    def list(self, text: str = "", offset: int = 0, limit: int | None = 100) -> Page[Supplier]:
        """The suppliers by name. With a `text`, only those with its words in a name or identifier."""
        with self._store.reading() as connection:
            return suppliers.search(connection, text, offset, limit)

    def complete(self, typed: str, limit: int = 10) -> Sequence[Party]:
        """Suppliers that match the text typed so far. Names that start with it come first."""
        return [supplier.party for supplier in self.list(typed, limit=limit).items]

    def stored_names(self, typed: Iterable[str]) -> dict[str, str]:
        """Each name as the books know that supplier, or as it was typed if they do not."""
        return {party.name: name for party, name in self._spellings.names(map(Party, typed)).items()}

    def get(self, supplier: int | str) -> Supplier:
        """One supplier."""
        with self._store.reading() as connection:
            return _get_supplier(connection, supplier)

    def history(self, supplier: int | str) -> Sequence[AccountUse]:
        """The accounts that a supplier's lines went to, by currency, most used first."""
        with self._store.reading() as connection:
            currency = load_profile(connection).currency
            return suppliers.account_use(connection, _get_supplier(connection, supplier).id, currency)

    def lookalikes(self) -> Sequence[Sequence[Supplier]]:
        """Candidates for `merge`: names that differ only in legal form, or that a creditor's abridges."""
        ids_by_stem = defaultdict(list)
        with self._store.reading() as connection:
            parties = suppliers.parties(connection)
            for supplier, party in parties.items():
                ids_by_stem[name_stem(party.name)].append(supplier)
            alike = [ids for name, ids in sorted(ids_by_stem.items()) if name and len(ids) > 1]
            grouped, candidates = {supplier for ids in alike for supplier in ids}, CreditorCandidates(parties)
            alike += [
                [*creditors, supplier]
                for supplier, party in parties.items()
                if supplier not in grouped and not party.creditor and (creditors := candidates.of(party))
            ]
            by_id = {
                stored.id: stored
                for stored in suppliers.by_ids(connection, (supplier for ids in alike for supplier in ids))
            }
        return [[by_id[supplier] for supplier in ids] for ids in alike]

    def merge(self, into: int | str, others: Iterable[int | str]) -> Supplier:
        """Make others spellings of one supplier, for past and future invoices. This cannot be undone."""
        with self._store.writing() as connection:
            kept_id = _get_supplier(connection, into).id
            merged_ids = dict.fromkeys(_get_supplier(connection, other).id for other in others)
            if kept_id in merged_ids or not merged_ids:
                raise InputError("supplier.merge_needs_two")
            for other in merged_ids:
                suppliers.merge(connection, other, kept_id)
            link_journal(connection)
            return _get_supplier(connection, kept_id)

    def rename(self, supplier: int | str, name: str) -> Supplier:
        """Give a supplier another name. The old one stays as a spelling."""
        with self._store.writing() as connection:
            stored = _get_supplier(connection, supplier)
            if not (name := name.strip()):
                raise InputError("supplier.no_name")
            if suppliers.id_of(connection, name) not in (None, stored.id):
                raise ConflictError("supplier.name_taken", name=name)
            suppliers.add_aliases(connection, [(stored.id, Party(stored.party.name), 0)])
            suppliers.change(connection, {stored.id: replace(stored.party, name=name)})
            return _get_supplier(connection, stored.id)

    def set_creditor(self, supplier: int | str, creditor: str) -> Supplier:
        """Set a supplier's personal account in the ledger. Postings known only by that number join it."""
        with self._store.writing() as connection:
            stored = _get_supplier(connection, supplier)
            assign_creditor(connection, stored.id, creditor)
            if MasterData(connection).merge_nameless_creditors():
                link_journal(connection)
            return _get_supplier(connection, stored.party.name)


def assign_creditor(connection: Connection, supplier_id: int, creditor: str) -> None:
    """Give a supplier a creditor number that a person typed. The next DATEV export announces a new one.

    Another supplier's number is refused, unless that one has no name or the creditor plainly collects many.
    """
    if creditor := creditor.strip():
        parties = suppliers.parties(connection)
        holders = {
            holder_id: parties[holder_id]
            for holder_id, party in (*parties.items(), *suppliers.all_aliases(connection))
            if party.creditor.lstrip("0") == creditor.lstrip("0") and party.creditor
        }
        named = [party for party in holders.values() if not is_nameless(party)]
        if not holders:
            exports.note_typed_creditor(connection, creditor)
        elif supplier_id not in holders and 0 < len(named) < _MANY and not any(map(is_collective, named)):
            raise ConflictError("supplier.creditor_taken", creditor=creditor, name=named[0].name)
    suppliers.set_creditor(connection, supplier_id, creditor)


def _get_supplier(connection: Connection, supplier: int | str) -> Supplier:
    supplier_id: int | None = supplier if isinstance(supplier, int) else suppliers.id_of(connection, supplier)
    if supplier_id is None:
        supplier_id = load_directory(connection).find(Party(str(supplier)))
    for stored in suppliers.by_ids(connection, [supplier_id or 0]):
        if stored.party.name:
            return stored
    raise NotFoundError("supplier.not_found", supplier=str(supplier))
