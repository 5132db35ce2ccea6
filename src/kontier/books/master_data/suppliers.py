"""Suppliers, their creditor numbers and spellings."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from kontier.books.changes import Change, undo_rows
from kontier.books.master_data.creditor_candidates import CreditorCandidates, is_collective
from kontier.books.master_data.joining import nameless_pairs
from kontier.books.master_data.merging import decoded, merge_event, merges_in_effect, take_back
from kontier.books.master_data.supplier_directory import is_nameless
from kontier.books.master_data.supplier_names import SupplierNames, load_directory
from kontier.books.matching.doubts import review_matches
from kontier.books.matching.regrouping import regroup_suppliers
from kontier.books.posting.profile_inference import load_profile
from kontier.books.reviewing.events import undo_events
from kontier.domain.invoices import Party
from kontier.domain.names import comparable_text, name_stem
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.review import Action, Event, Step
from kontier.domain.stored import Page
from kontier.domain.suppliers import AccountUse, Supplier, SupplierMerge
from kontier.i18n.messages import Message
from kontier.store import events, exports, references, suppliers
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

    def preview_merge(self, into: int | str, others: Iterable[int | str]) -> Sequence[Message]:
        """What `merge` would do with each supplier, and what else it would affect. Stores nothing."""
        with self._store.writing() as connection:
            merged = _merge(connection, _get_supplier(connection, into), others, previewing=True)
            connection.rollback()
        return [event.message for event in merged]

    def merge(self, into: int | str, others: Iterable[int | str], *, user: str = "") -> Supplier:
        """Make others spellings of one supplier, for past and future invoices, as one step on the trail."""
        with self._store.writing() as connection:
            kept = _get_supplier(connection, into)
            events.record(connection, _merge(connection, kept, others), user)
            _match_again(connection, [kept.id])
            return _get_supplier(connection, kept.id)

    def merges(self, supplier: int | str) -> Sequence[SupplierMerge]:
        """The merges into a supplier that can be undone, the latest first."""
        with self._store.reading() as connection:
            return _merges_into(connection, _get_supplier(connection, supplier).id)

    def unmerge(self, supplier: int | str, *, user: str = "") -> Step:
        """Undo the merge of the supplier that had this name or id, or else the latest merge into it.

        Later e-invoices go back by the seller that they print. Rows of later tables stay where they are.
        """
        with self._store.writing() as connection:
            chosen = [merge for merge in _merges_into(connection, None) if _is_called(merge, supplier)]
            chosen = chosen or _merges_into(connection, _get_supplier(connection, supplier).id)
            if not chosen:
                raise NotFoundError("supplier.not_merged", supplier=str(supplier))
            return undo_events(connection, events.in_effect(connection, step=chosen[0].step), user)

    def rename(self, supplier: int | str, name: str, *, user: str = "") -> Supplier:
        """Give a supplier another name. The old one stays as a spelling."""
        with self._store.writing() as connection:
            stored, change = _get_supplier(connection, supplier), Change(connection, Action.SUPPLIER)
            if not (name := name.strip()):
                raise InputError("supplier.no_name")
            _require_free_name(connection, stored.id, name)
            if name != (old := stored.party.name):
                suppliers.add_aliases(connection, [(stored.id, Party(old), 0)])
                suppliers.change(connection, {stored.id: replace(stored.party, name=name)})
            change.record(Message("supplier.renamed", old=old, new=name), user)
            return _get_supplier(connection, stored.id)

    def set_creditor(self, supplier: int | str, creditor: str, *, user: str = "") -> Supplier:
        """Set a supplier's personal account in the ledger. Postings known only by that number join it."""
        with self._store.writing() as connection:
            stored, change = _get_supplier(connection, supplier), Change(connection, Action.SUPPLIER)
            assign_creditor(connection, stored.id, creditor)
            name, old, new = stored.party.name, stored.party.creditor or "–", creditor.strip() or "–"
            step = change.event(Message("supplier.creditor_set", name=name, old=old, new=new))
            for nameless, named in nameless_pairs(suppliers.parties(connection)):
                if named == stored.id:
                    what = Message("supplier.joined_by_number", name=name, creditor=new)
                    step.append(merge_event(connection, nameless, named, what))
                    _match_again(connection, [named])
            events.record(connection, step, user)
            return _get_supplier(connection, name)


def assign_creditor(connection: Connection, supplier_id: int, creditor: str) -> None:
    """Give a supplier a creditor number that a person typed. The next DATEV export announces a new one.

    Another supplier's number is refused, unless that one has no name or the creditor plainly collects many.
    """
    if creditor := creditor.strip():
        holders = _holders(connection, creditor)
        if not holders:
            exports.note_typed_creditor(connection, creditor)
        elif supplier_id not in holders:
            _require_shareable(creditor, holders.values())
    suppliers.set_creditor(connection, supplier_id, creditor)


def undo_merge(connection: Connection, data: str) -> None:
    """Take back a merge on the trail."""
    undo = decoded(data)
    take_back(connection, undo)
    _match_again(connection, undo.supplier_ids)


def undo_change(connection: Connection, data: str) -> None:
    """Take back a supplier's new name or creditor."""
    for row in undo_rows(connection, data).rows:
        if row.before and row.after:
            if "name" in row.before:
                _require_free_name(connection, row.key[0], row.before["name"])
                references.rename(connection, "supplier", {row.after["name"]: row.before["name"]})
            if creditor := row.before.get("creditor"):
                others = (party for key, party in _holders(connection, creditor).items() if key != row.key[0])
                _require_shareable(creditor, others)


def _match_again(connection: Connection, supplier_ids: Collection[int]) -> None:
    """Bring the matches of these suppliers' documents up to date."""
    regroup_suppliers(connection, supplier_ids)
    review_matches(connection)


def _merge(
    connection: Connection, kept: Supplier, others: Iterable[int | str], *, previewing: bool = False
) -> list[Event]:
    merged = {other.id: other for other in (_get_supplier(connection, given) for given in others)}
    if kept.id in merged or not merged:
        raise InputError("supplier.merge_needs_two")
    done = []
    for other in merged.values():
        what = Message(
            "supplier.to_be_merged" if previewing else "supplier.merged",
            other=other.party.name,
            kept=kept.party.name,
            count=other.invoices,
        )
        done.append(merge_event(connection, other.id, kept.id, what))
    return done


def _merges_into(connection: Connection, kept_id: int | None) -> list[SupplierMerge]:
    return [
        SupplierMerge(recorded.step, undo.merge.other_id, undo.merge.other, bool(undo.file_id))
        for recorded, undo in merges_in_effect(connection)
        if undo.merge and kept_id in (None, undo.merge.kept_id)
    ]


def _is_called(merge: SupplierMerge, supplier: int | str) -> bool:
    if isinstance(supplier, int):
        return merge.supplier_id == supplier
    return comparable_text(merge.party.name) == comparable_text(supplier)


def _require_free_name(connection: Connection, supplier_id: int, name: str) -> None:
    if any(key != supplier_id and party.name == name for key, party in suppliers.parties(connection).items()):
        raise ConflictError("supplier.name_taken", name=name)


def _holders(connection: Connection, creditor: str) -> dict[int, Party]:
    parties = suppliers.parties(connection)
    return {
        holder_id: parties[holder_id]
        for holder_id, party in (*parties.items(), *suppliers.all_aliases(connection))
        if party.creditor.lstrip("0") == creditor.lstrip("0") and party.creditor
    }


def _require_shareable(creditor: str, holders: Iterable[Party]) -> None:
    named = [party for party in holders if not is_nameless(party)]
    if 0 < len(named) < _MANY and not any(map(is_collective, named)):
        raise ConflictError("supplier.creditor_taken", creditor=creditor, name=named[0].name)


def _get_supplier(connection: Connection, supplier: int | str) -> Supplier:
    supplier_id: int | None = supplier if isinstance(supplier, int) else suppliers.id_of(connection, supplier)
    if supplier_id is None:
        supplier_id = load_directory(connection).find(Party(str(supplier)))
    for stored in suppliers.by_ids(connection, [supplier_id or 0]):
        if stored.party.name:
            return stored
    raise NotFoundError("supplier.not_found", supplier=str(supplier))
