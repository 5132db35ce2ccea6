"""Which invoice each journal entry books. The answer depends on what is there, not on when it came."""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

_DAYS_WITH_AMOUNT = 300
_DAYS_WITH_NUMBER = 150
_DAYS_WITHOUT_NUMBER = 6
_TELLING_LENGTH = 5
_MOST_COMPARED = 50
_SEPARATORS = re.compile(r"[\W_]+")


class LinkCandidate(NamedTuple):
    """An invoice or a journal entry, as far as linking looks at it.

    `number` is cleaned as the ledger would. `amounts` are its sums in cents: net first, then gross and
    in a foreign currency. A `loose` invoice is a line of a history that has no invoice numbers.
    """

    id: int
    supplier: int
    number: str
    date: datetime.date | None
    amounts: tuple[int, ...]
    loose: bool = False


Resemblance = Callable[[int, int], bool]
"""Whether two suppliers' names could be the same firm's."""

_Keys = Callable[[LinkCandidate], Iterable[Hashable]]
_Test = Callable[[LinkCandidate, LinkCandidate], bool]


def link(
    entries: Sequence[LinkCandidate], invoices: Sequence[LinkCandidate], resemble: Resemblance
) -> dict[int, int]:
    """The invoice's id for each entry that has one. Reversals and corrections join their invoice's entry."""
    linker = _Linker(entries, invoices)

    def same_firm(entry: LinkCandidate, invoice: LinkCandidate) -> bool:
        return entry.supplier == invoice.supplier or resemble(entry.supplier, invoice.supplier)

    def telling(entry: LinkCandidate, invoice: LinkCandidate) -> bool:
        unmistakable = len(entry.number) >= _TELLING_LENGTH or entry.date == invoice.date
        return _within(_DAYS_WITH_NUMBER, entry, invoice) and (unmistakable or same_firm(entry, invoice))

    linker.pair(_by(_supplier_and_number, _amounts), lambda *pair: _within(_DAYS_WITH_AMOUNT, *pair))
    linker.pair(_by(_number, _amounts), telling)
    linker.pair(_by(_supplier_and_number), lambda *pair: _within(_DAYS_WITH_NUMBER, *pair))
    linker.pair(
        _by(_bare_number, _amounts), lambda *pair: same_firm(*pair) and _within(_DAYS_WITH_NUMBER, *pair)
    )
    linker.pair(_by(_bare_number, _date), same_firm)
    numbered = {entry.supplier for entry in entries if entry.id in linker.links}
    linker.follow()
    linker.pair(_by(_supplier, _amounts, _near_dates), _numbers_agree)
    # Some ledgers write their own voucher numbers, but then for all of a supplier's invoices.
    linker.pair(_by(_supplier, _amounts, _date), lambda entry, _: entry.supplier not in numbered)
    linker.pair(_by(_amounts, _date), lambda *pair: same_firm(*pair) and _numbers_agree(*pair))
    linker.follow()
    linker.pool()
    return linker.links


def reach(entries: Sequence[LinkCandidate]) -> tuple[datetime.date, datetime.date]:
    """The first and last day of any dated invoice that `link` could give to one of these entries."""
    days = [entry.date.toordinal() for entry in entries if entry.date]
    if not days or len(days) < len(entries):
        return datetime.date.min, datetime.date.max
    first = max(min(days) - _DAYS_WITH_AMOUNT, datetime.date.min.toordinal())
    last = min(max(days) + _DAYS_WITH_AMOUNT, datetime.date.max.toordinal())
    return datetime.date.fromordinal(first), datetime.date.fromordinal(last)


def documents(entries: Sequence[LinkCandidate]) -> list[list[int]]:
    """Entries without an invoice, grouped by document: an entry with its reversal and rebooking."""
    groups: list[list[LinkCandidate]] = []
    latest: dict[Hashable, list[LinkCandidate]] = {}
    for entry in sorted(entries, key=_in_time):
        mark = entry.supplier, entry.number or abs(entry.amounts[0])
        group = latest.get(mark)
        if group and _within(_DAYS_WITH_NUMBER, group[0], entry) and _corrects(entry, group):
            group.append(entry)
        else:
            latest[mark] = [entry]
            groups.append(latest[mark])
    return [[entry.id for entry in group] for group in groups]


class _Linker:
    def __init__(self, entries: Sequence[LinkCandidate], invoices: Sequence[LinkCandidate]) -> None:
        self.links: dict[int, int] = {}
        self._entries = entries
        self._invoices = invoices

    def pair(self, keys: _Keys, fits: _Test) -> None:
        """Link free entries and invoices that share a key, one to one, the nearest in time first."""
        entries = self._free_entries()
        index: dict[Hashable, list[LinkCandidate]] = defaultdict(list)
        for invoice in self._free_invoices() if entries else ():
            for key in keys(invoice):
                index[key].append(invoice)
        queued: dict[Hashable, int] = defaultdict(int)
        pairs = set()
        for entry in entries if index else ():
            for key in filter(index.__contains__, keys(entry)):
                # Among very many equal documents, the n-th entry is compared with about the n-th invoice.
                start = min(
                    max(queued[key] - _MOST_COMPARED // 2, 0), max(len(index[key]) - _MOST_COMPARED, 0)
                )
                queued[key] += 1
                for invoice in index[key][start : start + _MOST_COMPARED]:
                    if fits(entry, invoice):
                        pairs.add((_days(entry, invoice), entry.id, invoice.id))
        taken = set()
        for _, entry_id, invoice_id in sorted(pairs):
            if entry_id not in self.links and invoice_id not in taken:
                self.links[entry_id] = invoice_id
                taken.add(invoice_id)

    def follow(self) -> None:
        """Let an entry join the nearest linked entry with its supplier and number."""
        linked = defaultdict(list)
        free = [entry for entry in self._free_entries() if entry.number]
        for entry in self._entries if free else ():
            if entry.id in self.links:
                linked[entry.supplier, entry.number].append(entry)
        for entry in free:
            earlier = linked.get((entry.supplier, entry.number), [])[-_MOST_COMPARED:]
            nearest = min(earlier, key=lambda each: _days(entry, each), default=None)
            if nearest and _within(_DAYS_WITH_NUMBER, entry, nearest):
                self.links[entry.id] = self.links[nearest.id]

    def pool(self) -> None:
        """Where rows have no number, a day's entries and invoices of one supplier may match in sum only."""
        days: dict[Hashable, tuple[list[LinkCandidate], list[LinkCandidate]]] = defaultdict(lambda: ([], []))
        for entry in self._free_entries():
            days[entry.supplier, entry.date][0].append(entry)
        for invoice in self._free_invoices() if days else ():
            if (invoice.supplier, invoice.date) in days:
                days[invoice.supplier, invoice.date][1].append(invoice)
        for entries, invoices in days.values():
            lines = [invoice for invoice in invoices if invoice.loose]
            rows = [entry for entry in entries if not entry.number]
            options = (
                [(group, lines) for group in (entries, *([entry] for entry in entries))] if lines else []
            )
            options += [(rows, [invoice]) for invoice in invoices if rows]
            for booked, billed in options[:_MOST_COMPARED]:
                if abs(_net(booked) - _net(billed)) <= len(booked):
                    self.links |= {entry.id: billed[0].id for entry in booked}
                    break

    def _free_entries(self) -> list[LinkCandidate]:
        return [entry for entry in self._entries if entry.id not in self.links]

    def _free_invoices(self) -> list[LinkCandidate]:
        taken = set(self.links.values())
        return [invoice for invoice in self._invoices if invoice.id not in taken]


def _by(*parts: _Keys) -> _Keys:
    def keys(paper: LinkCandidate) -> Iterable[Hashable]:
        found: list[tuple[Hashable, ...]] = [()]
        for part in parts:
            found = [(*key, value) for value in part(paper) for key in found]
        return found

    return keys


def _supplier(paper: LinkCandidate) -> list[int]:
    return [paper.supplier]


def _number(paper: LinkCandidate) -> list[str]:
    return [paper.number] if paper.number else []


def _supplier_and_number(paper: LinkCandidate) -> list[tuple[int, str]]:
    return [(paper.supplier, paper.number)] if paper.number else []


def _bare_number(paper: LinkCandidate) -> list[str]:
    bare = _SEPARATORS.sub("", paper.number).lstrip("0")
    return [bare] if bare else []


def _amounts(paper: LinkCandidate) -> set[int]:
    return set(paper.amounts)


def _date(paper: LinkCandidate) -> list[datetime.date]:
    return [paper.date] if paper.date else []


def _near_dates(paper: LinkCandidate) -> list[int]:
    """Two periods, so that papers up to a month apart share one."""
    return [paper.date.toordinal() // 32, paper.date.toordinal() // 32 + 1] if paper.date else []


def _numbers_agree(entry: LinkCandidate, invoice: LinkCandidate) -> bool:
    """One side has no number and the days are close, or one number is the other's beginning or end."""
    if not (entry.number and invoice.number):
        return _within(_DAYS_WITHOUT_NUMBER, entry, invoice)
    short, long = sorted(("".join(_bare_number(each)) for each in (entry, invoice)), key=len)
    near = len(short) >= _TELLING_LENGTH or entry.date == invoice.date
    return near and len(short) > 2 and (long.startswith(short) or long.endswith(short))


def _corrects(entry: LinkCandidate, group: list[LinkCandidate]) -> bool:
    """Without a number, only the exact opposite of an entry belongs to it."""
    return bool(entry.number) or (len(group) == 1 and entry.amounts[0] == -group[0].amounts[0])


def _days(one: LinkCandidate, other: LinkCandidate) -> int:
    return abs((one.date - other.date).days) if one.date and other.date else 0


def _within(days: int, one: LinkCandidate, other: LinkCandidate) -> bool:
    return _days(one, other) <= days


def _in_time(paper: LinkCandidate) -> tuple[datetime.date, int]:
    return paper.date or datetime.date.max, paper.id


def _net(papers: Iterable[LinkCandidate]) -> int:
    return sum(paper.amounts[0] for paper in papers)
