"""Reordering one line's advice for what its document shows it to be: a deposit, an asset, a prepayment."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.books.suggesting.customs_charges import CustomsCharges
from kontier.books.suggesting.purchase_accounts import PurchaseAccounts
from kontier.domain.accounts import current_account
from kontier.domain.charts import AccountKind, Chart
from kontier.domain.coding import Coding, Part, is_complete
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.profile import ClientProfile
from kontier.domain.suggestions import (
    AccrualEvidence,
    Advice,
    AssetLimitEvidence,
    DepositEvidence,
    Evidence,
    ExpertEvidence,
    Suggestion,
)
from kontier.posting.accruals import proposed_accrual
from kontier.posting.incidentals import is_discount, is_incidental, unit_costs

_ZERO = Decimal(0)
_MIN_PROBABILITY_OF_GOODS = 0.05
"""Below this, a low-value account is only a filler in the ranking, and no sign that the line is an asset."""


def settles_deposits(invoice: Invoice) -> bool:
    """Whether a document is a final invoice, by its name or by what it takes off."""
    details = invoice.details
    is_paid_in_part = details.prepaid not in (0, invoice.gross)
    return details.kind is DocumentKind.FINAL or (
        is_paid_in_part and details.kind is not DocumentKind.DEPOSIT
    )


def with_first(advice: Advice, first: Suggestion) -> Advice:
    """The advice led by this suggestion. If its account was not first, it gets half of all probability."""
    others = [other for other in advice.suggestions if other.account != first.account]
    if advice.suggestions and advice.suggestions[0].account == first.account:
        sure = advice.sure and first.coding == advice.suggestions[0].coding
        return replace(advice, suggestions=(first, *others), sure=sure, unfamiliar=False)
    halved = (replace(other, probability=other.probability / 2) for other in others)
    first = replace(first, probability=(1 + first.probability) / 2)
    return replace(advice, suggestions=(first, *halved), sure=False, unfamiliar=False)


class SpecialPurchases:
    """Applies one client's chart and limits to advice. Lines come with amounts in the ledger's currency."""

    def __init__(self, client: ClientProfile, chart: Chart, accounts: PurchaseAccounts) -> None:
        self._client, self._chart, self._accounts = client, chart, accounts
        self._customs = CustomsCharges(client, accounts)

    def suggestion(self, advice: Advice, account: str, reason: Evidence) -> Suggestion:
        """The advice's suggestion of an account, or a new one, for this reason alone."""
        known = self._accounts.accounts.get(account)
        new = Suggestion(account, known.name if known else "", 0.0, ())
        ranked = next((other for other in advice.suggestions if other.account == account), new)
        return replace(ranked, evidence=(reason,))

    def on_open_accounts(self, coding: Coding) -> Coding:
        """The coding with successors in place of closed accounts, or none if one has no successor."""
        chart = self._accounts.accounts
        moved = tuple(replace(part, account=current_account(part.account, chart) or "") for part in coding)
        return moved if is_complete(moved) else ()

    def with_deposits(self, advice: Advice, invoice: Invoice) -> Advice:
        """A deposit goes to the advance account if the client uses one, and a final invoice never does."""
        advances = self._accounts.of_kind(AccountKind.ADVANCE)
        if settles_deposits(invoice):
            return _without(advice, advances)
        used = [account for account in advances if self._accounts.uses[account]]
        if invoice.details.kind is not DocumentKind.DEPOSIT or not used:
            return advice
        ranked = (suggestion.account for suggestion in advice.suggestions if suggestion.account in used)
        account = next(ranked, max(used, key=self._accounts.uses.__getitem__))
        return with_first(advice, self.suggestion(advice, account, DepositEvidence()))

    def with_customs(self, advice: Advice, line: InvoiceLine) -> Advice:
        """Import VAT and duty that a carrier bills on go to the chart's accounts for them."""
        found = self._customs.account_for(line, advice)
        return with_first(advice, self.suggestion(advice, *found)) if found else advice

    def without_lost_vat(self, advice: Advice, line: InvoiceLine) -> Advice:
        """A line that bears VAT is not itself undeducted VAT."""
        lost = self._accounts.lost_vat
        return _without(advice, lost) if lost and line.vat_rate and not advice.is_pinned else advice

    def unit_prices(self, lines: Sequence[InvoiceLine]) -> list[Decimal]:
        """What one piece costs on some lines that are booked together, as the low-value limit counts it.

        Freight and discounts get the price of the dearest piece, so that they follow it to its account.
        """
        share = self._client.deductible
        kept = 0 if share is None or self._chart.limits(None).low_value_is_net else 1 - share
        costs = [(line.amount or _ZERO) * (1 + (line.vat_rate or _ZERO) / 100 * kept) for line in lines]
        prices = unit_costs(lines, costs if sum(costs) >= 0 else [-cost for cost in costs])
        dearest = max(prices, default=_ZERO)
        return [dearest if is_incidental(line) else price for line, price in zip(lines, prices, strict=True)]

    def with_asset_limit(self, advice: Advice, invoice: Invoice, price: Decimal) -> Advice:
        """Goods whose unit price is above the limit are no low-value assets, and goods within it may be."""
        limit = self._chart.limits(invoice.date).low_value
        if not (limit and advice.suggestions):
            return advice
        if price > limit:
            return self._above_limit(advice, AssetLimitEvidence(price, limit))
        return self._within_limit(advice, AssetLimitEvidence(price, limit)) if price else advice

    def with_accruals(self, advice: Advice, invoice: Invoice, line: InvoiceLine) -> Advice:
        """The suggestions with the printed period, where enough of the cost belongs to later years."""
        if not (line.details.period or invoice.details.period) or not advice.suggestions:
            return advice
        if is_discount(line) and not line.details.period:  # it is accrued with its lines when it is posted
            return advice
        accrued = tuple(self._accrued(suggestion, invoice, line) for suggestion in advice.suggestions)
        return replace(advice, suggestions=accrued, sure=advice.sure and accrued[0] is advice.suggestions[0])

    def _accrued(self, suggestion: Suggestion, invoice: Invoice, line: InvoiceLine) -> Suggestion:
        parts = suggestion.coding or (Part(suggestion.account),)
        periods = [proposed_accrual(invoice, line, part.account, self._client, self._chart) for part in parts]
        if not (period := next(filter(None, periods), None)):
            return suggestion
        coding = tuple(replace(part, accrual=own) for part, own in zip(parts, periods, strict=True))
        return replace(suggestion, coding=coding, evidence=(*suggestion.evidence, AccrualEvidence(period)))

    def _above_limit(self, advice: Advice, reason: AssetLimitEvidence) -> Advice:
        low_value = self._accounts.of_kind(AccountKind.LOW_VALUE_ASSET)
        dropped = [suggestion for suggestion in advice.suggestions if suggestion.account in low_value]
        was_first, rest = advice.suggestions[0] in dropped, _without(advice, low_value)
        probability = sum(suggestion.probability for suggestion in dropped)
        if not was_first and probability < _MIN_PROBABILITY_OF_GOODS:
            return rest
        if not (account := self._best(AccountKind.ASSET, rest, dropped[0].account)):
            return rest
        asset = self.suggestion(rest, account, reason)
        asset = replace(asset, probability=min(asset.probability + probability, 1.0))
        others = [other for other in rest.suggestions if other.account != account]
        ahead = [
            other
            for other in others
            if not was_first and (other.probability > asset.probability or _is_by_rule(other))
        ]
        ordered = (*ahead, asset, *others[len(ahead) :])
        return replace(rest, suggestions=ordered, sure=rest.sure and bool(ahead))

    def _within_limit(self, advice: Advice, reason: AssetLimitEvidence) -> Advice:
        first, *others = advice.suggestions
        if first.account not in self._accounts.of_kind(AccountKind.ASSET):
            return advice
        account = self._best(AccountKind.LOW_VALUE_ASSET, advice, first.account)
        cheap = [self.suggestion(advice, account, reason)] if account else []
        others = [other for other in others if other.account != account]
        first = replace(first, evidence=(*first.evidence, reason))
        return replace(advice, suggestions=(first, *cheap, *others), sure=False)

    def _best(self, kind: AccountKind, advice: Advice, neighbour: str) -> str:
        """The history's best account of a kind, or else the nearest: charts keep like things close."""
        accounts = self._accounts.of_kind(kind)
        used = [account for account in accounts if self._accounts.uses[account]]
        ranked = (suggestion.account for suggestion in advice.suggestions if suggestion.account in used)
        nearest = min(used or accounts, key=lambda account: _distance(account, neighbour), default="")
        return next(ranked, nearest)


def _without(advice: Advice, accounts: list[str]) -> Advice:
    kept = tuple(suggestion for suggestion in advice.suggestions if suggestion.account not in accounts)
    return replace(advice, suggestions=kept, sure=advice.sure and kept[:1] == advice.suggestions[:1])


def _is_by_rule(suggestion: Suggestion) -> bool:
    return any(isinstance(reason, ExpertEvidence) for reason in suggestion.evidence)


def _distance(account: str, other: str) -> float:
    return abs(int(account) - int(other)) if account.isdecimal() and other.isdecimal() else float("inf")
