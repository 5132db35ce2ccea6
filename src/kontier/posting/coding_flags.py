"""The flags that arise from the accounts which a document's lines are coded to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.charts import AccountKind, Chart
from kontier.domain.documents import Document
from kontier.domain.entries import TaxedAmount
from kontier.domain.flags import CONFIRMABLE, Flag
from kontier.domain.invoices import InvoiceLine, LineKind
from kontier.domain.money import cents
from kontier.domain.problems import Problem
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import TaxKind


def coding_flags(
    document: Document, items: Sequence[TaxedAmount], client: ClientProfile, chart: Chart
) -> Iterator[Flag]:
    """The doubts about each item's account. The items are in the ledger's currency."""
    day = document.invoice.date
    positions = {line_id: position for position, line_id in enumerate(document.line_ids, 1)}
    for item in items:
        if not (item.allocation.account and item.net):
            continue
        account, position = item.allocation.account, positions[item.line_id]
        kind = chart.traits(account, day).kind
        flag = _vat_flag(item, position, document, chart)
        if kind is AccountKind.VAT and client.deductible == 0:
            flag = Flag(Problem("flag.vat_account", line=position, account=account), account, CONFIRMABLE)
        if not flag and kind is AccountKind.LOW_VALUE_ASSET:
            flag = _low_value_flag(item, position, document, chart)
        if flag:
            yield replace(flag, line_id=item.line_id)


def unit_cost(line: InvoiceLine, cost: Decimal) -> Decimal:
    """What one piece of a line costs, given what all of it does. A charge or discount has no pieces."""
    if line.kind not in (LineKind.ITEM, LineKind.TOTALS_ONLY):
        return Decimal(0)
    return cents(cost / max(abs(line.quantity or Decimal(1)), Decimal(1)))


def _low_value_flag(item: TaxedAmount, position: int, document: Document, chart: Chart) -> Flag | None:
    """A flag where one piece costs more than a low-value asset may."""
    account, limit = item.allocation.account, chart.limits(document.invoice.date).low_value
    price = unit_cost(document.invoice.lines[position - 1], item.cost)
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
