"""Linking journal entries to the invoices that they book, in passes from the strongest evidence down.

A link is *proved* by the invoice's number. Without that it is *circumstantial*: supplier, amount and day fit,
and nothing else does. Whatever is weaker stays unlinked, and so does a waiting invoice on a mere guess.
"""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from kontier.domain.stored import InvoiceSource
from kontier.matching.collective_entries import collective_entries
from kontier.matching.guesses import Link, does_without_numbers, guesses
from kontier.matching.heads import Head, days_between
from kontier.matching.ledger_evidence import (
    DAYS_BEFORE,
    DAYS_WITH_AMOUNT,
    DAYS_WITH_NUMBER,
    Kinship,
    LedgerEvidence,
    chronological,
    contract_numbers,
    keys_of,
)

_MAX_COMPARISONS = 50

_Keys = Callable[[Head], Iterable[Hashable]]
_PairTest = Callable[[Head, Head], bool]
Links = dict[int, tuple[int, ...]]
"""By entry id, the ids of the invoices that it books."""


@dataclass(frozen=True, slots=True)
class Circumstances:
    """What linking knows besides the heads.

    `verdicts` are by invoice id and entry id. `exported` and `confirmed` hold the ids of the invoices that
    have gone out, and that wait to. `texts_of` gives entries' booking texts by their ids.
    """

    kinship: Callable[[int, int], Kinship]
    texts_of: Callable[[Iterable[int]], Mapping[int, Sequence[str]]]
    verdicts: Mapping[tuple[int, int], bool]
    exported: Collection[int] = ()
    confirmed: Collection[int] = ()


class Linking(NamedTuple):
    """The links that stand, and the guesses that are left to a person."""

    links: Links
    guesses: list[Link]


def link(entries: Sequence[Head], invoices: Sequence[Head], known: Circumstances) -> Linking:
    """The invoices of each entry that has any. Reversals and corrections join their invoice's entry."""
    if not (entries and invoices):
        return Linking({}, [])
    linker = _Linker(entries, invoices, known)
    evidence = LedgerEvidence(known.kinship, contract_numbers(entries, invoices))
    linker.by_key(_supplier_number_and_amount, evidence.same_amount)
    if len(linker.links) == len(entries):
        return Linking(linker.links, linker.take_guesses(set(linker.links)))
    linker.by_key(_each(keys_of, _amounts), evidence.same_amount)
    linker.by_key(_each(_supplier, _amounts, _weeks), evidence.rewritten_number)
    linker.collectively(named=True)
    linker.follow_ups(lambda entry, first: entry.amounts[0] == -first.amounts[0] and entry.date != first.date)
    linker.by_key(_each(_supplier, keys_of), evidence.other_amount)
    linker.by_key(_each(keys_of, _day), evidence.other_amount)
    numbers = {(entry.supplier, entry.number) for entry in entries if entry.id in linker.links}
    linker.by_key(
        _each(_supplier, _amounts, _weeks),
        lambda entry, invoice: (entry.supplier, entry.number) in numbers and evidence.credit(entry, invoice),
    )
    linker.follow_ups()

    proved = set(linker.links)
    # Some ledgers write their own voucher numbers, but then for all of a supplier's invoices.
    numbering = {supplier for supplier, _ in numbers}
    linker.by_key(
        _each(_supplier, _amounts, _weeks),
        lambda entry, invoice: (
            evidence.without_number(entry, invoice)
            or (entry.supplier not in numbering and evidence.voucher_number(entry, invoice))
        ),
        only_plain=True,
    )
    linker.by_key(_each(_amounts, _day), evidence.without_number, only_plain=True)
    linker.by_key(_each(keys_of, _day), evidence.short_number, only_plain=True)
    linker.by_daily_sums()
    linker.collectively(named=False)
    doubted = linker.take_guesses(proved)
    linker.follow_ups()
    return Linking(linker.links, doubted)


def invoice_date_range(entries: Sequence[Head]) -> tuple[datetime.date, datetime.date]:
    """The first and last day of any dated invoice that `link` could give to one of these entries."""
    days = [entry.date.toordinal() for entry in entries if entry.date]
    if not days or len(days) < len(entries):
        return datetime.date.min, datetime.date.max
    first = max(min(days) - DAYS_WITH_AMOUNT, datetime.date.min.toordinal())
    last = min(max(days) + DAYS_WITH_AMOUNT, datetime.date.max.toordinal())
    return datetime.date.fromordinal(first), datetime.date.fromordinal(last)


class _Linker:
    """Collects links, people's first. Each pass sees only what is still unlinked."""

    def __init__(self, entries: Sequence[Head], invoices: Sequence[Head], known: Circumstances) -> None:
        self._entries = {entry.id: entry for entry in sorted(entries, key=chronological)}
        self._invoices = {invoice.id: invoice for invoice in sorted(invoices, key=chronological)}
        self._known = known
        self.links: Links = {}
        for (invoice_id, entry_id), same in sorted(known.verdicts.items()):
            if same and invoice_id in self._invoices and entry_id in self._entries:
                self.links[entry_id] = (*self.links.get(entry_id, ()), invoice_id)

    def by_key(self, keys: _Keys, fits: _PairTest, *, only_plain: bool = False) -> None:
        """Link entries and invoices that share a key, one to one, the nearest in time first.

        With `only_plain`, a waiting invoice is linked only if neither it nor the entry fits another.
        """
        entries, invoices = self._unlinked()
        index: dict[Hashable, list[int]] = defaultdict(list)
        for place, invoice in enumerate(invoices):
            for key in keys(invoice):
                index[key].append(place)
        seen: Counter[Hashable] = Counter()
        pairs = set()
        for rank, entry in enumerate(entries if index else ()):
            for key in filter(index.__contains__, keys(entry)):
                # Among very many equal documents, the n-th entry is compared with about the n-th invoice.
                start = max(min(seen[key] - _MAX_COMPARISONS // 2, len(index[key]) - _MAX_COMPARISONS), 0)
                seen[key] += 1
                for place in index[key][start : start + _MAX_COMPARISONS]:
                    if fits(entry, invoices[place]) and self._allowed(entry, invoices[place].id):
                        pairs.add((abs(days_between(entry, invoices[place])), rank, place))
        by_entry, by_invoice = (Counter(pair[side] for pair in pairs if only_plain) for side in (1, 2))
        taken = set()
        for _, rank, place in sorted(pairs):
            is_plain = (
                not only_plain or by_entry[rank] + by_invoice[place] == 2 or self._has_left(invoices[place])
            )
            if is_plain and entries[rank].id not in self.links and place not in taken:
                self.links[entries[rank].id] = (invoices[place].id,)
                taken.add(place)

    def collectively(self, *, named: bool) -> None:
        """Link the entries that book several invoices, and either name one of them or none."""
        entries, invoices = self._unlinked()
        received = [invoice for invoice in invoices if not invoice.is_ledgers]
        known = self._known
        self.links |= collective_entries(
            entries, received, known.texts_of if named else None, known.kinship, self._allowed
        )

    def follow_ups(self, fits: _PairTest = lambda *_: True) -> None:
        """Let reversals and corrections join the nearest linked entry with their supplier and number."""
        unlinked = [entry for entry in self._entries.values() if entry.id not in self.links and entry.number]
        linked, totals = defaultdict(list), Counter[tuple[int, ...]]()
        for entry in self._entries.values() if unlinked else ():
            if len(self.links.get(entry.id, ())) == 1:
                linked[entry.supplier, keys_of(entry)].append(entry)
                totals[self.links[entry.id]] += entry.amounts[0]
        for entry in unlinked:
            if not (same_number := linked.get((entry.supplier, keys_of(entry)))):
                continue
            first = min(same_number[-_MAX_COMPARISONS:], key=lambda other: abs(days_between(other, entry)))
            target, days, amount = self.links[first.id], days_between(first, entry), entry.amounts[0]
            missing = self._invoices[target[0]].amounts[0] - totals[target]
            # A contract's number comes again every month, and then books another invoice.
            corrects = (
                amount * first.amounts[0] <= 0 or days <= DAYS_BEFORE or abs(missing - amount) < abs(missing)
            )
            in_time = -DAYS_BEFORE <= days <= DAYS_WITH_NUMBER
            if corrects and in_time and fits(entry, first) and self._allowed(entry, target[0]):
                self.links[entry.id] = target
                totals[target] += amount

    def by_daily_sums(self) -> None:
        """Where numbers are missing, link a supplier's entries and invoices of one day by their sums."""
        entries, invoices = self._unlinked()
        days: dict[Hashable, tuple[list[Head], list[Head]]] = defaultdict(lambda: ([], []))
        for invoice in invoices:
            days[invoice.supplier, invoice.date][1].append(invoice)
        for entry in entries:
            if (entry.supplier, entry.date) in days:
                days[entry.supplier, entry.date][0].append(entry)
        for booked, billed in days.values():
            lines = [line for line in billed if line.source is InvoiceSource.HISTORY and not line.number]
            rows = [entry for entry in booked if not entry.number]
            options = [
                (group, lines) for group in (booked, *([entry] for entry in booked)) if group and lines
            ]
            fitting = [(rows, [invoice]) for invoice in billed if rows and _sums_agree(rows, [invoice])]
            for group, same in [*options[:_MAX_COMPARISONS], *fitting[: len(fitting) == 1]]:
                if _sums_agree(group, same) and all(self._allowed(entry, same[0].id) for entry in group):
                    self.links |= {entry.id: (same[0].id,) for entry in group}
                    break

    def take_guesses(self, proved: Collection[int]) -> list[Link]:
        """Take back and return the links that could keep an invoice from the export by mistake.

        An entry that names several invoices and has their sum is no guess, whatever its day.
        """
        judged = {invoice_id for (invoice_id, _), same in self._known.verdicts.items() if same}
        waiting = [
            Link(self._entries[entry_id], self._invoices[key], entry_id in proved)
            for entry_id, keys in self.links.items()
            if not (keys[1:] and entry_id in proved) and judged.isdisjoint(keys)
            for key in keys
            if not self._has_left(self._invoices[key])
        ]
        entries = self._entries.values()
        is_unnumbered = does_without_numbers(entries, len(proved), len(self.links) - len(proved))
        doubted = guesses(waiting, entries, self._known.confirmed, is_unnumbered=is_unnumbered)
        for entry_id in {guess.entry.id for guess in doubted}:
            del self.links[entry_id]
        return doubted

    def _has_left(self, invoice: Head) -> bool:
        return invoice.is_ledgers or invoice.id in self._known.exported

    def _allowed(self, entry: Head, invoice_id: int) -> bool:
        return self._known.verdicts.get((invoice_id, entry.id), True)

    def _unlinked(self) -> tuple[list[Head], list[Head]]:
        """The unlinked entries and invoices, or nothing if one side has none."""
        taken = {invoice_id for ids in self.links.values() for invoice_id in ids}
        entries = [entry for entry in self._entries.values() if entry.id not in self.links]
        invoices = [invoice for invoice in self._invoices.values() if invoice.id not in taken]
        return (entries, invoices) if entries and invoices else ([], [])


def _each(*parts: _Keys) -> _Keys:
    """A key function that gives every combination of these functions' keys."""
    return lambda head: product(*[part(head) for part in parts])


def _supplier_number_and_amount(head: Head) -> list[Hashable]:
    """The key of the first pass, which sees every head and is therefore spelled out."""
    return [(head.supplier, number, amount) for number in keys_of(head) for amount in set(head.amounts)]


def _supplier(head: Head) -> list[int]:
    return [head.supplier]


def _amounts(head: Head) -> set[int]:
    return set(head.amounts)


def _day(head: Head) -> list[datetime.date]:
    return [head.date] if head.date else []


def _weeks(head: Head) -> list[int]:
    """Two consecutive 32-day periods, so that documents up to a month apart share one."""
    return [head.date.toordinal() // 32, head.date.toordinal() // 32 + 1] if head.date else []


def _sums_agree(entries: Sequence[Head], invoices: Sequence[Head]) -> bool:
    booked, billed = (sum(head.amounts[0] for head in heads) for heads in (entries, invoices))
    return abs(booked - billed) <= len(entries)
