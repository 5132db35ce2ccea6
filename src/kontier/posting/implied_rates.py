"""The VAT rate of a line that prints none."""

from decimal import Decimal

from kontier.domain.charts import AccountTraits, Chart
from kontier.domain.documents import Document
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import TaxKind, TaxTreatment
from kontier.posting.deduction import deducts_nothing

_NONE = Decimal(0)


class ImpliedRates:
    """Finds a rate in what was stated, else in the account, else in the history, else in `default_rate`."""

    def __init__(
        self, document: Document, client: ClientProfile, chart: Chart, default_rate: Decimal | None
    ) -> None:
        self._document, self._client, self._chart = document, client, chart
        self._default_rate = default_rate

    def on_net(self, stated: TaxTreatment | None, traits: AccountTraits, account: str) -> Decimal | None:
        """The rate that comes on top of a net amount."""
        usual = (
            precedent.treatment for precedent in self._document.precedents if precedent.account == account
        )
        treatment = stated or traits.automatic or next(filter(None, usual), None)
        return treatment.charged_rate if treatment else self._default_rate

    def in_gross(self, stated: TaxTreatment | None, traits: AccountTraits, account: str) -> Decimal | None:
        """The rate of a gross amount. None where nothing tells it, or the supplier has charged several."""
        is_charged = stated is not None and stated.kind in (TaxKind.DOMESTIC, TaxKind.FOREIGN_VAT)
        if stated and (stated.rate or not is_charged):
            return stated.charged_rate
        own = {
            precedent.treatment.charged_rate if precedent.treatment else _NONE
            for precedent in self._document.precedents
            if precedent.same_supplier and precedent.account == account
        }
        own = own & {_NONE, *self._chart.vat_rates(self._document.invoice.date)} or own
        if own and not traits.automatic:
            rate = own.pop() if len(own) == 1 else self._default_rate
        else:
            rate = self.on_net(None, traits, account)
        if is_charged:
            return rate or self._default_rate or None
        return _NONE if rate is None and deducts_nothing(traits, self._client) else rate
