"""An entry as DATEV rows, or the reason why DATEV cannot take it."""

import datetime
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.books.exporting.ledger import is_creditor
from kontier.books.exporting.ready import LineError
from kontier.charts import tax_keys
from kontier.domain.charts import Chart
from kontier.domain.coding import dimensions_of
from kontier.domain.entries import Entry, Release, RowRole, TaxedAmount
from kontier.domain.exports import LedgerRow
from kontier.domain.invoices import Invoice
from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import InputError
from kontier.domain.stored import StoredInvoice
from kontier.domain.tax import TaxKind
from kontier.formats.datev.writing import (
    AMOUNT_DIGITS,
    COST_CENTRE_LENGTH,
    cost_centre_columns,
    has_cost_centre_characters,
)

_STANDARD_LENGTH = 4


@dataclass(frozen=True, slots=True)
class DatevRows:
    """Makes the rows for one client. `service_dates` says whether they carry the date of service."""

    ledger: LedgerSettings
    chart: Chart
    service_dates: bool = False

    def rows(self, stored: StoredInvoice, entry: Entry) -> tuple[LedgerRow, ...]:
        """One gross row per posting, and one per release. A new supplier's have no creditor yet.

        Raises `InputError` for an entry that DATEV would refuse or book otherwise.
        """
        invoice = stored.invoice
        if not entry.postings:
            return ()
        if invoice.date is None:
            raise InputError("export.date_missing")
        self._check_other_side(invoice, entry)
        rows = []
        for posting in entry.postings:
            try:
                rows.append(self._posting_row(invoice, invoice.date, entry, posting))
            except InputError as error:
                raise _at_line(error, stored, entry, posting) from None
        return (*rows, *(self._release_row(invoice, release) for release in entry.releases))

    def _check_other_side(self, invoice: Invoice, entry: Entry) -> None:
        """DATEV credits one account with the gross amounts, so nothing can be kept back from them."""
        supplier, length = invoice.supplier, self.ledger.account_length
        if any(row.role is RowRole.WITHHOLDING for row in entry.rows):
            raise InputError("export.withholding")
        if invoice.details.split_payment and any(posting.gross != posting.net for posting in entry.postings):
            raise InputError("export.split_payment")
        if entry.paid_from:
            if not (self._is_account(entry.paid_from) or is_creditor(entry.paid_from, self.ledger)):
                raise InputError("export.bad_paying_account", account=entry.paid_from, digits=length)
        elif not (supplier.creditor or supplier.name):
            raise InputError("export.supplier_missing")
        elif supplier.creditor and not is_creditor(supplier.creditor, self.ledger):
            raise InputError("export.bad_creditor", creditor=supplier.creditor, digits=length + 1)

    def _posting_row(
        self, invoice: Invoice, day: datetime.date, entry: Entry, posting: TaxedAmount
    ) -> LedgerRow:
        allocation = posting.allocation
        self._check_posting(posting)
        key, case = self._key_and_case(posting, day)
        # A deposit may have been billed in the ledger's currency.
        is_foreign = entry.exchange_rate and not (
            allocation.reverses and posting.invoiced_gross == posting.gross
        )
        return LedgerRow(
            day,
            invoice.number,
            entry.paid_from or invoice.supplier.creditor,
            allocation.account,
            posting.gross,
            key,
            _text(invoice, entry, posting),
            invoice.currency,
            entry.exchange_rate,
            None if entry.paid_from else invoice.due_date,
            invoice.service_date if self.service_dates else None,
            invoice.supplier.vat_id,
            posting.invoiced_gross if is_foreign else None,
            case,
            **dimensions_of(allocation),
        )

    def _release_row(self, invoice: Invoice, release: Release) -> LedgerRow:
        """A transfer has no VAT, so the VAT built into an account is switched off."""
        accounts = release.account, release.prepaid_account
        is_automatic = any(self.chart.traits(account, release.date).automatic for account in accounts)
        return LedgerRow(
            release.date,
            invoice.number,
            release.prepaid_account,
            release.account,
            release.amount,
            tax_keys.NO_TAX_KEY if is_automatic else "",
            release.text or invoice.supplier.name,
            **dimensions_of(release),
        )

    def _check_posting(self, posting: TaxedAmount) -> None:
        allocation = posting.allocation
        for account in filter(None, (allocation.account, allocation.expense_account)):
            if not self._is_account(account):
                raise InputError("export.bad_account", account=account, digits=self.ledger.account_length)
        for name in filter(None, cost_centre_columns(allocation).values()):
            if len(name) > COST_CENTRE_LENGTH or not has_cost_centre_characters(name):
                raise InputError("export.bad_cost_centre", name=name, limit=COST_CENTRE_LENGTH)
        if (amount := max(posting.gross, posting.invoiced_gross, key=abs)).adjusted() >= AMOUNT_DIGITS:
            raise InputError("export.amount_too_large", amount=amount)

    def _is_account(self, account: str) -> bool:
        """A short number is certain only among four digits: among five, 3400 may mean 34000 or 03400."""
        length = self.ledger.account_length
        fits = len(account) == length or len(account) < length == _STANDARD_LENGTH
        return fits and account.isascii() and account.isdecimal() and int(account) > 0

    def _key_and_case(self, posting: TaxedAmount, day: datetime.date) -> tuple[str, str]:
        """The cells from which DATEV arrives at the posting's treatment."""
        allocation, treatment = posting.allocation, posting.allocation.treatment
        if treatment is None:
            raise InputError("export.vat_rate_missing")
        if allocation.tax_key:
            self._check_passed_key(allocation.tax_key, allocation.account, day)
        key = allocation.tax_key or self.chart.key_for(treatment, allocation.account, day)
        case = treatment.case_number or tax_keys.case_number(treatment.case)
        if key is None or (treatment.kind is TaxKind.REVERSE_CHARGE and not case):
            raise InputError(
                "export.no_tax_key", kind=treatment.kind, rate=treatment.rate, account=allocation.account
            )
        return key, case

    def _check_passed_key(self, key: str, account: str, day: datetime.date) -> None:
        if not (key.isascii() and key.isdecimal() and len(key) <= 4) or key != tax_keys.without_reversal(key):
            raise InputError("export.bad_tax_key", key=key)
        if tax_keys.is_sales_key(key):
            raise InputError("export.sales_tax_key", key=key)
        traits = self.chart.traits(account, day)
        if traits.automatic or traits.takes_no_vat:
            raise InputError("export.account_takes_no_key", key=key, account=account)


def _text(invoice: Invoice, entry: Entry, posting: TaxedAmount) -> str:
    """Without a creditor, only the text says who was paid."""
    if entry.paid_from and not posting.allocation.booking_text:
        return ": ".join(filter(None, (invoice.supplier.name, posting.description)))
    return posting.description or invoice.supplier.name


def _at_line(error: InputError, stored: StoredInvoice, entry: Entry, posting: TaxedAmount) -> InputError:
    """A posting's fault, placed at its first line or at the earlier invoice that it takes back."""
    wanted = posting.allocation
    if wanted.reverses:
        return InputError("export.reversal_refused", text=posting.description, cause=error.problem.message)
    # A posting differs from its items only in the share of the VAT that it deducts.
    alike = [item for item in entry.items if replace(item.allocation, treatment=wanted.treatment) == wanted]
    item = min(alike, key=lambda item: (not item.net, _rate(item) != _rate(posting)))
    return LineError(error.problem, stored, item.line_id)


def _rate(amount: TaxedAmount) -> Decimal | None:
    return amount.allocation.treatment.rate if amount.allocation.treatment else None
