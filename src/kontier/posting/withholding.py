"""The rows for what the buyer keeps back from the supplier."""

from decimal import Decimal

from kontier.domain.charts import AccountPurpose, Chart
from kontier.domain.entries import EntryRow, RowRole
from kontier.domain.invoice_details import InvoiceDetails
from kontier.domain.money import cents
from kontier.posting.related import Related


def withholding_rows(
    details: InvoiceDetails, chart: Chart, rate: Decimal | None, related: Related
) -> list[EntryRow]:
    """A row for the tax and one for contributions. What is taken back divides as the document's own does."""
    own = cents(details.withholding / (rate or 1)) * (-1 if related.turns_sign else 1)
    if not (withheld := own + related.reversed_withholding):
        return []
    contribution = cents(withheld * details.contribution / (details.withholding or 1))
    amounts = {AccountPurpose.WITHHOLDING: withheld - contribution, AccountPurpose.CONTRIBUTION: contribution}
    return [
        EntryRow(chart.account_for(purpose), RowRole.WITHHOLDING, -amount)
        for purpose, amount in amounts.items()
        if amount
    ]
