"""Telling the links that may keep a waiting invoice from the export from those that a person must confirm."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from kontier.domain.records import Likeness
from kontier.matching.heads import Head, days_between
from kontier.matching.numbers import same_number

_DAYS_WITH_NUMBER = 6  # any further, and it may be next week's charge under a contract's number
_LINKS_OF_A_HABIT = 3
_LINKS_TO_LEARN_FROM = 10


class Link(NamedTuple):
    """An entry, and an invoice that it seems to book and that has not gone out."""

    entry: Head
    invoice: Head
    by_number: bool

    @property
    def is_on_time(self) -> bool:
        """Whether the entry has the invoice's day, or its number and nearly its day."""
        return abs(days_between(self.invoice, self.entry)) <= (_DAYS_WITH_NUMBER if self.by_number else 0)

    @property
    def likeness(self) -> Likeness:
        """What the two have in common."""
        if not (self.entry.number and same_number(self.entry.number, self.invoice.number)):
            return Likeness.SIMILAR_NUMBER if self.by_number else Likeness.SAME_AMOUNT
        is_equal = not {*self.entry.amounts}.isdisjoint(self.invoice.amounts)
        return Likeness.OTHER_DATE if is_equal else Likeness.OTHER_AMOUNT


def guesses(
    waiting: Sequence[Link], entries: Collection[Head], confirmed: Collection[int], *, is_unnumbered: bool
) -> list[Link]:
    """The links that are only guesses. An invoice's links stand or fall together, and so do an entry's.

    Many entries on other days than their undecided invoices show a journal that is there to be learned from.
    """
    by_invoice = _by_invoice(waiting)
    late = {key for key, links in by_invoice.items() if not any(link.is_on_time for link in links)}
    last_day = max((entry.date for entry in entries if entry.date), default=None)
    learned = {
        key
        for key in late
        if key not in confirmed and (day := by_invoice[key][0].invoice.date) and last_day and day <= last_day
    }
    doubted = late - learned if len(learned) >= _LINKS_TO_LEARN_FROM else late
    doubted |= {
        key
        for key, links in by_invoice.items()
        if not any(link.by_number for link in links)
        and (key in confirmed or (links[0].invoice.is_printed and not is_unnumbered))
    }
    entry_ids = {link.entry.id for key in doubted for link in by_invoice[key]}
    return [link for link in waiting if link.entry.id in entry_ids]


def does_without_numbers(entries: Collection[Head], by_number: int, by_circumstances: int) -> bool:
    """Whether a ledger with so many links of each kind mostly lacks the invoices' numbers."""
    return by_circumstances >= max(by_number, _LINKS_OF_A_HABIT) or not any(entry.number for entry in entries)


def _by_invoice(links: Sequence[Link]) -> Mapping[int, list[Link]]:
    grouped = defaultdict(list)
    for link in links:
        grouped[link.invoice.id].append(link)
    return grouped
