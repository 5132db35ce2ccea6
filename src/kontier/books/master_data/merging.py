"""Merges of suppliers as events on the trail, and taking them back."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

import msgspec
from sqlalchemy import Connection

from kontier.books.changes import RuleState, with_effects
from kontier.books.master_data.supplier_directory import IDENTIFIERS, SupplierDirectory
from kontier.domain.invoices import Party
from kontier.domain.problems import ConflictError
from kontier.domain.review import Action, Event
from kontier.i18n.messages import Message
from kontier.store import events, merges, suppliers
from kontier.store.merges import Alias, Merge


@dataclass(frozen=True, slots=True)
class Move:
    """Documents that went from one supplier to another."""

    from_id: int
    to_id: int
    ids: list[int]


@dataclass(frozen=True, slots=True)
class MergeUndo:
    """What undoes a merge or a move. `file_id` is the file whose import caused it, or 0 if a person did."""

    merge: Merge | None = None
    move: Move | None = None
    file_id: int = 0

    @property
    def supplier_ids(self) -> tuple[int, ...]:
        """The two suppliers."""
        if self.merge:
            return self.merge.kept_id, self.merge.other_id
        return (self.move.to_id, self.move.from_id) if self.move else ()


def merge_event(
    connection: Connection, other_id: int, kept_id: int, what: Message, file_id: int = 0
) -> Event:
    """Merge two suppliers, and return the event for the trail."""
    rules = RuleState(connection)
    merged = merges.merge(connection, other_id, kept_id)
    effects = rules.effects_since(connection)
    kept, other = merged.kept, merged.other
    if kept.creditor and other.creditor not in ("", kept.creditor):
        effects.append(Message("supplier.creditor_replaced", kept=kept.creditor, other=other.creditor))
    return Event(Action.MERGE, with_effects(what, effects), MergeUndo(merged, file_id=file_id))


def decoded(data: str) -> MergeUndo:
    """The `undo` of a recorded merge."""
    return msgspec.json.decode(data, type=MergeUndo)


def merges_in_effect(connection: Connection) -> Iterator[tuple[events.RecordedEvent, MergeUndo]]:
    """The merges and moves that were not undone, the latest first."""
    for recorded in reversed(events.in_effect(connection, Action.MERGE)):
        yield recorded, decoded(recorded.event.undo)


def take_back(connection: Connection, undo: MergeUndo) -> None:
    """Undo a merge or a move. Raises `ConflictError` if a supplier that it needs is gone."""
    if undo.move:
        _get_party(connection, undo.move.from_id)
        merges.move(connection, {"invoices": undo.move.ids}, undo.move.to_id, undo.move.from_id)
    if undo.merge:
        _separate(connection, undo.merge)


def without_identifiers_of(party: Party, others: Iterable[Party], own: Iterable[Party]) -> Party:
    """A party without the identifiers that only these `others` have, and none of its `own` spellings."""
    theirs, ours = (
        {(name, getattr(one, name)) for one in group for name in IDENTIFIERS} for group in (others, own)
    )
    return replace(party, **{name: "" for name, value in theirs - ours if getattr(party, name) == value})


def _separate(connection: Connection, merged: Merge) -> None:
    """What arrived after the merge goes to the supplier that it would have gone to without it."""
    current = _get_party(connection, merged.kept_id)
    spellings = [(merged.kept_id, party) for party, _ in merged.kept_aliases]
    spellings += [(merged.other_id, party) for party, _ in merged.other_aliases]
    directory = SupplierDirectory({merged.kept_id: merged.kept, merged.other_id: merged.other}, spellings, 0)
    staying, leaving = _divide_aliases(merges.aliases_of(connection, merged.kept_id), merged, directory)
    other_spellings = [merged.other, *(party for party, _ in leaving)]
    kept = without_identifiers_of(current, other_spellings, [merged.kept, *(party for party, _ in staying)])
    gained = {
        name: getattr(current, name)
        for name in IDENTIFIERS
        if not (getattr(kept, name) or getattr(merged.other, name))
    }
    other = replace(merged.other, name=_free_name(connection, merged.other.name), **gained)
    merges.restore(connection, merged, kept, other)
    merges.put_aliases(connection, merged.kept_id, staying)
    merges.put_aliases(connection, merged.other_id, leaving)
    merges.move(connection, _later_rows(connection, merged, directory), merged.kept_id, merged.other_id)


def _divide_aliases(
    aliases: Iterable[Alias], merged: Merge, directory: SupplierDirectory
) -> tuple[list[Alias], list[Alias]]:
    """The aliases that stay and those that leave, without the one that the merge made."""
    staying = Counter(aliases) - Counter([(merged.other, 0)])
    leaving = staying & Counter(merged.other_aliases)
    later = staying - leaving - Counter(merged.kept_aliases)
    leaving.update(alias for alias in later.elements() if directory.find(alias[0]) == merged.other_id)
    return list((staying - leaving).elements()), list(leaving.elements())


def _later_rows(connection: Connection, merged: Merge, directory: SupplierDirectory) -> dict[str, list[int]]:
    """Later documents that print the other supplier, and later entries if only it had a creditor."""
    sellers = merges.printed_sellers(connection, merged.kept_id, merged.next_ids["invoices"])
    ids = {"invoices": [key for key, seller in sellers.items() if directory.find(seller) == merged.other_id]}
    if merged.other.creditor and not merged.kept.creditor:
        of_journal = merges.entries_since(connection, merged.kept_id, merged.next_ids["entries"])
        ids = of_journal | {"invoices": [*ids["invoices"], *of_journal["invoices"]]}
    return ids


def _get_party(connection: Connection, supplier_id: int) -> Party:
    for stored in suppliers.by_ids(connection, [supplier_id]):
        return stored.party
    for (step, user, event), undo in merges_in_effect(connection):
        if undo.merge and undo.merge.other_id == supplier_id:
            who = user or Message("review.someone")
            raise ConflictError("change.changed_by_later_step", who=who, what=event.message, step=step)
    raise ConflictError("supplier.gone")


def _free_name(connection: Connection, name: str) -> str:
    numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(choice for choice in numbered if suppliers.id_of(connection, choice) is None)
