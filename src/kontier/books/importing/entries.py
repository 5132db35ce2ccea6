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


class StoredEntryIndex:
    """Stored journal entries, indexed for comparison with a file's. Each matches one incoming entry at most.

    An entry holds all of its file's rows for a document, so a year's export has as one entry what monthly
    ones have as an invoice and a later correction.
    """

    def __init__(self, stored: Sequence[StoredEntry], chart: Mapping[str, Account]) -> None:
        self._current_accounts = {number: current_account(number, chart) or number for number in chart}
        self._unnumbered = _unnumbered_rows(stored)
        self._unmatched: dict[tuple[object, ...], list[StoredEntry]] = defaultdict(list)
        self._by_number: dict[tuple[object, ...], list[StoredEntry]] = defaultdict(list)
        for old in stored:
            self._unmatched[_entry_key(old)].append(old)
            if old.entry.number and old.entry.date:
                self._by_number[_number_key(old)].append(old)

    def compare(self, incoming: Sequence[StoredEntry]) -> EntryOverlap:
        """Classify a file's entries as new, known or revised. Equal entries are paired first."""
        overlap, unequal = EntryOverlap(), []
        coincidental = self._equal_by_coincidence(incoming)
        for whole in incoming:
            new = self._without_later_entries(whole)
            if new.id in coincidental:
                unequal.append(new)
            elif equal := self._pop_match(new, self._is_subset) or self._entry_containing_correction(new):
                overlap.known.append((equal, new))
            else:
                unequal.append(new)
        for new in unequal:
            if new.id not in coincidental and (earlier := self._pop_match(new, self._supersedes)):
                overlap.revised.append((earlier, new))
            else:
                overlap.new.append(new)
        return overlap

    def _equal_by_coincidence(self, incoming: Sequence[StoredEntry]) -> set[int]:
        """The ids of the unnumbered incoming entries that lie outside any overlap, and so are new."""
        if not self._unnumbered:
            return set()
        numbers_overlap = any(new.entry.number and _entry_key(new) in self._unmatched for new in incoming)
        return outside_overlap(
            _unnumbered_rows(incoming), self._unnumbered, numbers_overlap=numbers_overlap
        ).new

    def _supersedes(self, new: JournalEntry, old: JournalEntry) -> bool:
        """Whether the new entry is a later version of the old one."""
        return self._is_subset(old, new) or (
            _revises(new, old) and not _paid_from_different_accounts(new, old)
        )

    def _pop_match(
        self, new: StoredEntry, fits: Callable[[JournalEntry, JournalEntry], bool]
    ) -> StoredEntry | None:
        """Take the first unmatched stored entry that has the new one's key and fits it."""
        candidates = self._unmatched.get(_entry_key(new), []) if self._unmatched else []
        return next(
            (candidates.pop(index) for index, old in enumerate(candidates) if fits(new.entry, old.entry)),
            None,
        )

    def _without_later_entries(self, new: StoredEntry) -> StoredEntry:
        """The entry without the postings that are stored as later entries of the same number."""
        for old in self._by_number.get(_number_key(new), ()):
            later = _day(old) > _day(new) and len(old.entry.postings) < len(new.entry.postings)
            if later and self._is_subset(old.entry, new.entry):
                rest = list(new.entry.postings)
                for posting in old.entry.postings:
                    rest.remove(
                        next(
                            candidate
                            for candidate in reversed(rest)
                            if self._posting_key(candidate) == self._posting_key(posting)
                        )
                    )
                new = replace(new, entry=replace(new.entry, postings=tuple(rest)))
        return new

    def _entry_containing_correction(self, new: StoredEntry) -> StoredEntry | None:
        """The earlier stored entry that already includes this correction's postings, if any.

        Only a correction qualifies: a contract's number may come every month with the same rows.
        """
        earlier = [old for old in self._by_number.get(_number_key(new), ()) if _day(old) < _day(new)]
        if not earlier or all(posting.amount >= 0 for posting in _expenses(new.entry)):
            return None
        longer = (old for old in earlier if len(old.entry.postings) > len(new.entry.postings))
        return next((old for old in longer if self._is_subset(new.entry, old.entry)), None)

    def _is_subset(self, part: JournalEntry, whole: JournalEntry) -> bool:
        """Whether every posting of `part` is also in `whole`."""
        return Counter(map(self._posting_key, part.postings)) <= Counter(
            map(self._posting_key, whole.postings)
        )

    def _posting_key(self, posting: Posting) -> tuple[object, ...]:
        return (
            self._current_accounts.get(posting.account, posting.account),
            posting.amount,
            posting.text,
            posting.tax_key,
            posting.cost_centre,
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


def _entry_key(stored: StoredEntry) -> tuple[object, ...]:
    """What versions of one entry share: supplier, date and number, or without a number the postings.

    Payments and reversals share an invoice's number, but seldom its date.
    """
    entry = stored.entry
    identifier = entry.number or frozenset(
        (posting.text, _written_amount(posting)) for posting in _expenses(entry) or entry.postings
    )
    return stored.supplier_id, entry.date, identifier


def _unnumbered_rows(stored_entries: Sequence[StoredEntry]) -> list[UnnumberedRow]:
    return [
        UnnumberedRow(
            stored.id,
            stored.supplier_id,
            stored.entry.date,
            _entry_key(stored),
            row.account,
            row.area,
            stored.file_id,
        )
        for stored in stored_entries
        if not stored.entry.number
        for row in (_expenses(stored.entry) or stored.entry.postings)[:1]
    ]


def _paid_from_different_accounts(*pair: JournalEntry) -> bool:
    """Whether two entries are payments through different accounts.

    Each bank account and cash book numbers its own statements.
    """
    first, second = (
        {row.account for row in entry.postings if row.role is PostingRole.PAYMENT} for entry in pair
    )
    return bool(first and second) and first.isdisjoint(second)


def _number_key(stored: StoredEntry) -> tuple[object, ...]:
    """The supplier, number and year, which an invoice shares with its corrections."""
    return stored.supplier_id, stored.entry.number, _day(stored).year


def _day(stored: StoredEntry) -> datetime.date:
    return stored.entry.date or datetime.date.min


def _revises(new: JournalEntry, old: JournalEntry) -> bool:
    """Whether the new entry replaces the old one's expenses.

    A payment, a reversal or a transfer between accounts adds to an entry instead of replacing it.
    """
    new_total, old_total = (sum(map(_written_amount, _expenses(entry))) for entry in (new, old))
    if new_total * old_total <= 0:
        return new_total == old_total and _accounts(new) == _accounts(old) != set()
    return new_total == old_total or bool(_accounts(new) & _accounts(old))


def _expenses(entry: JournalEntry) -> list[Posting]:
    return [posting for posting in entry.postings if posting.role is PostingRole.EXPENSE]


def _accounts(entry: JournalEntry) -> set[str]:
    return {posting.account for posting in _expenses(entry)}


def _written_amount(posting: Posting) -> Decimal:
    """A posting's amount as its file gave it, before any VAT was taken out."""
    return posting.amount if posting.gross is None else posting.gross
