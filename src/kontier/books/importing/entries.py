"""Which entries of a journal are new, known, or later versions of stored ones. Does no I/O."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from kontier.books.importing.unnumbered_rows import UnnumberedRow, outside_overlap
from kontier.domain.accounts import Account, current_account
from kontier.domain.journal import JournalEntry, Posting, PostingRole
from kontier.domain.stored import StoredEntry, StoredInvoice


@dataclass(slots=True)
class EntryOverlap:
    """A journal's entries, sorted by what is to be done with them. Pairs are (stored, incoming)."""

    new: list[StoredEntry] = field(default_factory=list)
    known: list[tuple[StoredEntry, StoredEntry]] = field(default_factory=list)
    revised: list[tuple[StoredEntry, StoredEntry]] = field(default_factory=list)


class Journal:
    """Stored entries, each of which answers for one incoming entry at most.

    An entry holds all of its file's rows for a document, so a year's export has as one entry what monthly
    ones have as an invoice and a later correction.
    """

    def __init__(self, stored: Sequence[StoredEntry], chart: Mapping[str, Account]) -> None:
        self._heirs = {number: current_account(number, chart) or number for number in chart}
        self._unnumbered = _unnumbered(stored)
        self._free: dict[tuple[object, ...], list[StoredEntry]] = defaultdict(list)
        self._by_number: dict[tuple[object, ...], list[StoredEntry]] = defaultdict(list)
        for each in stored:
            self._free[_identity(each)].append(each)
            if each.entry.number and each.entry.date:
                self._by_number[_document(each)].append(each)

    def compare(self, incoming: Sequence[StoredEntry]) -> EntryOverlap:
        """Sort a file's entries, pairing the equal ones first."""
        overlap, unequal = EntryOverlap(), []
        by_chance = self._alike_by_chance(incoming)
        for whole in incoming:
            each = self._without_later_entries(whole)
            if each.id in by_chance:
                unequal.append(each)
            elif equal := self._take(each, self._is_within) or self._holder_of_correction(each):
                overlap.known.append((equal, each))
            else:
                unequal.append(each)
        for each in unequal:
            if each.id not in by_chance and (earlier := self._take(each, self._supersedes)):
                overlap.revised.append((earlier, each))
            else:
                overlap.new.append(each)
        return overlap

    def _alike_by_chance(self, incoming: Sequence[StoredEntry]) -> set[int]:
        if not self._unnumbered:
            return set()
        shared = any(each.entry.number and _identity(each) in self._free for each in incoming)
        return outside_overlap(_unnumbered(incoming), self._unnumbered, numbers_overlap=shared).new

    def _supersedes(self, new: JournalEntry, old: JournalEntry) -> bool:
        return self._is_within(old, new) or (_revises(new, old) and not _paid_apart(new, old))

    def _take(
        self, new: StoredEntry, fits: Callable[[JournalEntry, JournalEntry], bool]
    ) -> StoredEntry | None:
        pool = self._free.get(_identity(new), []) if self._free else []
        return next((pool.pop(at) for at, old in enumerate(pool) if fits(new.entry, old.entry)), None)

    def _without_later_entries(self, new: StoredEntry) -> StoredEntry:
        for old in self._by_number.get(_document(new), ()):
            later = _day(old) > _day(new) and len(old.entry.postings) < len(new.entry.postings)
            if later and self._is_within(old.entry, new.entry):
                rest = list(new.entry.postings)
                for posting in old.entry.postings:
                    rest.remove(
                        next(each for each in reversed(rest) if self._row(each) == self._row(posting))
                    )
                new = replace(new, entry=replace(new.entry, postings=tuple(rest)))
        return new

    def _holder_of_correction(self, new: StoredEntry) -> StoredEntry | None:
        """Only a correction qualifies: a contract's number may come every month with the same rows."""
        earlier = [old for old in self._by_number.get(_document(new), ()) if _day(old) < _day(new)]
        if not earlier or all(each.amount >= 0 for each in _expenses(new.entry)):
            return None
        longer = (old for old in earlier if len(old.entry.postings) > len(new.entry.postings))
        return next((old for old in longer if self._is_within(new.entry, old.entry)), None)

    def _is_within(self, part: JournalEntry, whole: JournalEntry) -> bool:
        return Counter(map(self._row, part.postings)) <= Counter(map(self._row, whole.postings))

    def _row(self, each: Posting) -> tuple[object, ...]:
        return (
            self._heirs.get(each.account, each.account),
            each.amount,
            each.text,
            each.tax_key,
            each.cost_centre,
        )


def as_entry(history: StoredInvoice, entry_id: int) -> StoredEntry:
    """An invoice of the history, as the journal entry that it turns out to be."""
    postings = tuple(
        Posting(
            line.account,
            line.amount or Decimal(0),
            text=line.description,
            area=line.area,
            tax_key=line.tax_key,
            cost_centre=line.cost_centre,
        )
        for line in history.invoice.lines
    )
    entry = JournalEntry(history.invoice.number, history.invoice.date, history.invoice.supplier, postings)
    return StoredEntry(entry_id, history.supplier_id, entry, history.file_id)


def _identity(stored: StoredEntry) -> tuple[object, ...]:
    """Payments and reversals share an invoice's number, but seldom its date."""
    entry = stored.entry
    mark = entry.number or frozenset(
        (each.text, _written(each)) for each in _expenses(entry) or entry.postings
    )
    return stored.supplier_id, entry.date, mark


def _unnumbered(found: Sequence[StoredEntry]) -> list[UnnumberedRow]:
    return [
        UnnumberedRow(
            each.id, each.supplier_id, each.entry.date, _identity(each), row.account, row.area, each.file_id
        )
        for each in found
        if not each.entry.number
        for row in (_expenses(each.entry) or each.entry.postings)[:1]
    ]


def _paid_apart(*pair: JournalEntry) -> bool:
    """Each bank account and cash book numbers its own statements."""
    one, other = ({row.account for row in each.postings if row.role is PostingRole.PAYMENT} for each in pair)
    return bool(one and other) and one.isdisjoint(other)


def _document(stored: StoredEntry) -> tuple[object, ...]:
    return stored.supplier_id, stored.entry.number, _day(stored).year


def _day(stored: StoredEntry) -> datetime.date:
    return stored.entry.date or datetime.date.min


def _revises(new: JournalEntry, old: JournalEntry) -> bool:
    """A payment, a reversal or a transfer between accounts adds to an entry instead of replacing it."""
    now, before = (sum(map(_written, _expenses(each))) for each in (new, old))
    if now * before <= 0:
        return now == before and _accounts(new) == _accounts(old) != set()
    return now == before or bool(_accounts(new) & _accounts(old))


def _expenses(entry: JournalEntry) -> list[Posting]:
    return [each for each in entry.postings if each.role is PostingRole.EXPENSE]


def _accounts(entry: JournalEntry) -> set[str]:
    return {each.account for each in _expenses(entry)}


def _written(posting: Posting) -> Decimal:
    return posting.amount if posting.gross is None else posting.gross
