"""The pairs of amounts that an invoice and its journal rows could be compared by, plainest first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations

from kontier.domain.journal import Posting, PostingRole
from kontier.domain.reconciliation import Basis, Pairing

MOST_ACCOUNTS_TO_PAIR = 12

_ZERO = Decimal(0)
_COST = {PostingRole.EXPENSE, PostingRole.OTHER}


@dataclass(frozen=True, slots=True)
class Sides:
    """The lines' amounts, unrounded, and the accounts' totals, both in units of `unit`."""

    basis: Basis
    amounts: tuple[Decimal, ...]
    accounts: tuple[str, ...]
    totals: tuple[int, ...]
    unit: Decimal

    @property
    def difference(self) -> Decimal:
        return sum(self.totals) - sum(self.amounts, _ZERO)

    @property
    def size(self) -> float:
        """The range in which an arbitrary total would lie."""
        return float(sum(map(abs, self.amounts))) + 1

    def few_accounts(self) -> list[tuple[int, ...]]:
        """Each account and each pair of accounts, as long as another remains."""
        count = len(self.totals)
        largest = min(count - 1, 2 if count <= MOST_ACCOUNTS_TO_PAIR else 1)
        return [columns for size in range(1, largest + 1) for columns in combinations(range(count), size)]

    def without(self, columns: Sequence[int]) -> "Sides":
        kept = [column for column in range(len(self.totals)) if column not in columns]
        accounts = tuple(self.accounts[column] for column in kept)
        return replace(self, accounts=accounts, totals=tuple(self.totals[column] for column in kept))


def whole(value: Decimal) -> int:
    """Round as bookkeepers do."""
    return int(value.to_integral_value(ROUND_HALF_UP))


def as_printed(pairing: Pairing) -> Iterator[Sides]:
    """Net against net. Some invoices list VAT and the like as lines, so the most rows come first."""
    kinds = [{PostingRole.EXPENSE}, _COST]
    if all(line.vat_rate is None for line in pairing.lines):
        kinds += [_COST | {PostingRole.VAT}, set(PostingRole)]
    views = {tuple(row.role in roles for row in pairing.postings): roles for roles in reversed(kinds)}
    for roles in views.values():
        yield _sides(Basis.NET, _net(pairing), _rows(pairing, roles), lambda row: row.amount)


def net(pairing: Pairing) -> Sides:
    """Net lines against the expense rows, or against all rows of an entry that has none."""
    return _sides(Basis.NET, _net(pairing), _expenses(pairing), lambda row: row.amount)


def others(pairing: Pairing) -> Iterator[Sides]:
    """Gross, in the invoice's currency, converted, and with the opposite sign."""
    rows, printed = _expenses(pairing), _net(pairing)
    gross = [amount + tax for amount, tax in zip(printed, taxes(pairing), strict=True)]
    if gross != printed:
        yield _sides(Basis.GROSS, gross, rows, _as_written)
    if any(row.gross is not None for row in rows):
        yield _sides(Basis.GROSS, printed, rows, _as_written)
    for amounts in [printed] + [gross] * (gross != printed):
        if any(row.foreign_amount is not None for row in rows):
            yield _sides(Basis.FOREIGN, amounts, rows, _foreign_net if amounts is printed else _foreign)
        booked = sum(row.amount for row in rows)
        if pairing.foreign and booked * sum(amounts) > 0:
            rate = booked / sum(amounts, _ZERO)
            yield _sides(Basis.CONVERTED, [each * rate for each in amounts], rows, lambda row: row.amount)
    yield _sides(Basis.OPPOSITE_SIGN, [-each for each in printed], rows, lambda row: row.amount)


def taxes(pairing: Pairing) -> list[Decimal]:
    """Each line's VAT, unrounded."""
    return [(line.amount or _ZERO) * (line.vat_rate or 0) / 100 for line in pairing.lines]


def _net(pairing: Pairing) -> list[Decimal]:
    return [line.amount or _ZERO for line in pairing.lines]


def _rows(pairing: Pairing, roles: set[PostingRole]) -> list[Posting]:
    return [row for row in pairing.postings if row.role in roles]


def _expenses(pairing: Pairing) -> list[Posting]:
    return _rows(pairing, {PostingRole.EXPENSE}) or _rows(pairing, _COST)


def _as_written(row: Posting) -> Decimal:
    return row.amount if row.gross is None else row.gross


def _foreign(row: Posting) -> Decimal:
    return _as_written(row) if row.foreign_amount is None else row.foreign_amount


def _foreign_net(row: Posting) -> Decimal:
    return _foreign(row) * row.amount / row.gross if row.gross else _foreign(row)


def _sides(
    basis: Basis, amounts: Iterable[Decimal], rows: Sequence[Posting], value: Callable[[Posting], Decimal]
) -> Sides:
    scale = 1000 if any(row.amount * 100 % 1 for row in rows) else 100
    totals: dict[str, Decimal] = {}
    for row in rows:
        totals[row.account] = totals.get(row.account, _ZERO) + value(row)
    accounts = tuple(sorted(totals))
    return Sides(
        basis,
        tuple(amount * scale for amount in amounts),
        accounts,
        tuple(whole(totals[account] * scale) for account in accounts),
        1 / Decimal(scale),
    )
