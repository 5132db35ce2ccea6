"""How a supplier's and an account's earlier purchases were taxed."""

import datetime
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from sqlalchemy import Connection

from kontier.books.posting.booked_shares import expected_shares, share_in_force
from kontier.books.posting.deduction_right import forgoes_vat
from kontier.books.posting.ledger_purchases import LedgerPurchase, from_history, from_journal, newest_first
from kontier.books.posting.profile_inference import ClientKnowledge, client_knowledge
from kontier.books.posting.vat_findings import Deduction, deduction_of
from kontier.domain.charts import Chart
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import Precedent, TaxKind, TaxTreatment
from kontier.store import earlier_purchases
from kontier.store.earlier_purchases import KeyedLine, Statement

_RECENT = 6  # an account's purchases that must agree
_HABIT = 3  # purchases without input VAT that cast doubt on an account
_USUAL = 2 / 3
_CACHED = 2000  # suppliers and accounts


class Precedents:
    """Reads precedents within one transaction, each supplier's and each account's once."""

    def __init__(self, connection: Connection, client: ClientProfile, chart: Chart) -> None:
        self._connection, self._client, self._chart = connection, client, chart
        self._by_supplier: dict[int, tuple[Precedent, ...]] = {}

    def of(self, supplier_id: int, accounts: Collection[str]) -> tuple[Precedent, ...]:
        """The supplier's precedents on any account, and then other suppliers' on these accounts."""
        if supplier_id not in self._by_supplier:
            self._by_supplier[supplier_id] = self._of_supplier(supplier_id)
        usual = (
            read(account)
            for account in sorted(accounts)
            if account
            for read in (self._of_account, self._booked_gross)
        )
        return (*self._by_supplier[supplier_id], *filter(None, usual))

    def _of_supplier(self, supplier_id: int) -> tuple[Precedent, ...]:
        """What people stated, and then what the ledger shows, both the newest first."""
        connection = self._connection
        if earlier_purchases.is_anonymous(connection, supplier_id):
            return ()
        purchases = self._cached(
            supplier_id,
            lambda: self._read(
                earlier_purchases.supplier_entry_ids(connection, supplier_id),
                earlier_purchases.supplier_history(connection, supplier_id),
            ),
        )
        booked = [
            Precedent(purchase.vat.account, self._treatment(purchase), tax_key=purchase.vat.tax_key)
            for purchase in purchases
        ]
        return tuple(dict.fromkeys((*self._stated(supplier_id, purchases), *booked)))

    def _stated(self, supplier_id: int, purchases: Sequence[LedgerPurchase]) -> Iterator[Precedent]:
        """A statement that leaves the deductible share open has that of the ledger."""
        statements = earlier_purchases.statements(self._connection, supplier_id) if self._has_parts else []
        latest = {purchase.vat.account: purchase for purchase in reversed(purchases)}
        seen = set()
        for statement in statements:
            part = statement.part
            stated = part.treatment or (
                part.tax_key and self._chart.treatment_of(part.tax_key, statement.date)
            )
            if not stated or (part.account, stated) in seen:
                continue
            seen.add((part.account, stated))
            booked = latest.get(part.account)
            if booked and self._overrules(booked, stated, statement):
                continue
            usual = self._treatment(booked) if booked else None
            if not usual and (of_account := self._of_account(part.account)):
                usual = of_account.treatment
            if stated.deductible is None and stated.is_declared and usual and usual.deductible:
                stated = replace(stated, deductible=usual.deductible)
            yield Precedent(part.account, stated, tax_key=part.tax_key or "")

    def _overrules(self, booked: LedgerPurchase, stated: TaxTreatment, statement: Statement) -> bool:
        """Whether the ledger has since booked this or a later invoice otherwise than the person said."""
        if _agree(stated, booked.vat.treatment, self._client.deductible):
            return False
        is_as_late = (booked.date or datetime.date.min) >= (statement.date or datetime.date.min)
        return is_as_late and earlier_purchases.imported_after(
            self._connection, booked.file_id, statement.line_id
        )

    def _of_account(self, account: str) -> Precedent | None:
        """The account's usual rate, with the deductible share if its recent purchases agree on one."""
        purchases = self._cached(account, lambda: self._account_purchases(account))
        taxed = [
            treatment for treatment in map(self._treatment, purchases) if treatment and treatment.is_declared
        ]
        shares = {treatment.deductible for treatment in taxed[:_RECENT]}
        share = shares.pop() if len(shares) == 1 and len(taxed) > 1 else None
        rates = Counter(rate for rate in map(self._charged_rate, purchases) if rate is not None)
        rate = next((rate for rate, count in rates.items() if count >= _USUAL * rates.total()), None)
        if share is not None and (rate := rate or taxed[0].charged_rate):
            return Precedent(account, TaxTreatment(TaxKind.DOMESTIC, rate, share), same_supplier=False)
        if rate is None:
            return None
        return Precedent(
            account, TaxTreatment(TaxKind.DOMESTIC if rate else TaxKind.EXEMPT, rate), same_supplier=False
        )

    def _booked_gross(self, account: str) -> Precedent | None:
        """A precedent without a treatment, if the account's purchases would bear VAT and never deduct any."""
        purchases = self._cached(account, lambda: self._account_purchases(account))
        if len(purchases) < _HABIT or not self._ledger_share:
            return None
        names = self._knowledge.account_names
        is_habit = all(
            forgoes_vat(purchase, self._client.chart, self._chart, names) for purchase in purchases
        )
        is_open = not all(purchase.vat.treatment for purchase in purchases)
        return Precedent(account, None, same_supplier=False) if is_habit and is_open else None

    def _account_purchases(self, account: str) -> list[LedgerPurchase]:
        """From the sample of the latest entries, or else through the lines booked on the account."""
        sampled = [
            purchase
            for purchase in self._knowledge.latest_purchases
            if purchase.vat.account == account and _is_precedent(purchase)
        ]
        if len(sampled) < _RECENT:
            entry_ids = earlier_purchases.account_entry_ids(self._connection, account)
            found = self._read(entry_ids, earlier_purchases.account_history(self._connection, account))
            sampled += [item for item in found if item.vat.account == account and item not in sampled]
        return newest_first(sampled)[: 2 * _RECENT]

    def _charged_rate(self, purchase: LedgerPurchase) -> Decimal | None:
        """A row without VAT had none only if the client deducts. A reverse charge is its supplier's alone."""
        treatment = purchase.vat.treatment
        if treatment:
            return treatment.charged_rate if treatment.kind in (TaxKind.DOMESTIC, TaxKind.EXEMPT) else None
        deducts = self._ledger_share and self._client.deductible
        return (
            Decimal(0)
            if deducts and purchase.vat.deduction is Deduction.NOT_SEEN and not purchase.is_foreign
            else None
        )

    def _treatment(self, purchase: LedgerPurchase) -> TaxTreatment | None:
        """What the whole ledger deducts is left to the profile, where the user can change it."""
        treatment, general = purchase.vat.treatment, self._ledger_share
        if not treatment or treatment.deductible is None:
            return treatment
        if not (general and self._client.deductible):
            return treatment.deducting(None) if treatment.deductible == general else treatment
        return treatment.deducting(share_in_force(treatment.deductible, general, self._client.deductible))

    def _read(self, entry_ids: Sequence[int], history: Sequence[KeyedLine]) -> list[LedgerPurchase]:
        expected = expected_shares(self._ledger_share, self._client.deductible) if entry_ids else ()
        in_journal = from_journal(self._connection, entry_ids, self._client, self._chart, expected)
        return newest_first(filter(_is_precedent, (*in_journal, *from_history(history, self._chart))))

    def _cached(self, subject: Hashable, read: Callable[[], list[LedgerPurchase]]) -> list[LedgerPurchase]:
        """The ledger's purchases outlast the transaction, since no decision changes them."""
        client, cache = self._client, self._knowledge.purchases
        key = (subject, client.chart, client.country, client.currency)
        if (purchases := cache.get(key)) is None:
            if len(cache) >= _CACHED:
                cache.clear()
            purchases = cache[key] = read()
        return purchases

    @cached_property
    def _knowledge(self) -> ClientKnowledge:
        return client_knowledge(self._connection)

    @cached_property
    def _ledger_share(self) -> Decimal | None:
        """The general share that the ledger shows, whatever the user has set."""
        share = self._knowledge.conclusions["deductible"].value
        return share if isinstance(share, Decimal) else None

    @cached_property
    def _has_parts(self) -> bool:
        return earlier_purchases.has_parts(self._connection)


def _is_precedent(purchase: LedgerPurchase) -> bool:
    """VAT that was deducted in some way that the entry does not tell is nothing to follow."""
    return bool(purchase.vat.treatment) or purchase.vat.deduction is not Deduction.TAKEN


def _agree(stated: TaxTreatment, booked: TaxTreatment | None, allowed: Decimal | None) -> bool:
    """Whether a ledger that followed the statement would show this treatment."""
    if booked is None or not booked.is_declared:
        deducts = deduction_of(stated) is Deduction.TAKEN and allowed != 0
        return not (deducts or stated.is_self_assessed)
    same_case = not (stated.case and booked.case) or stated.case is booked.case
    same_share = stated.deductible in (None, 1 if booked.deductible is None else booked.deductible)
    return stated.kind is booked.kind and same_case and same_share
