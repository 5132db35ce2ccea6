"""Joining suppliers to their creditors at import where that is plain, and parting them where it is no more.

Each join is a step on the trail. One that a person has undone is never made again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from sqlalchemy import Connection

from kontier.books.master_data.creditor_candidates import PlainJoins
from kontier.books.master_data.merging import (
    MergeUndo,
    Move,
    decoded,
    merge_event,
    merges_in_effect,
    take_back,
    without_identifiers_of,
)
from kontier.books.master_data.supplier_directory import is_nameless
from kontier.books.master_data.supplier_names import load_directory
from kontier.domain.invoices import Party
from kontier.domain.names import comparable_tax_number
from kontier.domain.problems import ConflictError, Problem
from kontier.domain.review import Action, Event
from kontier.i18n.messages import Message
from kontier.store import events, imports, merges, suppliers

_LAPSE_CODES = ("supplier.join_doubtful", "supplier.join_undone_with_import")


class Joining:
    """One pass over the suppliers that files have `touched`, given with the id of the last such file.

    `notes` then says what was done, each with the id of its file, and `changed` has the suppliers concerned.
    """

    def __init__(self, connection: Connection, touched: Mapping[int, int]) -> None:
        self._connection, self._touched = connection, dict(touched)
        self.notes: list[tuple[int, Problem]] = []
        self.changed: set[int] = set()

    def run(self, parties: Mapping[int, Party]) -> None:
        """Do what is plain among today's suppliers."""
        if not (self._touched and any(party.creditor for party in parties.values())):
            return
        for stage in (self._join_nameless, self._part_doubtful, self._move_by_print, self._join_by_name):
            done = len(self.notes)
            stage(parties)
            parties = suppliers.parties(self._connection) if len(self.notes) > done else parties

    def _join_nameless(self, parties: Mapping[int, Party]) -> None:
        for nameless, named in nameless_pairs(parties):
            party = parties[named]
            note = Problem("supplier.joined_by_number", name=party.name, creditor=party.creditor)
            self._join(nameless, named, note)

    def _join_by_name(self, parties: Mapping[int, Party]) -> None:
        for supplier, creditor in PlainJoins(parties).around(self._touched):
            known = parties[creditor]
            note = Problem(
                "supplier.joined", name=parties[supplier].name, creditor=known.creditor, kept=known.name
            )
            self._join(supplier, creditor, note)

    def _join(self, other: int, kept: int, note: Problem) -> None:
        file_id = max(self._touched.get(other, 0), self._touched.get(kept, 0))
        if file_id and not any({other, kept} == set(undo.supplier_ids) for undo in self._refused):
            self._touched[kept] = file_id
            event = merge_event(self._connection, other, kept, note.message, file_id)
            self._record(event, Problem("supplier.join_made", what=event.message), file_id, (other, kept))

    def _part_doubtful(self, parties: Mapping[int, Party]) -> None:
        """Undo the joins that a new supplier or creditor puts in doubt, unless the ledger has used them."""
        joins = [
            (recorded.step, undo, merged)
            for recorded, undo in merges_in_effect(self._connection)
            if undo.file_id and (merged := undo.merge) and not merged.other.creditor
            if merged.kept_id in parties
        ]
        if not joins:
            return
        apart = dict(parties)
        for *_, merged in joins:
            apart[merged.kept_id] = without_identifiers_of(
                parties[merged.kept_id], [merged.other], [merged.kept]
            )
            apart[merged.other_id] = merged.other
        plain = PlainJoins(apart)
        for step, undo, merged in joins:
            rivals = sorted(plain.rivals(merged.other_id, merged.kept_id) & self._touched.keys())
            if rivals and not merges.ids_in_ledger(self._connection, merged.kept_id):
                names: dict[str, Any] = {
                    "name": merged.other.name,
                    "kept": merged.kept.name,
                    "rival": apart[rivals[0]].name,
                }
                note, file_id = Problem("supplier.join_doubtful", **names), self._touched[rivals[0]]
                take_back(self._connection, undo)
                self._touched[merged.other_id] = file_id
                self._record(Event(Action.UNDO, note.message), note, file_id, undo.supplier_ids, step)

    def _move_by_print(self, parties: Mapping[int, Party]) -> None:
        """Where several creditors now share a VAT id, give each waiting document to the one that it names."""
        by_vat_id = defaultdict(list)
        for supplier, party in parties.items():
            by_vat_id[comparable_tax_number(party.vat_id)].append(supplier)
        for vat_id, group in by_vat_id.items():
            creditors = [supplier for supplier in group if parties[supplier].creditor]
            file_id = max((self._touched.get(supplier, 0) for supplier in creditors), default=0)
            if vat_id and len(creditors) > 1 and file_id:
                for move, target in list(self._moves(group, file_id)):
                    merges.move(self._connection, {"invoices": move.ids}, move.from_id, move.to_id)
                    names: dict[str, Any] = {"name": parties[move.from_id].name, "to": target.name}
                    note = Problem("supplier.documents_moved", count=len(move.ids), **names)
                    event = Event(Action.MERGE, note.message, MergeUndo(move=move, file_id=file_id))
                    self._record(event, note, file_id, (move.from_id, move.to_id))

    def _moves(self, group: Collection[int], file_id: int) -> Iterator[tuple[Move, Party]]:
        directory, moving = load_directory(self._connection), defaultdict(list)
        refused = {key for undo in self._refused if undo.move for key in undo.move.ids}
        for supplier in group:
            staying = refused | merges.ids_in_ledger(self._connection, supplier)
            for key, seller in merges.printed_sellers(self._connection, supplier).items():
                if seller.vat_id and key not in staying:
                    printed = replace(seller, tax_code=directory.parties[supplier].tax_code)
                    moving[supplier, directory.find(printed) or directory.enter(printed, file_id)].append(key)
        added = [directory.parties[supplier] for supplier in directory.added]
        suppliers.add(self._connection, added, [file_id] * len(added))
        suppliers.add_aliases(self._connection, directory.aliases)
        for (from_id, to_id), ids in moving.items():
            if from_id != to_id:
                yield Move(from_id, to_id, ids), directory.parties[to_id]

    def _record(
        self, event: Event, note: Problem, file_id: int, supplier_ids: Collection[int], undoes: int = 0
    ) -> None:
        events.record(self._connection, [event], "", undoes)
        self.notes.append((file_id, note))
        self.changed.update(supplier_ids)

    @cached_property
    def _refused(self) -> list[MergeUndo]:
        return _undone(self._connection, by_person=True)


def nameless_pairs(parties: Mapping[int, Party]) -> list[tuple[int, int]]:
    """The suppliers known only by a creditor number, each with the one other that has this number."""
    by_creditor = defaultdict(list)
    for supplier, party in parties.items():
        if party.creditor:
            by_creditor[party.creditor].append(supplier)
    pairs = (
        sorted(ids, key=lambda supplier: not is_nameless(parties[supplier]))
        for ids in by_creditor.values()
        if len(ids) == 2
    )
    return [(first, second) for first, second in pairs if is_nameless(parties[first])]


def undo_joins(connection: Connection, file_ids: Collection[int]) -> set[int]:
    """Before files are removed, undo the joins that rest on them. Returns the suppliers concerned."""
    changed: set[int] = set()
    for recorded, undo in list(merges_in_effect(connection)):
        if not undo.file_id:
            continue
        sources = {undo.file_id, *merges.first_files(connection, undo.supplier_ids)}
        if not sources.union([undo.merge.other_file_id] if undo.merge else []).isdisjoint(file_ids):
            with suppress(ConflictError):  # a person has since merged the supplier further, and so adopted it
                take_back(connection, undo)
                what = Message("supplier.join_undone_with_import", what=recorded.event.message)
                events.record(connection, [Event(Action.UNDO, what)], "", recorded.step)
                changed.update(undo.supplier_ids)
    return changed


def join_again(connection: Connection) -> set[int]:
    """After files are removed, redo the lapsed joins that are plain. Returns the suppliers concerned."""
    touched: dict[int, int] = {}
    parties = suppliers.parties(connection)
    for undo in _undone(connection, by_person=False):
        if all(supplier in parties for supplier in undo.supplier_ids):
            latest = merges.last_file(connection, undo.supplier_ids)
            if latest > undo.file_id or imports.files_by_id(connection, [undo.file_id]):
                touched |= dict.fromkeys(undo.supplier_ids, max(latest, undo.file_id))
    joining = Joining(connection, touched)
    joining.run(parties)
    return joining.changed


def _undone(connection: Connection, *, by_person: bool) -> list[MergeUndo]:
    return [
        decoded(data)
        for data, undoing in events.undone(connection, Action.MERGE)
        if (undoing.code not in _LAPSE_CODES) == by_person
    ]
