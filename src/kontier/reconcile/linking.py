"""Record linkage of journal entries to invoices, in passes from the strongest evidence to the weakest.

The result depends only on the documents, not on the order in which they were imported.
"""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

_DAYS_WITH_AMOUNT = 300
_DAYS_WITH_NUMBER = 150
_DAYS_WITHOUT_NUMBER = 6
_DISTINCTIVE_NUMBER_LENGTH = 5
_MAX_COMPARISONS = 50
_SEPARATORS = re.compile(r"[\W_]+")


class LinkCandidate(NamedTuple):
    """An invoice or a journal entry, as far as linking looks at it.

    `number` is cleaned as the ledger would. `amounts` are its sums in cents: net first, then gross and
    in a foreign currency. `unnumbered_history` marks a line of a history without invoice numbers.
    """

    id: int
    supplier: int
    number: str
    date: datetime.date | None
    amounts: tuple[int, ...]
    unnumbered_history: bool = False


SupplierResemblance = Callable[[int, int], bool]
"""Whether two suppliers' names could be the same firm's."""

_KeyFunction = Callable[[LinkCandidate], Iterable[Hashable]]
_PairTest = Callable[[LinkCandidate, LinkCandidate], bool]


def link(
    entries: Sequence[LinkCandidate], invoices: Sequence[LinkCandidate], names_resemble: SupplierResemblance
) -> dict[int, int]:
    """The invoice's id for each entry that has one. Reversals and corrections join their invoice's entry."""
    linker = _Linker(entries, invoices)

    def same_firm(entry: LinkCandidate, invoice: LinkCandidate) -> bool:
        return entry.supplier == invoice.supplier or names_resemble(entry.supplier, invoice.supplier)

    def number_is_distinctive(entry: LinkCandidate, invoice: LinkCandidate) -> bool:
        unmistakable = len(entry.number) >= _DISTINCTIVE_NUMBER_LENGTH or entry.date == invoice.date
        return _within_days(_DAYS_WITH_NUMBER, entry, invoice) and (unmistakable or same_firm(entry, invoice))

    linker.link_by_key(
        _combined_key(_supplier_and_number, _amounts), lambda *pair: _within_days(_DAYS_WITH_AMOUNT, *pair)
    )
    linker.link_by_key(_combined_key(_number, _amounts), number_is_distinctive)
    linker.link_by_key(
        _combined_key(_supplier_and_number), lambda *pair: _within_days(_DAYS_WITH_NUMBER, *pair)
    )
    linker.link_by_key(
        _combined_key(_bare_number, _amounts),
        lambda *pair: same_firm(*pair) and _within_days(_DAYS_WITH_NUMBER, *pair),
    )
    linker.link_by_key(_combined_key(_bare_number, _date), same_firm)
    suppliers_linked_by_number = {entry.supplier for entry in entries if entry.id in linker.links}
    linker.link_follow_ups()
    linker.link_by_key(_combined_key(_supplier, _amounts, _date_buckets), _numbers_agree)
    # Some ledgers write their own voucher numbers, but then for all of a supplier's invoices.
    linker.link_by_key(
        _combined_key(_supplier, _amounts, _date),
        lambda entry, _: entry.supplier not in suppliers_linked_by_number,
    )
    linker.link_by_key(
        _combined_key(_amounts, _date), lambda *pair: same_firm(*pair) and _numbers_agree(*pair)
    )
    linker.link_follow_ups()
    linker.link_by_daily_sums()
    return linker.links


def invoice_date_range(entries: Sequence[LinkCandidate]) -> tuple[datetime.date, datetime.date]:
    """The first and last day of any dated invoice that `link` could give to one of these entries."""
    days = [entry.date.toordinal() for entry in entries if entry.date]
    if not days or len(days) < len(entries):
        return datetime.date.min, datetime.date.max
    first = max(min(days) - _DAYS_WITH_AMOUNT, datetime.date.min.toordinal())
    last = min(max(days) + _DAYS_WITH_AMOUNT, datetime.date.max.toordinal())
    return datetime.date.fromordinal(first), datetime.date.fromordinal(last)


def group_by_document(entries: Sequence[LinkCandidate]) -> list[list[int]]:
    """Entries without an invoice, grouped by document: an entry with its reversal and rebooking."""
    groups: list[list[LinkCandidate]] = []
    latest: dict[Hashable, list[LinkCandidate]] = {}
    for entry in sorted(entries, key=_chronological_key):
        key = entry.supplier, entry.number or abs(entry.amounts[0])
        group = latest.get(key)
        if group and _within_days(_DAYS_WITH_NUMBER, group[0], entry) and _corrects(entry, group):
            group.append(entry)
        else:
            latest[key] = [entry]
            groups.append(latest[key])
    return [[entry.id for entry in group] for group in groups]


class _Linker:
    """Collects links from entry ids to invoice ids. Each pass sees only what is still unlinked."""

    def __init__(self, entries: Sequence[LinkCandidate], invoices: Sequence[LinkCandidate]) -> None:
        self.links: dict[int, int] = {}
        self._entries = entries
        self._invoices = invoices

    def link_by_key(self, keys: _KeyFunction, fits: _PairTest) -> None:
        """Link unlinked entries and invoices that share a key, one to one, the nearest in time first."""
        entries = self._unlinked_entries()
        index: dict[Hashable, list[LinkCandidate]] = defaultdict(list)
        for invoice in self._unlinked_invoices() if entries else ():
            for key in keys(invoice):
                index[key].append(invoice)
        entries_seen: dict[Hashable, int] = defaultdict(int)
        pairs = set()
        for entry in entries if index else ():
            for key in filter(index.__contains__, keys(entry)):
                # Among very many equal documents, the n-th entry is compared with about the n-th invoice.
                start = min(
                    max(entries_seen[key] - _MAX_COMPARISONS // 2, 0),
                    max(len(index[key]) - _MAX_COMPARISONS, 0),
                )
                entries_seen[key] += 1
                for invoice in index[key][start : start + _MAX_COMPARISONS]:
                    if fits(entry, invoice):
                        pairs.add((_days_apart(entry, invoice), entry.id, invoice.id))
        taken = set()
        for _, entry_id, invoice_id in sorted(pairs):
            if entry_id not in self.links and invoice_id not in taken:
                self.links[entry_id] = invoice_id
                taken.add(invoice_id)

    def link_follow_ups(self) -> None:
        """Let an entry join the nearest linked entry with its supplier and number."""
        linked = defaultdict(list)
        unlinked = [entry for entry in self._unlinked_entries() if entry.number]
        for entry in self._entries if unlinked else ():
            if entry.id in self.links:
                linked[entry.supplier, entry.number].append(entry)
        for entry in unlinked:
            same_number = linked.get((entry.supplier, entry.number), [])[-_MAX_COMPARISONS:]
            nearest = min(
                same_number, key=lambda linked_entry: _days_apart(entry, linked_entry), default=None
            )
            if nearest and _within_days(_DAYS_WITH_NUMBER, entry, nearest):
                self.links[entry.id] = self.links[nearest.id]

    def link_by_daily_sums(self) -> None:
        """Where numbers are missing, link a supplier's entries and invoices of one day by their sums."""
        days: dict[Hashable, tuple[list[LinkCandidate], list[LinkCandidate]]] = defaultdict(lambda: ([], []))
        for entry in self._unlinked_entries():
            days[entry.supplier, entry.date][0].append(entry)
        for invoice in self._unlinked_invoices() if days else ():
            if (invoice.supplier, invoice.date) in days:
                days[invoice.supplier, invoice.date][1].append(invoice)
        for entries, invoices in days.values():
            lines = [invoice for invoice in invoices if invoice.unnumbered_history]
            rows = [entry for entry in entries if not entry.number]
            options = (
                [(group, lines) for group in (entries, *([entry] for entry in entries))] if lines else []
            )
            options += [(rows, [invoice]) for invoice in invoices if rows]
            for booked, billed in options[:_MAX_COMPARISONS]:
                if abs(_net_sum(booked) - _net_sum(billed)) <= len(booked):
                    self.links |= {entry.id: billed[0].id for entry in booked}
                    break

    def _unlinked_entries(self) -> list[LinkCandidate]:
        return [entry for entry in self._entries if entry.id not in self.links]

    def _unlinked_invoices(self) -> list[LinkCandidate]:
        taken = set(self.links.values())
        return [invoice for invoice in self._invoices if invoice.id not in taken]


def _combined_key(*parts: _KeyFunction) -> _KeyFunction:
    """A key function that gives every combination of these functions' keys."""

    def keys(document: LinkCandidate) -> Iterable[Hashable]:
        combined: list[tuple[Hashable, ...]] = [()]
        for part in parts:
            combined = [(*key, value) for value in part(document) for key in combined]
        return combined

    return keys


def _supplier(document: LinkCandidate) -> list[int]:
    return [document.supplier]


def _number(document: LinkCandidate) -> list[str]:
    return [document.number] if document.number else []


def _supplier_and_number(document: LinkCandidate) -> list[tuple[int, str]]:
    return [(document.supplier, document.number)] if document.number else []


def _bare_number(document: LinkCandidate) -> list[str]:
    """The document's number without separators and leading zeros."""
    bare = _SEPARATORS.sub("", document.number).lstrip("0")
    return [bare] if bare else []


def _amounts(document: LinkCandidate) -> set[int]:
    return set(document.amounts)


def _date(document: LinkCandidate) -> list[datetime.date]:
    return [document.date] if document.date else []


def _date_buckets(document: LinkCandidate) -> list[int]:
    """Two consecutive 32-day periods, so that documents up to a month apart share one."""
    return [document.date.toordinal() // 32, document.date.toordinal() // 32 + 1] if document.date else []


def _numbers_agree(entry: LinkCandidate, invoice: LinkCandidate) -> bool:
    """One side has no number and the days are close, or one number is the other's beginning or end."""
    if not (entry.number and invoice.number):
        return _within_days(_DAYS_WITHOUT_NUMBER, entry, invoice)
    short, long = sorted(("".join(_bare_number(document)) for document in (entry, invoice)), key=len)
    near = len(short) >= _DISTINCTIVE_NUMBER_LENGTH or entry.date == invoice.date
    return near and len(short) > 2 and (long.startswith(short) or long.endswith(short))


def _corrects(entry: LinkCandidate, group: list[LinkCandidate]) -> bool:
    """Whether an entry belongs to this group. Without a number, only an exact reversal does."""
    return bool(entry.number) or (len(group) == 1 and entry.amounts[0] == -group[0].amounts[0])


def _days_apart(first_document: LinkCandidate, second_document: LinkCandidate) -> int:
    return (
        abs((first_document.date - second_document.date).days)
        if first_document.date and second_document.date
        else 0
    )


def _within_days(days: int, first_document: LinkCandidate, second_document: LinkCandidate) -> bool:
    return _days_apart(first_document, second_document) <= days


def _chronological_key(document: LinkCandidate) -> tuple[datetime.date, int]:
    return document.date or datetime.date.max, document.id


def _net_sum(candidates: Iterable[LinkCandidate]) -> int:
    return sum(document.amounts[0] for document in candidates)
