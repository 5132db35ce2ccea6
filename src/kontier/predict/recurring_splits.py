"""Finding the split that a line would have on an account."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from kontier.domain.accounts import Account, current_account
from kontier.domain.coding import Coding
from kontier.domain.suggestions import SplitBasis, SplitEvidence
from kontier.graph.codes import Array
from kontier.predict.history import History
from kontier.predict.purchases import SplitPurchase

_SUPPLIER_PURCHASES, _ACCOUNT_PURCHASES = 6, 20
_MIN_FOR_SUPPLIER, _MIN_FOR_ACCOUNT = 2, 4
_MIN_ACCOUNT_SHARE = 0.9
_MIN_DISTINCT_TOTALS = 3
"""Rows with different texts are one purchase only if their ratio holds while the total varies."""
_ROWS_SEARCHED = 300


@dataclass(frozen=True, slots=True)
class LearnedSplit:
    """A coding in percentages with the largest part first, and why it is expected."""

    coding: Coding
    evidence: SplitEvidence


class RecurringSplits:
    """The splits of one history. `accounts` are those that any split has touched."""

    def __init__(
        self, history: History, chart: Mapping[str, Account], purchases: Iterable[SplitPurchase]
    ) -> None:
        self._history, self._chart = history, chart
        self._by_line = {line_id: purchase for purchase in purchases for line_id in purchase.line_ids}
        written = {account for purchase in self._by_line.values() for account, _ in purchase.destinations}
        self.accounts = {current_account(account, chart) for account in written} & set(history.accounts)
        has_split = np.isin(history.columns["id"], list(self._by_line))
        self._suppliers = set(history.columns["supplier"][has_split])
        self._rows = cache(self._rows_on)
        self._usual_on_account = cache(self._account_split)

    def find(self, account: str, supplier: int, signature: int) -> LearnedSplit | None:
        """The split with this account that a line with these codes for supplier and wording would have."""
        if account not in self.accounts or not (
            supplier in self._suppliers or self._usual_on_account(account)
        ):
            return None
        columns, rows = self._history.columns, self._rows(account)
        own = rows[columns["supplier"][rows] == supplier] if supplier else rows[:0]
        alike = own[columns["signature"][own] == signature]
        if len(alike):
            last = alike[columns["revision"][alike].argmax()]
            if columns["decided"][last]:
                return self._as_decided(last, alike)
        for candidates in (alike, own):
            if len(recent := self._recent(candidates, _SUPPLIER_PURCHASES)) >= _MIN_FOR_SUPPLIER:
                matching = _commonest(recent)
                is_usual = len(matching) >= _MIN_FOR_SUPPLIER and 2 * len(matching) > len(recent)
                return self._learned(SplitBasis.SUPPLIER, matching, len(recent)) if is_usual else None
        return self._usual_on_account(account)

    def _as_decided(self, row: int, alike: Array) -> LearnedSplit | None:
        if not (decided := self._purchase_at(row)):
            return None
        recent = self._recent(alike, _SUPPLIER_PURCHASES)
        others = [
            other for other in recent if other and other is not decided and other.is_split_like(decided)
        ]
        return self._learned(SplitBasis.DECISION, [decided, *others], max(len(recent), len(others) + 1))

    def _account_split(self, account: str) -> LearnedSplit | None:
        rows = self._rows(account)
        recent = self._recent(rows, _ACCOUNT_PURCHASES)
        matching = _commonest(recent)
        if len(matching) < max(_MIN_FOR_ACCOUNT, _MIN_ACCOUNT_SHARE * len(recent)):
            return None
        # How one supplier's bills are shared by cost centres says nothing of another's.
        suppliers = np.unique(self._history.columns["supplier"][rows[:_ROWS_SEARCHED]])
        if matching[0].destinations[0][1] is not None and len(suppliers) < 2:
            return None
        return self._learned(SplitBasis.ACCOUNT, matching, len(recent))

    def _learned(self, basis: SplitBasis, matching: Sequence[SplitPurchase], of: int) -> LearnedSplit | None:
        coding = tuple(
            replace(part, account=current_account(part.account, self._chart) or "")
            for part in matching[0].coding
        )
        is_open = all(part.account for part in coding)
        is_split = len({(part.account, part.cost_centre) for part in coding}) > 1
        return LearnedSplit(coding, SplitEvidence(basis, len(matching), of)) if is_open and is_split else None

    def _rows_on(self, account: str) -> Array:
        """An account's rows, newest first."""
        return np.flatnonzero(self._history.labels == self._history.accounts.index(account))[::-1]

    def _recent(self, rows: Array, count: int) -> list[SplitPurchase | None]:
        """The newest purchases among these rows. A supplier's unsplit rows of one day count as one None."""
        columns, rows = self._history.columns, rows[:_ROWS_SEARCHED]
        recent: dict[object, SplitPurchase | None] = {}
        for row in rows:
            purchase = self._purchase_at(row)
            recent[purchase or (columns["supplier"][row], columns["day"][row])] = purchase
            if len(recent) == count:
                break
        return list(recent.values())

    def _purchase_at(self, row: int) -> SplitPurchase | None:
        """A history's row that a person has corrected no longer belongs to its document's split."""
        columns = self._history.columns
        purchase = self._by_line.get(int(columns["id"][row]))
        is_corrected = purchase and columns["decided"][row] and len(set(purchase.line_ids)) > 1
        return None if is_corrected else purchase


def _commonest(recent: Sequence[SplitPurchase | None]) -> list[SplitPurchase]:
    """The most purchases that share a ratio, led by the one whose percentages fit them all."""
    splits = list(filter(None, recent))
    groups = (
        [model, *(other for other in splits if other is not model and other.is_split_like(model))]
        for model in splits
    )
    matching = max(groups, key=len, default=[])
    only_by_ratio = all(purchase.mixed_texts for purchase in matching)
    totals = {purchase.total for purchase in matching}
    return [] if only_by_ratio and len(totals) < _MIN_DISTINCT_TOTALS else matching
