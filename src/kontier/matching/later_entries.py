"""Entries that belong to an earlier one: its reversal, its rebooking, or a transfer to another account."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

from kontier.domain.journal import JournalEntry, Posting, PostingRole
from kontier.matching.heads import Head, days_between
from kontier.matching.ledger_evidence import DAYS_BEFORE, DAYS_WITH_NUMBER, Kinship, chronological, keys_of

_DAYS_TO_TRANSFER = 550  # the closing of a year may come late in the next
_MOVED = (PostingRole.EXPENSE, PostingRole.OTHER)


def group_by_document(entries: Sequence[Head]) -> list[list[int]]:
    """Entries without an invoice, grouped by document: an entry with its reversal and rebooking."""
    groups: list[list[Head]] = []
    latest: dict[Hashable, list[Head]] = {}
    for entry in sorted(entries, key=chronological):
        key = entry.supplier, keys_of(entry), 0 if keys_of(entry) else abs(entry.amounts[0])
        group = latest.get(key)
        if group and days_between(group[0], entry) <= DAYS_WITH_NUMBER and _corrects(entry, group):
            group.append(entry)
        else:
            latest[key] = [entry]
            groups.append(latest[key])
    return [[entry.id for entry in group] for group in groups]


def sources_of_transfers(
    transfers: Sequence[Head],
    entries: Sequence[Head],
    postings_of: Callable[[Iterable[int]], Mapping[int, Sequence[Posting]]],
    kinship: Callable[[int, int], Kinship],
) -> dict[int, int]:
    """By a transfer's id, the one entry with its number from whose account it takes an amount."""
    transfer_ids, by_number = {transfer.id for transfer in transfers}, defaultdict(list)
    for entry in entries if transfers else ():
        if entry.number and entry.id not in transfer_ids:
            by_number[keys_of(entry)].append(entry)
    transfers = [transfer for transfer in transfers if keys_of(transfer) in by_number]
    postings = postings_of(head.id for one in transfers for head in (one, *by_number[keys_of(one)]))
    held = {key: [row for row in rows if row.role is PostingRole.EXPENSE] for key, rows in postings.items()}
    sources = {}
    for transfer in sorted(transfers, key=chronological):
        rows = [row for row in postings[transfer.id] if row.role in _MOVED]
        fitting = {
            entry: any(booked.amount == -row.amount for booked, row in pairs)
            for entry in by_number[keys_of(transfer)]
            if 0 <= days_between(entry, transfer) <= _DAYS_TO_TRANSFER
            and kinship(transfer.supplier, entry.supplier)
            and (pairs := _taken_from(held[entry.id], rows))
        }
        likeliest = [entry for entry, is_exact in fitting.items() if is_exact] or list(fitting)
        if len({entry.supplier for entry in likeliest}) == 1:
            sources[transfer.id] = source = max(likeliest, key=chronological).id
            held[source] += rows
    return sources


def joined_postings(entries: Iterable[JournalEntry]) -> tuple[Posting, ...]:
    """The rows of one document's entries, in which a transfer's two sides count as costs."""
    return tuple(
        replace(row, role=PostingRole.EXPENSE) if is_transfer and row.role is PostingRole.OTHER else row
        for entry in entries
        for is_transfer in [all(row.role in (PostingRole.OTHER, PostingRole.VAT) for row in entry.postings)]
        for row in entry.postings
        if row.account
    )


def _taken_from(booked: Sequence[Posting], rows: Sequence[Posting]) -> list[tuple[Posting, Posting]]:
    return [
        (one, row)
        for one in booked
        for row in rows
        if one.account == row.account and one.amount * row.amount < 0
    ]


def _corrects(entry: Head, group: Sequence[Head]) -> bool:
    """Without a number, only an exact reversal does. With one, all but a contract's next instalment."""
    if not keys_of(entry):
        return len(group) == 1 and entry.amounts[0] == -group[0].amounts[0]
    standing = sum(earlier.amounts[0] for earlier in group)
    return entry.amounts[0] * standing <= 0 or days_between(group[0], entry) <= DAYS_BEFORE
