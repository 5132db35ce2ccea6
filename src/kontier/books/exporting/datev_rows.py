"""A confirmed invoice as DATEV rows, or the reason why DATEV would refuse it or book it wrongly."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from kontier.books.exporting.amounts import Share
from kontier.books.exporting.ledger import is_creditor
from kontier.domain.exports import ExportOptions, LedgerRow
from kontier.domain.invoices import Invoice
from kontier.domain.journal import LedgerSettings
from kontier.domain.lines import Line
from kontier.domain.problems import InputError
from kontier.formats.datev import tax
from kontier.formats.datev.writing import AMOUNT_DIGITS, COST_CENTRE_LENGTH


@dataclass(frozen=True, slots=True)
class DatevRows:
    """Makes the rows for one client. Its methods raise `InputError` for an invoice that cannot go out."""

    ledger: LedgerSettings
    options: ExportOptions

    def implied_rate(self, line: Line) -> Decimal | None:
        """The rate that a line's key or account stands for, or else the one given as an option."""
        by_key = None if line.tax_key == tax.NO_TAX_KEY else tax.treatment_of_key(line.tax_key)
        treatment = by_key or (None if line.tax_key else self._automatic(line))
        return treatment.on(line.date).charged if treatment else self.options.vat_rate

    def rows(self, invoice: Invoice, shares: Sequence[Share]) -> Iterator[LedgerRow]:
        """One row per account, tax key, rate and cost centre. A new supplier's have no creditor yet."""
        supplier = invoice.supplier
        if invoice.date is None:
            raise InputError("export.date_missing")
        if not (supplier.creditor or supplier.name):
            raise InputError("export.supplier_missing")
        if supplier.creditor and not is_creditor(supplier.creditor, self.ledger):
            digits = self.ledger.account_length + 1
            raise InputError("export.bad_creditor", creditor=supplier.creditor, digits=digits)
        groups = defaultdict(list)
        for share in shares:
            if share.net or share.vat:
                self._check(share.line)
                groups[
                    share.line.account, self._key(invoice, share), share.line.cost_centre, share.rate
                ].append(share)
        for (account, key, centre, _), group in groups.items():
            amount = sum((share.gross or Decimal(0) for share in group), Decimal(0))
            if amount.adjusted() >= AMOUNT_DIGITS:
                raise InputError("export.amount_too_large", amount=amount)
            text = "; ".join(dict.fromkeys(filter(None, (share.line.description for share in group))))
            yield LedgerRow(
                invoice.date,
                invoice.number,
                supplier.creditor,
                account,
                amount,
                key,
                text or supplier.name,
                centre,
                invoice.currency,
                self._exchange_rate(invoice.currency),
                invoice.due_date,
                invoice.service_date,
                supplier.vat_id,
            )

    def _check(self, line: Line) -> None:
        account, length = line.account, self.ledger.account_length
        if not (account.isascii() and account.isdecimal() and len(account) <= length and int(account)):
            raise InputError("export.bad_account", line=line.id, account=account, digits=length)
        if len(line.cost_centre) > COST_CENTRE_LENGTH:
            raise InputError("export.cost_centre_too_long", line=line.id, limit=COST_CENTRE_LENGTH)

    def _key(self, invoice: Invoice, share: Share) -> str:
        """The key under which DATEV arrives at the invoice's own VAT."""
        line, key = share.line, share.line.tax_key
        if share.rate is None:
            raise InputError("export.vat_rate_missing", line=line.id)
        automatic = self._automatic(line)
        if key == tax.NO_TAX_KEY:
            return key if automatic else ""
        if not (key or share.rate or automatic is tax.UNTAXED) and _is_foreign(invoice):
            raise InputError("export.foreign_without_vat", line=line.id)
        if (
            share.rate
            and not (key or automatic)
            and (_is_foreign(invoice) or not tax.input_key(share.rate, line.date))
        ):
            raise InputError("export.vat_may_be_foreign", line=line.id, rate=share.rate)
        if automatic:
            return _on_automatic(line, share.rate, automatic.on(line.date))
        return _checked_key(line, share.rate) if key else tax.input_key(share.rate, line.date) or ""

    def _automatic(self, line: Line) -> tax.DatevTreatment | None:
        return tax.treatment_of_account(line.account, self.ledger.chart, self.ledger.account_length)

    def _exchange_rate(self, currency: str) -> Decimal | None:
        if currency in ("", self.ledger.currency):
            return None
        if currency not in self.options.exchange_rates:
            raise InputError(
                "export.exchange_rate_missing", currency=currency, ledger_currency=self.ledger.currency
            )
        return self.options.exchange_rates[currency]


def _on_automatic(line: Line, rate: Decimal, built_in: tax.DatevTreatment) -> str:
    """DATEV refuses every key on an automatic account but the one that switches it off."""
    by_key = tax.treatment_of_key(line.tax_key)
    agrees = not line.tax_key or (by_key is not None and by_key.on(line.date).charged == built_in.charged)
    if agrees and rate == built_in.charged:
        return ""
    if not (rate or line.tax_key):
        return tax.NO_TAX_KEY
    if rate == built_in.charged or not rate:
        raise InputError(
            "export.tax_key_on_automatic_account", line=line.id, key=line.tax_key, account=line.account
        )
    raise InputError("export.rate_on_automatic_account", line=line.id, rate=rate, account=line.account)


def _checked_key(line: Line, rate: Decimal) -> str:
    key, treatment = line.tax_key, tax.treatment_of_key(line.tax_key)
    if not (key.isascii() and key.isdecimal() and len(key) <= 4) or key != tax.without_reversal(key):
        raise InputError("export.bad_tax_key", line=line.id, key=key)
    if tax.is_output_key(key):
        raise InputError("export.sales_tax_key", line=line.id, key=key)
    if treatment and (charged := treatment.on(line.date).charged) != rate:
        raise InputError("export.tax_key_for_other_rate", line=line.id, rate=rate, key=key, key_rate=charged)
    return key


def _is_foreign(invoice: Invoice) -> bool:
    country = invoice.supplier.vat_id[:2].upper()
    return country.isalpha() and country != "DE"
