"""An invoice's amounts and its journal totals, on each basis that they could be compared on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations

from kontier.domain.journal import Posting, PostingRole
from kontier.domain.reconciliation import Basis, Pairing

MAX_ACCOUNTS_TO_PAIR = 12

_ZERO = Decimal(0)
_COST_ROLES = {PostingRole.EXPENSE, PostingRole.OTHER}


@dataclass(frozen=True, slots=True)
class ComparableAmounts:
    """The lines' amounts, unrounded, and the accounts' totals, both in units of `unit`."""

    basis: Basis
    amounts: tuple[Decimal, ...]
    accounts: tuple[str, ...]
    totals: tuple[int, ...]
    unit: Decimal

    @property
    def difference(self) -> Decimal:
        """The sum of the totals less the sum of the amounts."""
        return sum(self.totals) - sum(self.amounts, _ZERO)

    @property
    def size(self) -> float:
        """The range in which an arbitrary total would lie."""
        return float(sum(map(abs, self.amounts))) + 1

    def small_account_sets(self) -> list[tuple[int, ...]]:
        """The columns of each single account and each pair of accounts, as long as another remains."""
        count = len(self.totals)
        largest = min(count - 1, 2 if count <= MAX_ACCOUNTS_TO_PAIR else 1)
        return [columns for size in range(1, largest + 1) for columns in combinations(range(count), size)]

    def without_accounts(self, columns: Sequence[int]) -> "ComparableAmounts":
        """The same amounts, with the accounts in these columns left out."""
        kept = [column for column in range(len(self.totals)) if column not in columns]
        accounts = tuple(self.accounts[column] for column in kept)
        return replace(self, accounts=accounts, totals=tuple(self.totals[column] for column in kept))


def round_half_up(value: Decimal) -> int:
    """Round to an integer, halves away from zero."""
    return int(value.to_integral_value(ROUND_HALF_UP))


def printed_amounts(pairing: Pairing) -> Iterator[ComparableAmounts]:
    """Net lines against net postings, for each set of posting roles that the lines might cover.

    Some invoices list VAT and the like as lines, so the set with the most postings comes first.
    """
    role_sets = [{PostingRole.EXPENSE}, _COST_ROLES]
    if all(line.vat_rate is None for line in pairing.lines):
        role_sets += [_COST_ROLES | {PostingRole.VAT}, set(PostingRole)]
    distinct_role_sets = {
        tuple(row.role in roles for row in pairing.postings): roles for roles in reversed(role_sets)
    }
    for roles in distinct_role_sets.values():
        yield _build(
            Basis.NET, _net_amounts(pairing), _postings_with_roles(pairing, roles), lambda row: row.amount
        )


def net_amounts(pairing: Pairing) -> ComparableAmounts:
    """Net lines against the expense rows, or against all rows of an entry that has none."""
    return _build(Basis.NET, _net_amounts(pairing), _expense_postings(pairing), lambda row: row.amount)


def on_other_bases(pairing: Pairing) -> Iterator[ComparableAmounts]:
    """The comparisons on the other bases: gross, in the invoice's currency, converted, and opposite sign."""
    rows, printed = _expense_postings(pairing), _net_amounts(pairing)
    gross = [amount + tax for amount, tax in zip(printed, line_taxes(pairing), strict=True)]
    if gross != printed:
        yield _build(Basis.GROSS, gross, rows, lambda row: row.written)
    if any(row.gross is not None for row in rows):
        yield _build(Basis.GROSS, printed, rows, lambda row: row.written)
    for amounts in [printed] + [gross] * (gross != printed):
        if any(row.foreign_amount is not None for row in rows):
            yield _build(
                Basis.FOREIGN, amounts, rows, _foreign_net_amount if amounts is printed else _foreign_amount
            )
        booked = sum(row.amount for row in rows)
        if pairing.foreign and booked * sum(amounts) > 0:
            rate = booked / sum(amounts, _ZERO)
            yield _build(Basis.CONVERTED, [amount * rate for amount in amounts], rows, lambda row: row.amount)
    yield _build(Basis.OPPOSITE_SIGN, [-amount for amount in printed], rows, lambda row: row.amount)


def line_taxes(pairing: Pairing) -> list[Decimal]:
    """Each line's VAT, unrounded."""
    return [(line.amount or _ZERO) * (line.vat_rate or 0) / 100 for line in pairing.lines]


def _net_amounts(pairing: Pairing) -> list[Decimal]:
    return [line.amount or _ZERO for line in pairing.lines]


def _postings_with_roles(pairing: Pairing, roles: set[PostingRole]) -> list[Posting]:
    return [row for row in pairing.postings if row.role in roles]


def _expense_postings(pairing: Pairing) -> list[Posting]:
    return _postings_with_roles(pairing, {PostingRole.EXPENSE}) or _postings_with_roles(pairing, _COST_ROLES)


def _foreign_amount(row: Posting) -> Decimal:
    return row.written if row.foreign_amount is None else row.foreign_amount


def _foreign_net_amount(row: Posting) -> Decimal:
    return _foreign_amount(row) * row.amount / row.gross if row.gross else _foreign_amount(row)


def _build(
    basis: Basis, amounts: Iterable[Decimal], rows: Sequence[Posting], value: Callable[[Posting], Decimal]
) -> ComparableAmounts:
    """Sum the postings by account, and scale both sides to cents, or to thousandths if a posting has them."""
    scale = 1000 if any(row.amount * 100 % 1 for row in rows) else 100
    totals: dict[str, Decimal] = {}
    for row in rows:
        totals[row.account] = totals.get(row.account, _ZERO) + value(row)
    accounts = tuple(sorted(totals))
    return ComparableAmounts(
        basis,
        tuple(amount * scale for amount in amounts),
        accounts,
        tuple(round_half_up(totals[account] * scale) for account in accounts),
        1 / Decimal(scale),
    )
