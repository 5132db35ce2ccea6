"""The flags that arise from the accounts which a document's lines are coded to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.charts import AccountKind, Chart
from kontier.domain.documents import Document
from kontier.domain.entries import TaxedAmount
from kontier.domain.flags import CONFIRMABLE, Flag
from kontier.domain.problems import Problem
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import TaxKind
from kontier.posting.incidentals import unit_costs


def coding_flags(
    document: Document, items: Sequence[TaxedAmount], client: ClientProfile, chart: Chart
) -> Iterator[Flag]:
    """The doubts about each item's account. The items are in the ledger's currency."""
    day = document.invoice.date
    positions = {line_id: position for position, line_id in enumerate(document.line_ids, 1)}
    prices: dict[str, dict[int, Decimal]] = {}
    for item in items:
        if not (item.allocation.account and item.net):
            continue
        account, position = item.allocation.account, positions[item.line_id]
        kind = chart.traits(account, day).kind
        flag = _vat_flag(item, position, document, chart)
        if kind is AccountKind.VAT:
            flag = _vat_account_flag(account, position, document, client, chart) or flag
        if not flag and kind is AccountKind.LOW_VALUE_ASSET:
            prices[account] = prices.get(account) or _unit_prices(items, account, document, positions, chart)
            flag = _low_value_flag(account, prices[account][item.line_id], position, document, chart)
        if flag:
            yield replace(flag, line_id=item.line_id)


def _vat_account_flag(
    account: str, position: int, document: Document, client: ClientProfile, chart: Chart
) -> Flag | None:
    """A flag where a line, such as import VAT, is deducted beyond the client's right."""
    share = client.deductible
    if share == 0:
        return Flag(Problem("flag.vat_account", line=position, account=account), account, CONFIRMABLE)
    kinds = {chart.traits(part.account).kind for part in document.codings[position - 1]}
    if share is None or share == 1 or kinds != {AccountKind.VAT}:
        return None
    percent = Decimal(f"{(100 * share).normalize():f}")
    problem = Problem("flag.vat_account_share", line=position, account=account, percent=percent)
    return Flag(problem, f"{position} {account}", CONFIRMABLE)


def _unit_prices(
    items: Sequence[TaxedAmount], account: str, document: Document, positions: Mapping[int, int], chart: Chart
) -> dict[int, Decimal]:
    """By line id, what one piece on an account costs with the freight and discounts that are booked there."""
    costs: dict[int, Decimal] = defaultdict(Decimal)
    is_net = chart.limits(document.invoice.date).low_value_is_net
    for item in items:
        if item.allocation.account == account:
            costs[item.line_id] += item.net if is_net else item.cost
    lines = [document.invoice.lines[positions[line_id] - 1] for line_id in costs]
    return dict(zip(costs, unit_costs(lines, list(costs.values())), strict=True))


def _low_value_flag(
    account: str, price: Decimal, position: int, document: Document, chart: Chart
) -> Flag | None:
    """A flag where one piece costs more than a low-value asset may."""
    limit = chart.limits(document.invoice.date).low_value
    if not (limit and price > limit):
        return None
    problem = Problem("flag.above_low_value", line=position, account=account, price=price, limit=limit)
    return Flag(problem, f"{position} {account}", CONFIRMABLE)


def _vat_flag(item: TaxedAmount, position: int, document: Document, chart: Chart) -> Flag | None:
    """A flag where the ledger cannot be made to tax this account as the invoice demands."""
    allocation, treatment, day = item.allocation, item.allocation.treatment, document.invoice.date
    if not (treatment and chart.has_tax_keys) or allocation.tax_key:
        return None
    posted_as = [treatment]
    if treatment.deductible not in (0, 1):
        posted_as = [treatment.deducting(Decimal(0)), treatment.deducting(Decimal(1))]
    if all(chart.key_for(posted, allocation.account, day) is not None for posted in posted_as):
        return None
    traits = chart.traits(allocation.account, day)
    account, kind, rate = allocation.account, treatment.kind, treatment.rate
    if traits.automatic or traits.takes_no_vat:
        return Flag(
            Problem("flag.account_contradicts_vat", line=position, account=account, kind=kind, rate=rate)
        )
    if treatment.case and chart.key_for(replace(treatment, case=None), account, day) is not None:
        return Flag(Problem("flag.case_number_missing", line=position, case=treatment.case))
    undeducted = (treatment.deducting(Decimal(0)),) if kind is TaxKind.DOMESTIC else ()
    return Flag(Problem("flag.no_tax_key", line=position, kind=kind, rate=rate), treatments=undeducted)
