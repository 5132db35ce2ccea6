"""Deferring what is paid for later fiscal years, and releasing it in those years."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from kontier.domain.charts import AccountKind, AccountPurpose, Chart
from kontier.domain.coding import dimensions_of
from kontier.domain.entries import Release, TaxedAmount
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.money import apportion
from kontier.domain.periods import ONE_DAY, ServicePeriod, fiscal_year_start
from kontier.domain.profile import ClientProfile
from kontier.posting.rows import divided


def proposed_accrual(
    invoice: Invoice, line: InvoiceLine, account: str, client: ClientProfile, chart: Chart
) -> ServicePeriod | None:
    """The line's printed period, if enough of its cost belongs to later fiscal years to defer that."""
    period = line.details.period or invoice.details.period
    limit = chart.limits(invoice.date).accrual
    if not (period and invoice.date and line.amount and chart.account_for(AccountPurpose.PREPAID)):
        return None
    if chart.traits(account).kind is not AccountKind.EXPENSE or not period.is_usable:
        return None
    share = _later_share(period, fiscal_year_start(invoice.date, client.fiscal_year_start, 1))
    return period if share and abs(line.amount) * share > (limit or 0) else None


def deferred(
    item: TaxedAmount, day: datetime.date | None, client: ClientProfile, prepaid_account: str
) -> Iterator[TaxedAmount]:
    """An item as this year's cost and, where its accrual reaches later years, as a prepaid expense."""
    allocation, period = item.allocation, item.allocation.accrual
    if not period:
        yield item
        return
    this_year = replace(allocation, accrual=None)
    next_year = fiscal_year_start(day, client.fiscal_year_start, 1) if day else None
    if not (next_year and (share := _later_share(period, next_year))):
        yield replace(item, allocation=this_year)
        return
    later_period = ServicePeriod(max(period.start, next_year), period.end)
    prepaid = replace(
        allocation, account=prepaid_account, accrual=later_period, expense_account=allocation.account
    )
    later, now = divided(item, share)
    if share < 1:
        yield replace(now, allocation=this_year)
    yield replace(later, allocation=prepaid)


def releases(posting: TaxedAmount, day: datetime.date | None, client: ClientProfile) -> Iterator[Release]:
    """A deferred posting's transfers to its expense account, at the start of each fiscal year."""
    allocation, period = posting.allocation, posting.allocation.accrual
    if not (period and day):
        return
    years = [period]
    while (next_year := fiscal_year_start(years[-1].start, client.fiscal_year_start, 1)) <= period.end:
        years[-1:] = ServicePeriod(years[-1].start, next_year - ONE_DAY), ServicePeriod(next_year, period.end)
    by_months = all(map(_is_whole_months, years))
    amounts = apportion(posting.cost, [_length(year, by_months) for year in years])
    for year, amount in zip(years, amounts, strict=True):
        if amount:
            yield Release(
                max(year.start, day),
                allocation.expense_account,
                allocation.account,
                amount,
                posting.description,
                **dimensions_of(allocation),
            )


def _later_share(period: ServicePeriod, next_year: datetime.date) -> Decimal:
    """How much of a period lies from a day on: by months if it is made of whole ones, else by days."""
    if period.end < next_year:
        return Decimal(0)
    later = ServicePeriod(max(period.start, next_year), period.end)
    by_months = _is_whole_months(period) and _is_whole_months(later)
    return _length(later, by_months) / _length(period, by_months)


def _is_whole_months(period: ServicePeriod) -> bool:
    return period.start.day == 1 and (period.end + ONE_DAY).day == 1


def _length(period: ServicePeriod, by_months: bool) -> Decimal:
    start, end = period.start, period.end
    return Decimal(
        12 * (end.year - start.year) + end.month - start.month + 1 if by_months else (end - start).days + 1
    )
