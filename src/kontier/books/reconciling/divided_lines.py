"""Lines that the journal divides between accounts or cost centres, as codings that can be learned."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from decimal import Decimal

from kontier.books.posting.undeducted_parts import NetPart, net_parts
from kontier.books.reconciling.pairings import tax_key_and_cost_centre
from kontier.domain.coding import Coding, Part
from kontier.domain.lines import Line
from kontier.domain.reconciliation import Adjustment, InvoiceResult, Pairing
from kontier.reconcile import comparable_amounts

_MOST_DECIMALS = 4
_HALF_A_CENT = Decimal("0.005")


def divided_codings(pairing: Pairing, outcome: InvoiceResult) -> dict[int, Coding]:
    """The codings of the divided lines by index, once every line of the invoice is settled."""
    if not outcome.reading or not outcome.status.settled:
        return {}
    accounts = [finding.account or "" for finding in outcome.findings]
    if outcome.reading.adjustment is Adjustment.SPLIT:
        return _between_accounts(pairing, outcome, accounts)
    lines_on = Counter(account for account, line in zip(accounts, pairing.lines, strict=True) if line.amount)
    return {
        index: coding
        for index, (line, account) in enumerate(zip(pairing.lines, accounts, strict=True))
        if line.amount
        and lines_on[account] == 1
        and (coding := _between_cost_centres(pairing, line, account))
    }


def _between_accounts(pairing: Pairing, outcome: InvoiceResult, accounts: list[str]) -> dict[int, Coding]:
    reading = outcome.reading
    assert reading is not None and reading.percent is not None
    if reading.accounts:
        divided = [index for index, account in enumerate(accounts) if account == reading.accounts[0]]
    else:
        divided = [index for index, line in enumerate(pairing.lines) if line.position in reading.lines]
    if not divided or tuple(accounts) != outcome.proposal or not (reading.accounts or len(divided) == 1):
        return {}
    own = accounts[divided[0]]
    other = reading.accounts[1] if reading.accounts else _account_left_short(pairing, accounts, own)
    shares = ((own, reading.percent), (other, 100 - reading.percent))
    return {
        index: tuple(_part(pairing, pairing.lines[index], *share) for share in shares)
        for index in divided
        if other and pairing.lines[index].amount
    }


def _account_left_short(pairing: Pairing, accounts: list[str], own: str) -> str:
    """The other account whose share of the journal most exceeds its share of the lines."""
    net = comparable_amounts.net_amounts(pairing)
    booked = _shares(dict(zip(net.accounts, map(Decimal, net.totals), strict=True)))
    billed: dict[str, Decimal] = defaultdict(Decimal)
    for line, account in zip(pairing.lines, accounts, strict=True):
        billed[account] += line.amount or 0
    billed_shares = _shares(billed)
    gaps = {account: abs(booked[account] - billed_shares.get(account, 0)) for account in booked}
    return max(sorted(gaps.keys() - {own}), key=gaps.__getitem__, default="")


def _shares(amounts: Mapping[str, Decimal]) -> dict[str, Decimal]:
    total = sum(amounts.values()) or 1
    return {key: amount / total for key, amount in amounts.items()}


def _between_cost_centres(pairing: Pairing, line: Line, account: str) -> Coding:
    by_centre: dict[str, Decimal] = defaultdict(Decimal)
    for row in pairing.postings:
        if row.account == account:
            by_centre[row.cost_centre] += row.amount
    amounts = {centre: amount for centre, amount in by_centre.items() if amount}
    total = sum(amounts.values(), Decimal(0))
    if len(amounts) < 2 or any(amount * total <= 0 for amount in amounts.values()):
        return ()
    parts = _without_vat(list(amounts.values()), line)
    net_total = sum((net for net, _ in parts), Decimal(0))
    percentages = [_roundest_percent(net, net_total) for net, _ in parts]
    percentages[-1] += 100 - sum(percentages)
    return tuple(
        Part(account, percent=percent, cost_centre=centre, treatment=treatment)
        for centre, percent, (_, treatment) in zip(amounts, percentages, parts, strict=True)
    )


def _without_vat(costs: list[Decimal], line: Line) -> list[NetPart]:
    """The net amounts in the costs that a line was booked at, of which some may hold undeducted VAT."""
    rate = line.vat_rate or Decimal(0)
    deducted = (line.amount or 0) * (1 + rate / 100) - sum(costs)
    return (net_parts(costs, deducted, rate) if rate else None) or [(cost, None) for cost in costs]


def _roundest_percent(amount: Decimal, total: Decimal) -> Decimal:
    """The percentage with the fewest decimals that gives this amount."""
    roundings = [round(100 * amount / total, decimals) for decimals in range(_MOST_DECIMALS + 1)]
    fitting = (percent for percent in roundings if abs(total * percent / 100 - amount) <= _HALF_A_CENT)
    return next(fitting, roundings[-1])


def _part(pairing: Pairing, line: Line, account: str, percent: Decimal) -> Part:
    tax_key, cost_centre = tax_key_and_cost_centre(line, account, pairing.postings)
    return Part(account, percent=percent, tax_key=tax_key, cost_centre=cost_centre)
