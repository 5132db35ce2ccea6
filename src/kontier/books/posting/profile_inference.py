"""Concluding the client's profile from its books."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection

from kontier.books.posting.booked_shares import expected_shares
from kontier.books.posting.client_chart import load_chart
from kontier.books.posting.client_identity import Recipient, likeliest_recipients
from kontier.books.posting.deduction_right import ASSUMED_FULL, right_to_deduct
from kontier.books.posting.ledger_purchases import LedgerPurchase, from_journal
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.invoices import Party
from kontier.domain.journal import LedgerSettings
from kontier.domain.profile import DATEV_CHARTS, ClientProfile
from kontier.domain.profile_findings import ACCOUNT_FIELDS, LEDGER_FIELDS, Conclusion, ProfileCorrections
from kontier.domain.tax import country_of_vat_id
from kontier.i18n.messages import Message
from kontier.store import client_facts, earlier_purchases, links
from kontier.store.client_facts import PROFILE_SETTING
from kontier.store.state import LEDGER_SETTING, get_setting

UNKNOWN = Conclusion("", Message("profile.unknown"))

_FROM_DATEV = Message("profile.from_datev")
_CHART_COUNTRIES = {"SKR03": "DE", "SKR04": "DE", "PCG": "FR", "IT": "IT"}
_EURO_AREA = "AD AT BE BG CY DE EE ES FI FR GR HR IE IT LT LU LV MC MT NL PT SI SK SM VA"
_OTHER_CURRENCIES = "AUD CAD CHF CZK DKK GBP HUF ISK NOK PLN RON SEK USD"  # each starts with its country
_CURRENCIES = dict.fromkeys(_EURO_AREA.split(), "EUR") | {
    code[:2]: code for code in _OTHER_CURRENCIES.split()
}
_IDENTITY_FIELDS = ("name", "vat_id", "tax_code")
_PROFILE_FIELDS = {profile_field.name for profile_field in fields(ClientProfile)}


@dataclass(frozen=True, slots=True)
class ClientKnowledge:
    """What the books tell of the client, which holds until an import, an undo or a setting changes it.

    Attributes:
        profile: The conclusions with the corrections on top.
        conclusions: By field, what the books say, given the corrections of the other fields.
        corrections: What the user has set.
        latest_purchases: A sample of the ledger, the newest first.
        account_names: The accounts' names, by number.
        purchases: Those of single suppliers and accounts, as far as someone has asked for them.
    """

    profile: ClientProfile
    conclusions: dict[str, Conclusion]
    corrections: ProfileCorrections
    latest_purchases: list[LedgerPurchase]
    account_names: Mapping[str, str]
    purchases: dict[Hashable, list[LedgerPurchase]] = field(default_factory=dict)


def load_profile(connection: Connection) -> ClientProfile:
    """What the books tell of the client, with the user's corrections on top."""
    return client_knowledge(connection).profile


def client_knowledge(connection: Connection) -> ClientKnowledge:
    """The profile and what it rests on, from a cache while that is up to date."""
    stamp = client_facts.stamp(connection)
    return _cache_of(stamp[0]).get(stamp, lambda: _Inference(connection).run())


def load_corrections(connection: Connection) -> ProfileCorrections:
    """What the user has set in the profile."""
    return get_setting(connection, PROFILE_SETTING, ProfileCorrections) or ProfileCorrections()


@lru_cache(maxsize=32)
def _cache_of(identity: object) -> VersionedCache[ClientKnowledge]:
    return VersionedCache()


class _Inference:
    """Concludes field after field, each from the books and from the values in force before it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._corrections = load_corrections(connection)
        self._ledger: LedgerSettings | None = get_setting(connection, LEDGER_SETTING, LedgerSettings)
        self._names = client_facts.account_names(connection)
        self._found: dict[str, Conclusion] = {}
        self._is_unclear = False

    def run(self) -> ClientKnowledge:
        address = self._conclude_identity()
        self._conclude_settings()
        self._found["country"] = self._country(address)
        if not self._found["chart"].value and self._has_french_accounts():
            self._found["chart"] = Conclusion("PCG", Message("profile.from_account_numbers"))
            self._found["country"] = self._country(address)
        self._found["currency"] = self._currency()
        purchases = self._conclude_deduction()
        return ClientKnowledge(self._profile(), self._found, self._corrections, purchases, self._names)

    def _value(self, name: str) -> Any:
        corrected = getattr(self._corrections, name)
        return self._found[name].value if corrected is None else corrected

    def _profile(self) -> ClientProfile:
        values = {name: self._value(name) for name in self._found if name in _PROFILE_FIELDS}
        given = self._corrections.given()
        chosen = {purpose: str(given[name]) for name, purpose in ACCOUNT_FIELDS.items() if name in given}
        profile = ClientProfile(**values, identity_unclear=self._is_unclear, accounts=chosen)
        if not self._ledger:
            return profile
        chart = next((number for number, name in DATEV_CHARTS.items() if name == profile.chart), "")
        start = profile.fiscal_year_start
        return replace(
            profile,
            ledger=replace(self._ledger, chart=chart, currency=profile.currency, fiscal_year_start=start),
        )

    def _conclude_identity(self) -> str:
        """Conclude the name and the numbers, and return the country of the client's address."""
        addressings = list(client_facts.addressings(self._connection))
        stated = Party(*(getattr(self._corrections, name) or "" for name in _IDENTITY_FIELDS))
        creditors = client_facts.creditors(self._connection) if addressings else []
        leaders = likeliest_recipients(addressings, creditors, stated)
        self._is_unclear = len(leaders) > 1
        for name in _IDENTITY_FIELDS:
            self._found[name] = _usual(leaders, name, len(addressings))
        return _only(leader.country for leader in leaders)

    def _conclude_settings(self) -> None:
        ledger, assumed = self._ledger, Message("profile.assumed")
        for name in (*LEDGER_FIELDS, "fiscal_year_start"):
            self._found[name] = (
                Conclusion(getattr(ledger, name), _FROM_DATEV) if ledger else replace(UNKNOWN, value=None)
            )
        if not ledger:
            self._found["fiscal_year_start"] = Conclusion(ClientProfile().fiscal_year_start, assumed)
        chart = DATEV_CHARTS.get(ledger.chart) if ledger else None
        self._found["chart"] = Conclusion(chart, _FROM_DATEV) if chart else UNKNOWN
        self._found["service_dates"] = Conclusion(False, assumed)
        self._found["low_value_limit"] = self._found["accrual_limit"] = Conclusion(None, assumed)

    def _country(self, address: str) -> Conclusion:
        return _first_known(
            Conclusion(country_of_vat_id(self._value("vat_id")), Message("profile.from_vat_id")),
            Conclusion(address, Message("profile.from_address")),
            Conclusion("DE" if self._ledger else "", _FROM_DATEV),
            Conclusion(
                "FR" if client_facts.fec_sirens(self._connection) else "", Message("profile.from_fec")
            ),
            Conclusion(_CHART_COUNTRIES.get(self._value("chart"), ""), Message("profile.from_chart")),
        )

    def _has_french_accounts(self) -> bool:
        """Whether costs are in class 6, with suppliers on 401 and VAT on 445 unless the client is French."""
        numbers = [number for number in self._names if number[:3].isdecimal()]
        groups = Counter(number[:3] for number in numbers)
        costs = sum(count for group, count in groups.items() if "600" < group < "630")
        if self._ledger or not costs or 2 * len(numbers) < len(self._names):
            return False
        if country := self._value("country"):
            return bool(country == "FR")
        has_vat = any(number.startswith(("4456", "4457")) for number in numbers)
        return bool(groups["401"] and (has_vat or groups["512"]))

    def _currency(self) -> Conclusion:
        if self._ledger:
            return Conclusion(self._ledger.currency, _FROM_DATEV)
        booked = Counter(links.currencies_booked_as_billed(self._connection)).most_common(1)
        return _first_known(
            Conclusion(booked[0][0] if booked else "", Message("profile.from_journal")),
            Conclusion(_CURRENCIES.get(self._value("country"), ""), Message("profile.from_country")),
            Conclusion(
                _only(client_facts.invoice_currencies(self._connection)), Message("profile.from_invoices")
            ),
        )

    def _conclude_deduction(self) -> list[LedgerPurchase]:
        """The ledger is read with the profile so far, which is all that a chart depends on."""
        self._found["deductible"] = ASSUMED_FULL
        if not (entry_ids := earlier_purchases.latest_entry_ids(self._connection)):
            return []
        client = self._profile()
        chart = load_chart(self._connection, client)
        purchases = from_journal(self._connection, entry_ids, client, chart)
        self._found["deductible"] = right_to_deduct(purchases, client.chart, chart, self._names)
        if expected := expected_shares(self._found["deductible"].value, self._corrections.deductible):
            return from_journal(self._connection, entry_ids, client, chart, expected)
        return purchases


def _usual(leaders: Sequence[Recipient], attribute: str, invoices: int) -> Conclusion:
    """The name or number of the one recipient that most invoices name."""
    if len(leaders) > 1:
        rivals = sorted(leader.usual("name")[0] or leader.usual("vat_id")[0] for leader in leaders[:3])
        return Conclusion("", Message("profile.recipients_tie", recipients=rivals))
    value, count = leaders[0].usual(attribute) if leaders else ("", 0)
    return _first_known(Conclusion(value, Message("profile.from_recipients", named=count, count=invoices)))


def _first_known(*conclusions: Conclusion) -> Conclusion:
    return next((conclusion for conclusion in conclusions if conclusion.value), UNKNOWN)


def _only(values: Iterable[str]) -> str:
    """The one value that all share, or ""."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else ""
