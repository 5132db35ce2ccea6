"""Judging a pair of records: proved to be one invoice, versions of one, suspected, or unrelated."""

from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice
from kontier.domain.records import Likeness
from kontier.domain.stored import InvoiceSource
from kontier.matching.heads import Head, SupplierResemblance, days_between
from kontier.matching.ledger_evidence import DAYS_WITH_AMOUNT, DAYS_WITH_NUMBER, LedgerEvidence
from kontier.matching.numbers import is_mangled, is_near, same_number

LOOKALIKE_DAYS = 20
"""How far apart two records with different numbers can be suspected. Any later, and one is next month's."""

_LISTED_WITHIN = 14  # a list may give the day of receipt
_PAID_AHEAD = 3
_WITHOUT_NUMBER = 6
_NOT_INVOICES = (DocumentKind.COMPLEMENT, DocumentKind.PRO_FORMA)


def is_same_invoice(one: Head, other: Head) -> bool:
    """Whether two received records, or two of the history, are proved to be one invoice.

    A history's rows for one number and day are one document even if an export holds only some of them.
    """
    if one.supplier != other.supplier:
        return False
    if one.is_printed != other.is_printed:
        same_day = abs(days_between(one, other)) <= _LISTED_WITHIN
    else:
        same_day = one.date == other.date
    if same_number(one.number, other.number):
        return same_day and (one.is_ledgers or _say_the_same(one, other))
    mangled = is_mangled(one.number, other.number) or is_mangled(other.number, one.number)
    return mangled and one.date == other.date and _say_the_same(one, other)


def print_the_same(one: Invoice, other: Invoice) -> bool:
    """Whether two invoices agree in account, period and recipient, as far as both print these."""
    facts = (
        (invoice.details.ibans[:1], invoice.details.period, invoice.recipient and invoice.recipient.vat_id)
        for invoice in (one, other)
    )
    return all(first == second for first, second in zip(*facts, strict=True) if first and second)


def books_invoice(booked: Head, invoice: Head, evidence: LedgerEvidence) -> bool:
    """Whether a history's rows are proved to book a received invoice, as a journal's entry would be."""
    if invoice.kind is DocumentKind.PRO_FORMA or not same_number(booked.number, invoice.number):
        return False
    if booked.supplier != invoice.supplier and booked.number != invoice.number:
        return False
    return (evidence.same_amount if totals_agree(booked, invoice) else evidence.other_amount)(booked, invoice)


def are_versions(one: Head, other: Head) -> bool:
    """Whether two of a supplier's received documents have one number but say different things."""
    if one.is_ledgers or other.is_ledgers or not one.number or one.number != other.number:
        return False
    if one.is_printed and other.is_printed:
        is_close = not (one.date and other.date) or one.date.year == other.date.year
    else:  # a table may give one contract's number month after month
        is_close = one.file_id != other.file_id and abs(days_between(one, other)) <= LOOKALIKE_DAYS
    is_like = _same_sign(one, other) and _same_class(one, other)
    return is_close and is_like and not _say_the_same(one, other)


def likeness(received: Head, other: Head, may_be_one_firm: SupplierResemblance) -> Likeness | None:
    """Why a received document may repeat another document, or what the ledger has. None if it does not."""
    if not (_same_class(received, other) or (other.is_ledgers and received.kind is DocumentKind.COMPLEMENT)):
        return None
    if received.file_id == other.file_id and received.source is other.source is InvoiceSource.TABLE:
        return None
    if received.number and other.number and same_number(received.number, other.number):
        return _with_same_number(received, other, may_be_one_firm)
    found = _with_other_number(received, other) if received.amounts[0] else None
    if not (found and _amounts_are_alike(received, other)):
        return None
    return (
        found
        if received.supplier == other.supplier or may_be_one_firm(received.supplier, other.supplier)
        else None
    )


def totals_agree(one: Head, other: Head) -> bool:
    """Whether net and gross agree. A table or a ledger may give the gross amount in place of the net."""
    if len(one.amounts) > 1 < len(other.amounts) and one.amounts[1] != other.amounts[1]:
        return False
    return one.amounts[0] == other.amounts[0] or _gives_gross(one, other) or _gives_gross(other, one)


def _gives_gross(listed: Head, invoice: Head) -> bool:
    is_printed_net = listed.is_printed and len(listed.amounts) > 1
    return not is_printed_net and listed.amounts[:1] == listed.amounts[-1:] == invoice.amounts[1:2]


def _say_the_same(one: Head, other: Head) -> bool:
    same_currency = "" in (one.currency, other.currency) or one.currency == other.currency
    kinds = {
        DocumentKind.INVOICE if head.kind is DocumentKind.SELF_BILLED else head.kind for head in (one, other)
    }
    # A table's row or a typed invoice need not say that it is a deposit, for instance.
    is_silent = any(
        head.kind is DocumentKind.INVOICE and head.source is not InvoiceSource.DOCUMENT
        for head in (one, other)
    )
    same_kind = len(kinds) == 1 or (
        is_silent and _same_class(one, other) and DocumentKind.CORRECTION not in kinds
    )
    return same_currency and same_kind and _same_sign(one, other) and totals_agree(one, other)


def _same_sign(one: Head, other: Head) -> bool:
    """A negative invoice and a credit note say the same."""
    return (one.credit_note or one.amounts[0] < 0) == (other.credit_note or other.amounts[0] < 0)


def _same_class(one: Head, other: Head) -> bool:
    """A pro forma or a VAT complement is not the invoice that it goes with."""
    return one.kind is other.kind or not (one.kind in _NOT_INVOICES or other.kind in _NOT_INVOICES)


def _amounts_are_alike(received: Head, other: Head) -> bool:
    """A ledger that works the net amount out of the gross may miss it by a cent."""
    if other.is_ledgers:
        return any(abs(own - booked) <= 1 for own in received.amounts for booked in other.amounts)
    return _say_the_same(received, other)


def _with_same_number(received: Head, other: Head, may_be_one_firm: SupplierResemblance) -> Likeness | None:
    days, is_alike = days_between(received, other), _amounts_are_alike(received, other)
    is_unique = received.is_printed or other.is_printed  # a table's number may be a contract's
    if received.supplier != other.supplier:
        is_one_firm = may_be_one_firm(received.supplier, other.supplier)
        is_close = abs(days) <= (DAYS_WITH_NUMBER if is_unique and is_alike else LOOKALIKE_DAYS)
        fits = (is_alike and (is_one_firm or other.is_ledgers or not _are_e_invoices(received, other))) or (
            is_one_firm and not days and _same_sign(received, other)
        )
        return Likeness.OTHER_SUPPLIER if is_close and fits else None
    if not is_alike:
        if are_versions(received, other):
            return Likeness.VERSION
        is_close = -LOOKALIKE_DAYS <= days <= (DAYS_WITH_NUMBER if other.is_ledgers else LOOKALIKE_DAYS)
        return Likeness.OTHER_AMOUNT if is_close and _same_sign(received, other) else None
    latest = DAYS_WITH_AMOUNT if is_unique or other.is_ledgers else LOOKALIKE_DAYS
    if not -(DAYS_WITH_AMOUNT if is_unique else LOOKALIKE_DAYS) <= days <= latest:
        return None
    return Likeness.OTHER_DETAILS if received.date == other.date else Likeness.OTHER_DATE


def _with_other_number(received: Head, other: Head) -> Likeness | None:
    """The less the numbers have in common, the closer the days must be."""
    days, numbers = days_between(received, other), bool(received.number) + bool(other.number)
    is_same_source = received.source is other.source
    if other.is_ledgers:
        close, near = range(_WITHOUT_NUMBER + 1), range(-_PAID_AHEAD, LOOKALIKE_DAYS + 1)
    else:
        close, near = range(1), range(-_WITHOUT_NUMBER, _WITHOUT_NUMBER + 1)
    if (
        is_same_source and numbers != 1
    ):  # a supplier's equal invoices have their own numbers, or their own days
        close, near = range(0), range(not numbers or received.source is InvoiceSource.MANUAL)
    if days not in near or not (received.date and other.date):
        return None
    if numbers == 2 and is_near(received.number, other.number):
        return Likeness.SIMILAR_NUMBER
    return Likeness.SAME_AMOUNT if numbers < 2 or days in close else None


def _are_e_invoices(one: Head, other: Head) -> bool:
    return one.source is other.source is InvoiceSource.DOCUMENT
