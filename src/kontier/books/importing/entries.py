"""Which entries of a journal are new, known, or later versions of stored ones. Does no I/O."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from kontier.domain.accounts import Account, heir
from kontier.domain.journal import JournalEntry, Posting, PostingRole
from kontier.domain.stored import StoredEntry, StoredInvoice


@dataclass(slots=True)
class EntryOverlap:
    """A journal's entries, sorted by what is to be done with them. Pairs are (stored, incoming)."""

    new: list[StoredEntry] = field(default_factory=list)
    known: list[tuple[StoredEntry, StoredEntry]] = field(default_factory=list)
    revised: list[tuple[StoredEntry, StoredEntry]] = field(default_factory=list)


def compare(
    incoming: Iterable[StoredEntry], stored: Iterable[StoredEntry], chart: Mapping[str, Account]
) -> EntryOverlap:
    """Each stored entry answers for one incoming entry at most, equal ones first."""
    overlap = EntryOverlap()
    pools: dict[tuple[object, ...], list[StoredEntry]] = defaultdict(list)
    for each in stored:
        pools[_identity(each)].append(each)
    unequal = []
    for each in incoming:
        pool = pools.get(_identity(each), [])
        if equal := next((old for old in pool if _rows(each.entry, chart) <= _rows(old.entry, chart)), None):
            pool.remove(equal)
            overlap.known.append((equal, each))
        else:
            unequal.append(each)
    for each in unequal:
        pool = pools.get(_identity(each), [])
        if earlier := next((old for old in pool if _revises(each.entry, old.entry)), None):
            pool.remove(earlier)
            overlap.revised.append((earlier, each))
        else:
            overlap.new.append(each)
    return overlap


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


def _rows(entry: JournalEntry, chart: Mapping[str, Account]) -> Counter[tuple[object, ...]]:
    return Counter(
        (heir(each.account, chart) or each.account, each.amount, each.text, each.tax_key, each.cost_centre)
        for each in entry.postings
    )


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
