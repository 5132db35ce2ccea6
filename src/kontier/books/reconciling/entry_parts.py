"""Taking apart an entry that books several invoices, so that each has an entry of its own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.exporting.ready import reversed_ids
from kontier.domain.journal import Posting, PostingRole
from kontier.domain.money import cents
from kontier.domain.stored import StoredEntry, StoredInvoice
from kontier.matching.collective_entries import numbers_in
from kontier.matching.numbers import number_keys
from kontier.store import documents, invoices, journal

_ODDS_OF_A_HINT = 1000.0
_CLEAR = 0.9


def renew_parts(connection: Connection, shared: Mapping[int, tuple[int, ...]]) -> None:
    """Give each of these entries a part for each of its invoices, and remove all other parts."""
    current = defaultdict(list)
    for part in journal.parts(connection):
        current[part.part_of].append(part)
    kept = {
        key for key, parts in current.items() if {part.invoice_id for part in parts} == {*shared.get(key, ())}
    }
    journal.remove(connection, [part.id for key in current.keys() - kept for part in current[key]])
    for whole in journal.by_ids(connection, shared.keys() - kept):
        billed = invoices.by_ids(connection, shared[whole.id])
        rows = [row for row in whole.entry.postings if row.role is PostingRole.EXPENSE]
        nets = _nets(connection, billed)
        shares = _by_rows(rows, billed, nets) or _by_lines(rows, billed) or _in_proportion(rows, nets)
        parts = [
            StoredEntry(
                key, whole.supplier_id, replace(whole.entry, postings=tuple(share)), whole.file_id, one.id
            )
            for key, one, share in zip(journal.new_ids(connection, len(billed)), billed, shares, strict=True)
        ]
        journal.add(connection, parts, part_of=[whole.id] * len(parts))


def _nets(connection: Connection, billed: Sequence[StoredInvoice]) -> list[Decimal]:
    """Each invoice's share of the entry. A reissue went out less the version that it replaces."""
    sent = documents.exported_entries(connection, [one.id for one in billed])
    return [
        sum((item.net for item in sent[one.id].postings), Decimal(0))
        if one.id in sent and reversed_ids(sent[one.id]) & sent.keys()
        else one.net
        for one in billed
    ]


def _by_rows(
    rows: Sequence[Posting], billed: Sequence[StoredInvoice], nets: Sequence[Decimal]
) -> list[list[Posting]]:
    """Each invoice's rows, if whole rows add up to it. A row's text may name its invoice."""
    hints = [
        [bool(numbers_in(row.text) & {*number_keys(one.invoice.number)}) for one in billed] for row in rows
    ]
    owners = _assignment([row.amount for row in rows], nets, hints)
    return [
        [row for row, owner in zip(rows, owners, strict=True) if owner == index]
        for index in range(len(billed) if owners else 0)
    ]


def _by_lines(rows: Sequence[Posting], billed: Sequence[StoredInvoice]) -> list[list[Posting]]:
    """Each invoice's share of the accounts, if it is clear which lines add up to which."""
    by_account = defaultdict(list)
    for row in rows:
        by_account[row.account].append(row)
    groups = list(by_account.values())
    lines = [stored.line for one in billed for stored in one.lines if stored.line.amount]
    totals = [sum((row.amount for row in group), Decimal(0)) for group in groups]
    hints = [[line.account == account for account in by_account] for line in lines]
    columns = _assignment([line.amount or Decimal(0) for line in lines], totals, hints)
    shares: dict[int, list[Posting]] = {one.id: [] for one in billed if columns}
    for line, column in zip(lines, columns, strict=False):
        row = max(groups[column], key=lambda row: abs(row.amount))
        shares[line.invoice_id].append(_scaled(row, (line.amount or 0) / (row.amount or Decimal(1))))
    return list(shares.values())


def _in_proportion(rows: Sequence[Posting], nets: Sequence[Decimal]) -> list[list[Posting]]:
    total = sum(nets) or Decimal(1)
    return [[_scaled(row, net / total) for row in rows] for net in nets]


def _scaled(row: Posting, factor: Decimal) -> Posting:
    gross, foreign = (amount and cents(amount * factor) for amount in (row.gross, row.foreign_amount))
    return replace(row, amount=cents(row.amount * factor), gross=gross, foreign_amount=foreign)


def _assignment(amounts: Sequence[Decimal], totals: Sequence[Decimal], hints: list[list[bool]]) -> list[int]:
    """For each amount the index of the total that it is part of; nothing unless all are clear."""
    from kontier.reconcile.knapsack import LARGEST_SUM
    from kontier.reconcile.solver import solve

    items, classes = ([round(100 * amount) for amount in side] for side in (amounts, totals))
    if not (items and classes) or sum(map(abs, items + classes)) >= LARGEST_SUM // 2:
        return []
    odds = [[_ODDS_OF_A_HINT if hint else 1.0 for hint in row] for row in hints]
    solution = solve(items, classes, odds, tolerance=2)
    if solution.assignment is None or solution.probabilities.max(axis=1).min() < _CLEAR:
        return []
    return list(solution.assignment.tolist())
