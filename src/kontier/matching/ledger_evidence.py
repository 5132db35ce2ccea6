"""Whether a journal entry books an invoice, given what the two have in common."""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from kontier.domain.journal import cleaned_number
from kontier.domain.stored import InvoiceSource
from kontier.matching.heads import Head, days_between
from kontier.matching.numbers import bare_number, is_mangled, is_near, number_keys

DAYS_BEFORE = 14  # an invoice of January may be booked in December, but last month's rent is another's
DAYS_WITH_AMOUNT = 300
DAYS_WITH_NUMBER = 150
_DAYS_WITH_OTHER_AMOUNT = 62
_DAYS_WITHOUT_NUMBER = 6
_BETWEEN_INSTALMENTS = range(25, 96)
_DISTINCTIVE_LENGTH = 5
_DIGITS = re.compile(r"\d")


class Kinship(IntEnum):
    """Whether an entry's supplier is an invoice's. It is `possible` where the ledger does not name one."""

    OTHER = 0
    POSSIBLE = 1
    SAME = 2


@dataclass(frozen=True, slots=True)
class LedgerEvidence:
    """Tests of an entry and an invoice. Each says what it takes the two to share already.

    `contracts` are the suppliers and numbers that name an instalment only together with its day.
    """

    kinship: Callable[[int, int], Kinship]
    contracts: Collection[tuple[int, str]] = ()

    def same_amount(self, entry: Head, invoice: Head) -> bool:
        """Number and amount are equal. A short number needs its supplier, or a near day."""
        days, kinship = days_between(invoice, entry), self.kinship(entry.supplier, invoice.supplier)
        if self._is_another_instalment(entry, invoice):
            return False
        if kinship is Kinship.POSSIBLE:
            return -DAYS_BEFORE <= days <= (DAYS_WITH_NUMBER if _is_distinctive(entry) else DAYS_BEFORE)
        return kinship is Kinship.SAME and -DAYS_BEFORE <= days <= DAYS_WITH_AMOUNT

    def other_amount(self, entry: Head, invoice: Head) -> bool:
        """The number is equal. Only a table may list a credit note with the sign of an invoice."""
        needed = Kinship.POSSIBLE if _is_distinctive(entry) else Kinship.SAME
        if self.kinship(entry.supplier, invoice.supplier) < needed or self._is_another_instalment(
            entry, invoice
        ):
            return False
        if entry.amounts[0] * invoice.amounts[0] < 0:
            is_unsigned = invoice.source is InvoiceSource.TABLE and invoice.amounts[0] > 0
            return is_unsigned and entry.date == invoice.date and -invoice.amounts[0] in entry.amounts
        return -DAYS_BEFORE <= days_between(invoice, entry) <= _DAYS_WITH_OTHER_AMOUNT

    def rewritten_number(self, entry: Head, invoice: Head) -> bool:
        """Supplier and amount are equal. The number lacks its leading letters, or is mangled."""
        if entry.date == invoice.date and is_mangled(entry.number, invoice.number):
            return True
        short, long = sorted((bare_number(entry.number), bare_number(invoice.number)), key=len)
        is_bare = len(short) > 3 and long.endswith(short) and long.removesuffix(short).rstrip("0").isalpha()
        return is_bare and short.isdecimal() and days_between(invoice, entry) >= -DAYS_BEFORE

    def credit(self, entry: Head, invoice: Head) -> bool:
        """Supplier and amount are equal, and the entry has the number of the invoice that it reduces."""
        return invoice.amounts[0] < 0 and abs(days_between(invoice, entry)) <= _DAYS_WITHOUT_NUMBER

    def without_number(self, entry: Head, invoice: Head) -> bool:
        """The amount is equal. One side has no number, or only the start or end of the other's."""
        if not self.kinship(entry.supplier, invoice.supplier) or self._is_another_instalment(entry, invoice):
            return False
        if not (keys_of(entry) and keys_of(invoice)):
            return abs(days_between(invoice, entry)) <= _DAYS_WITHOUT_NUMBER
        short, long = sorted((bare_number(entry.number), bare_number(invoice.number)), key=len)
        near = len(short) >= _DISTINCTIVE_LENGTH or (len(short) > 2 and entry.date == invoice.date)
        is_cut = long.startswith(short) or long.endswith(short)
        return near and is_cut and days_between(invoice, entry) >= -DAYS_BEFORE

    def voucher_number(self, entry: Head, invoice: Head) -> bool:
        """Supplier and amount are equal. The entry's number is of another series, so it is not the next."""
        one, other = (_DIGITS.sub("", bare_number(head.number)) for head in (entry, invoice))
        lengths = abs(len(bare_number(entry.number)) - len(bare_number(invoice.number)))
        is_other_series = one != other or lengths > 1
        return entry.date == invoice.date and is_other_series and not is_near(entry.number, invoice.number)

    def short_number(self, entry: Head, invoice: Head) -> bool:
        """Number and day are equal, in a ledger that may not name the supplier."""
        same_sign = entry.amounts[0] * invoice.amounts[0] >= 0
        return same_sign and bool(self.kinship(entry.supplier, invoice.supplier))

    def _is_another_instalment(self, entry: Head, invoice: Head) -> bool:
        return abs(days_between(invoice, entry)) > DAYS_BEFORE and any(
            (head.supplier, head.number) in self.contracts for head in (entry, invoice)
        )


def contract_numbers(*sides: Iterable[Head]) -> set[tuple[int, str]]:
    """The suppliers and numbers under which one side has the same amount every month or quarter."""
    contracts = set()
    for heads in sides:
        days = defaultdict(list)
        for head in heads:
            if head.number and head.date:
                days[head.supplier, head.number, head.amounts[0]].append(head.date.toordinal())
        for key, own in days.items():
            if own[1:] and any(
                later - earlier in _BETWEEN_INSTALMENTS for earlier, later in pairwise(sorted(own))
            ):
                contracts.add(key[:2])
    return contracts


def keys_of(head: Head) -> tuple[str, ...]:
    """The forms in which a head's number is compared."""
    return _keys(head.number)


def chronological(head: Head) -> tuple[object, ...]:
    """An order of heads in which the order of their arrival only parts equals."""
    return head.date or datetime.date.max, head.number, head.amounts, head.id


@lru_cache(maxsize=1 << 16)
def _keys(number: str) -> tuple[str, ...]:
    if number.isascii():
        return number_keys(number)
    return tuple(dict.fromkeys((*number_keys(number), *number_keys(cleaned_number(number)))))


def _is_distinctive(head: Head) -> bool:
    return len(head.number) >= _DISTINCTIVE_LENGTH
