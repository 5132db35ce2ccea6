"""Suppliers, their creditor numbers and spellings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from kontier.books.importing.batch import link_journal
from kontier.books.importing.master_data import MasterData, load_directory
from kontier.books.master_data.creditor_candidates import CreditorCandidates
from kontier.books.master_data.spellings import Spellings
from kontier.books.master_data.supplier_directory import stem
from kontier.domain.invoices import Party
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.stored import Page
from kontier.domain.suppliers import AccountUse, Supplier
from kontier.store import suppliers
from kontier.store.database import Store


class Suppliers:
    """A supplier is named by its id, or by its name in any spelling that the books know."""

    def __init__(self, store: Store, spellings: Spellings) -> None:
        self._store = store
        self._spellings = spellings

    def list(self, text: str = "", offset: int = 0, limit: int | None = 100) -> Page[Supplier]:
        """Suppliers by name, or those with the text's words in a name or identifier."""
        with self._store.reading() as connection:
            return suppliers.search(connection, text, offset, limit)

    def complete(self, typed: str, limit: int = 10) -> Sequence[Party]:
        """Suppliers for what has been typed so far, those whose name starts with it first."""
        return [each.party for each in self.list(typed, limit=limit).items]

    def stored_names(self, typed: Iterable[str]) -> dict[str, str]:
        """Each name as the books know that supplier, or as it was typed if they do not."""
        return {party.name: name for party, name in self._spellings.names(map(Party, typed)).items()}

    def get(self, supplier: int | str) -> Supplier:
        """One supplier."""
        with self._store.reading() as connection:
            return _get(connection, supplier)

    def history(self, supplier: int | str) -> Sequence[AccountUse]:
        """The accounts that a supplier's lines went to, most used first."""
        with self._store.reading() as connection:
            return suppliers.account_use(connection, _get(connection, supplier).id)

    def lookalikes(self) -> Sequence[Sequence[Supplier]]:
        """Candidates for `merge`: names that differ only in legal form, or that a creditor's abridges."""
        groups = defaultdict(list)
        with self._store.reading() as connection:
            parties = suppliers.parties(connection)
            for supplier, party in parties.items():
                groups[stem(party.name)].append(supplier)
            alike = [ids for name, ids in sorted(groups.items()) if name and len(ids) > 1]
            grouped, namesakes = {each for ids in alike for each in ids}, CreditorCandidates(parties)
            alike += [
                [*creditors, supplier]
                for supplier, party in parties.items()
                if supplier not in grouped and not party.creditor and (creditors := namesakes.of(party))
            ]
            found = {
                each.id: each for each in suppliers.by_ids(connection, (i for ids in alike for i in ids))
            }
        return [[found[each] for each in ids] for ids in alike]

    def merge(self, into: int | str, others: Iterable[int | str]) -> Supplier:
        """Make others spellings of one supplier, for past and future invoices. This cannot be undone."""
        with self._store.writing() as connection:
            kept = _get(connection, into).id
            merged = dict.fromkeys(_get(connection, each).id for each in others)
            if kept in merged or not merged:
                raise InputError(
                    "Merging needs different suppliers.", "Name the one to keep, then the others."
                )
            for other in merged:
                suppliers.merge(connection, other, kept)
            link_journal(connection)
            return _get(connection, kept)

    def rename(self, supplier: int | str, name: str) -> Supplier:
        """Give a supplier another name. The old one stays as a spelling."""
        with self._store.writing() as connection:
            found = _get(connection, supplier)
            if not (name := name.strip()):
                raise InputError("A supplier needs a name.")
            if suppliers.id_of(connection, name) not in (None, found.id):
                raise ConflictError(
                    f'Another supplier is called "{name}".', "If they are the same, merge them."
                )
            suppliers.add_aliases(connection, [(found.id, Party(found.party.name), 0)])
            suppliers.change(connection, {found.id: replace(found.party, name=name)})
            return _get(connection, found.id)

    def set_creditor(self, supplier: int | str, creditor: str) -> Supplier:
        """Set a supplier's personal account in the ledger. Postings known only by that number join it."""
        with self._store.writing() as connection:
            found = _get(connection, supplier)
            suppliers.set_creditor(connection, found.id, creditor.strip())
            if MasterData(connection).name_creditors():
                link_journal(connection)
            return _get(connection, found.party.name)


def _get(connection: Connection, supplier: int | str) -> Supplier:
    key: int | None = supplier if isinstance(supplier, int) else suppliers.id_of(connection, supplier)
    if key is None:
        key = load_directory(connection).find(Party(str(supplier)))
    for found in suppliers.by_ids(connection, [key or 0]):
        if found.party.name:
            return found
    raise NotFoundError(f'There is no supplier "{supplier}".', "`kontier suppliers list` shows them.")
