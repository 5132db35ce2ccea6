"""One client's chart: a standard one or none, with what the books and the user add to it."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from kontier.charts import law, tax_keys
from kontier.charts.kinds import AccountUse, classify
from kontier.charts.names import names_lost_vat
from kontier.charts.purposes import KIND_FOR_PURPOSE, find_account
from kontier.charts.standard import DatevChart, StandardChart, standard_chart
from kontier.domain.accounts import Account, KindSource, current_account
from kontier.domain.charts import AccountKind, AccountPurpose, AccountTraits, LegalLimits
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import TaxKind, TaxTreatment

_DATEV_LENGTHS = range(4, 9)


class ClientChart:
    """The `Chart` of a client with these accounts, which the books use in this way."""

    def __init__(
        self,
        client: ClientProfile,
        accounts: Mapping[str, Account] | None = None,
        use: AccountUse | None = None,
    ) -> None:
        self._client, self._accounts, self._use = client, accounts or {}, use or AccountUse()
        self._standard = standard_chart(client.chart, self._datev_length())
        self._datev = self._standard if isinstance(self._standard, DatevChart) else None
        usual_country = self._standard.country if self._standard else "DE" if client.ledger else ""
        self._country = client.country or usual_country
        self._traits: dict[tuple[str, datetime.date | None], AccountTraits] = {}
        self._keys: dict[tuple[TaxTreatment, str, datetime.date | None], str | None] = {}
        self._purposes: dict[tuple[AccountPurpose, TaxTreatment | None], str] = {}

    @property
    def has_tax_keys(self) -> bool:
        """Whether tax keys stand for treatments, as in DATEV."""
        return bool(self._datev or self._client.ledger)

    def kind(self, account: str) -> tuple[AccountKind, KindSource]:
        """An account's kind, and what tells it."""
        return classify(self._accounts.get(account) or Account(account), self._standard, self._use)

    def traits(self, account: str, day: datetime.date | None = None) -> AccountTraits:
        """An account's kind, and its rules for VAT on that day."""
        if (account, day) not in self._traits:
            traits = self._datev.traits(account, day) if self._datev else AccountTraits()
            if (own := self._accounts.get(account)) and own.deductible is not None:
                traits = replace(traits, deductible=own.deductible)
            is_lost_vat = names_lost_vat((own and own.name) or account)
            self._traits[account, day] = replace(
                traits, kind=self.kind(account)[0], holds_lost_vat=is_lost_vat
            )
        return self._traits[account, day]

    def treatment_of(self, key: str, day: datetime.date | None, case: str = "") -> TaxTreatment | None:
        """What a tax key for purchases means on that day. An unknown key gives None."""
        return tax_keys.purchase_treatment(key, day, case) if self.has_tax_keys else None

    def possible_meaning(self, key: str, day: datetime.date | None) -> TaxTreatment | None:
        """What a key that is only passed on means in DATEV, if the client's ledger may yet be DATEV."""
        may_be_datev = not self.has_tax_keys and self._country in ("", "DE")
        return tax_keys.purchase_treatment(key, day) if may_be_datev else None

    def key_for(self, treatment: TaxTreatment, account: str, day: datetime.date | None) -> str | None:
        """The key that makes the ledger tax a gross amount so: "" if it needs none, None if there is none."""
        asked = treatment, account, day
        if asked not in self._keys:
            self._keys[asked] = self._key_for(*asked) if self.has_tax_keys else ""
        return self._keys[asked]

    def _key_for(self, treatment: TaxTreatment, account: str, day: datetime.date | None) -> str | None:
        traits, datev = self.traits(account, day), self._datev
        automatic = traits.automatic
        if not _books_vat(treatment):
            is_same = automatic and automatic.kind is treatment.kind is TaxKind.EXEMPT
            is_automatic = automatic or (datev and datev.is_automatic_for_sales(account))
            return tax_keys.NO_TAX_KEY if is_automatic and not is_same else ""
        if automatic:
            return "" if tax_keys.books_as(automatic, treatment) else None
        if traits.takes_no_vat or (datev and datev.is_for_sales(account)):
            return None
        if treatment.case and not (treatment.case_number or tax_keys.case_number(treatment.case)):
            return None
        return tax_keys.purchase_key(treatment, day)

    def account_for(self, purpose: AccountPurpose, treatment: TaxTreatment | None = None) -> str:
        """The account for a purpose, which for VAT may depend on the treatment; "" if none is known."""
        if (purpose, treatment) not in self._purposes:
            account = self._client.accounts.get(purpose) or self._usual_account(purpose, treatment)
            if not account and purpose is AccountPurpose.ASSET_VAT:
                account = self.account_for(AccountPurpose.INPUT_VAT, treatment)
            self._purposes[purpose, treatment] = current_account(account, self._accounts) or account
        return self._purposes[purpose, treatment]

    def vat_rates(self, day: datetime.date | None) -> tuple[Decimal, ...]:
        """The VAT rates of the client's country on that day, the standard one first; none if unknown."""
        return law.vat_rates(self._country, day)

    def limits(self, day: datetime.date | None) -> LegalLimits:
        """The limits on that day: the user's own, or else the law's."""
        client = self._client
        legal = law.legal_limits(self._country, client.currency, day)
        return LegalLimits(
            legal.low_value if client.low_value_limit is None else client.low_value_limit,
            legal.accrual if client.accrual_limit is None else client.accrual_limit,
            legal.low_value_is_net,
        )

    def _usual_account(self, purpose: AccountPurpose, treatment: TaxTreatment | None) -> str:
        standard = self._standard
        if self._datev:
            return self._datev.account_for(purpose, treatment)
        start = standard.account_for(purpose, treatment) if standard else ""
        candidates = [
            account
            for account in self._accounts.values()
            if not account.closed and self.kind(account.number)[0] is KIND_FOR_PURPOSE[purpose]
        ]
        if standard and standard.is_binding:
            candidates = [account for account in candidates if account.number.startswith(start)]
        found = find_account(purpose, treatment, candidates, self._use)
        return found or (self._standard_account(standard, start, purpose) if standard else "")

    def _standard_account(self, standard: StandardChart, start: str, purpose: AccountPurpose) -> str:
        """The standard chart's account as these books number it, or "" if they number otherwise."""
        if standard.is_binding and start:
            own = (number for number in self._accounts if number.startswith(start))
            return min(own, default=start.ljust(self._usual_length(), "0"))
        follows = all(standard.kind(number) for number in self._accounts)
        is_free = start not in self._accounts or self.kind(start)[0] is KIND_FOR_PURPOSE[purpose]
        return start if follows and is_free else ""

    def _datev_length(self) -> int:
        if self._client.ledger:
            return self._client.ledger.account_length
        return length if (length := self._usual_length()) in _DATEV_LENGTHS else _DATEV_LENGTHS[0]

    def _usual_length(self) -> int:
        """The commonest length among the accounts that are not numbered as DATEV's creditors are."""
        lengths = Counter(
            len(number) for number in self._accounts if number.isdecimal() and number[0] in "23456"
        )
        return max(lengths, key=lengths.__getitem__, default=0)


def _books_vat(treatment: TaxTreatment) -> bool:
    """Whether the ledger has VAT to work out, be it owed or deducted."""
    is_deducted = treatment.kind is TaxKind.DOMESTIC and treatment.deductible != 0
    return bool(treatment.rate and is_deducted) or treatment.is_self_assessed
