"""Finding the journal entries that book several invoices at once."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from kontier.matching.heads import Head, days_between
from kontier.matching.ledger_evidence import DAYS_BEFORE, DAYS_WITH_NUMBER, Kinship, keys_of
from kontier.matching.numbers import bare_number

_WORDS = re.compile(r"[^\W_]+")
_WORDS_OF_A_NUMBER = 5
_DAYS_COLLECTED = 31
_MOST_INVOICES = 200


def collective_entries(
    entries: Sequence[Head],
    invoices: Sequence[Head],
    texts_of: Callable[[Iterable[int]], Mapping[int, Sequence[str]]] | None,
    kinship: Callable[[int, int], Kinship],
    allowed: Callable[[Head, int], bool],
) -> dict[int, tuple[int, ...]]:
    """By entry id, two or more invoices that add up to it exactly.

    With `texts_of`, the entry's number or texts must name one of them. Without, it must have no number.
    """
    days = [invoice.date for invoice in invoices if invoice.date]
    if len(invoices) < 2 or not days:
        return {}
    by_number, by_supplier = defaultdict(list), defaultdict(list)
    for invoice in invoices:
        by_supplier[invoice.supplier].append(invoice)
        for key in keys_of(invoice):
            by_number[key].append(invoice)
    first, last = min(days).toordinal() - DAYS_BEFORE, max(days).toordinal() + DAYS_WITH_NUMBER
    entries = [entry for entry in entries if entry.date and first <= entry.date.toordinal() <= last]
    texts = texts_of(entry.id for entry in entries) if texts_of else {}
    found: dict[int, tuple[int, ...]] = {}
    taken: set[int] = set()

    def is_free(entry: Head, invoice: Head) -> bool:
        earliest = -DAYS_WITH_NUMBER if invoice.amounts[0] < 0 else -DAYS_BEFORE  # a credit note comes later
        in_time = earliest <= days_between(invoice, entry) <= DAYS_WITH_NUMBER
        return in_time and invoice.id not in taken and allowed(entry, invoice.id)

    for entry in entries:
        keys = numbers_in(entry.number, *texts.get(entry.id, ())) if texts_of else set()
        mentioned = {invoice for key in keys for invoice in by_number.get(key, ())}
        named = [one for one in mentioned if is_free(entry, one) and kinship(entry.supplier, one.supplier)]
        if not named and (texts_of or entry.number):
            continue
        own = by_supplier[min(one.supplier for one in named) if named else entry.supplier]
        others = [one for one in own[-_MOST_INVOICES:] if one not in named and is_free(entry, one)]
        if group := next(filter(lambda group: _adds_up(entry, group), _groups(entry, named, others)), None):
            found[entry.id] = tuple(sorted(invoice.id for invoice in group))
            taken.update(found[entry.id])
    return found


def numbers_in(*texts: str) -> set[str]:
    """Every run of words in these texts that could be an invoice number, in its bare form."""
    return {
        bare_number("".join(words[start:stop]))
        for words in map(_WORDS.findall, texts)
        for start in range(len(words))
        for stop in range(start + 1, min(start + _WORDS_OF_A_NUMBER, len(words)) + 1)
    }


def _groups(entry: Head, named: list[Head], others: list[Head]) -> Iterator[list[Head]]:
    """The named invoices; then with the supplier's others of the day or month, or the only that fits."""
    yield named
    if any(set(invoice.amounts) & set(entry.amounts) for invoice in named):
        return
    for days in (0, _DAYS_COLLECTED):
        yield named + [other for other in others if 0 <= days_between(other, entry) <= days]
    near = (other for other in others if named and abs(days_between(other, entry)) <= _DAYS_COLLECTED)
    if len(fitting := [other for other in near if _adds_up(entry, [*named, other])]) == 1:
        yield named + fitting


def _adds_up(entry: Head, invoices: Sequence[Head]) -> bool:
    """Whether there are several, and their net or gross amounts add up to the entry."""
    sums = (sum(invoice.amounts[place] for invoice in invoices) for place in (0, -1))
    return len(invoices) > 1 and any(total in entry.amounts for total in sums)
