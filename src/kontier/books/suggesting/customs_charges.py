"""Advice for the import VAT and the customs duty that a carrier has paid out and bills on."""

from kontier.books.suggesting.purchase_accounts import PurchaseAccounts
from kontier.charts.names import names_duty, names_import_vat
from kontier.domain.charts import AccountKind, AccountPurpose
from kontier.domain.invoices import InvoiceLine
from kontier.domain.profile import ClientProfile
from kontier.domain.suggestions import Advice, CustomsEvidence
from kontier.domain.tax import TaxKind, TaxTreatment


class CustomsCharges:
    """The accounts that one client's chart has for them. Import VAT that cannot be deducted is a cost."""

    def __init__(self, client: ClientProfile, accounts: PurchaseAccounts) -> None:
        self._client, self._accounts = client, accounts

    def account_for(self, line: InvoiceLine, advice: Advice) -> tuple[str, CustomsEvidence] | None:
        """The account that an untaxed line names, unless the client is known to book it elsewhere."""
        if line.vat_rate or advice.sure or advice.is_pinned:
            return None
        is_vat, is_duty = names_import_vat(line.description), names_duty(line.description)
        if is_vat == is_duty:
            return None
        accounts = self._for_import_vat() if is_vat else self._for_duty()
        ranked = (suggestion.account for suggestion in advice.suggestions if suggestion.account in accounts)
        account = next(ranked, min(accounts, default=""))
        return (account, CustomsEvidence(is_vat)) if account else None

    def _for_import_vat(self) -> list[str]:
        if self._client.deductible == 0:
            return []
        chart, listed = self._accounts.chart, self._accounts.accounts
        usual = chart.account_for(AccountPurpose.INPUT_VAT, TaxTreatment(TaxKind.IMPORT))
        return [
            number
            for number in self._accounts.of_kind(AccountKind.VAT)
            if (number == usual and chart.has_tax_keys) or names_import_vat(listed[number].name)
        ]

    def _for_duty(self) -> list[str]:
        listed = self._accounts.accounts
        return [
            number
            for number in self._accounts.of_kind(AccountKind.EXPENSE)
            if names_duty(listed[number].name)
        ]
