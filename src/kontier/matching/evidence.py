"""Judging a pair of records: proved to be one invoice, versions of one, suspected, or unrelated."""

from collections.abc import Collection

from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice
from kontier.domain.journal import ROUNDED_NUMBER
from kontier.domain.records import Likeness
from kontier.domain.stored import InvoiceSource
from kontier.matching.heads import Head, SupplierResemblance, days_between
from kontier.matching.ledger_evidence import DAYS_WITH_AMOUNT, DAYS_WITH_NUMBER, LedgerEvidence
from kontier.matching.numbers import digit_groups, is_mangled, is_near, same_number

LOOKALIKE_DAYS = 20
"""How far apart two records under a contract's number can be suspected. A later one is next month's."""
PAID_WITHIN = 45
"""How long after an invoice a posting with its amount can be suspected, such as that of its payment."""

_LISTED_WITHIN = 14  # a list may give the day of receipt
_BOOKED_WITHIN = range(-3, 25)
_PAID_AHEAD = 3
_WITHOUT_NUMBER = 6
_ROUNDING_CENTS = 2
_CASH_DISCOUNT = 0.05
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
        is_whole = one.is_ledgers and not ROUNDED_NUMBER.fullmatch(one.number)
        return same_day and _are_written_alike(one, other) and (is_whole or _say_the_same(one, other))
    return _is_spreadsheets_copy(one, other) and _say_the_same(one, other)


def print_the_same(one: Invoice, other: Invoice) -> bool:
    """Whether two invoices agree in account, period and recipient, as far as both print these."""
    facts = (
        (invoice.details.ibans[:1], invoice.details.period, invoice.recipient and invoice.recipient.vat_id)
        for invoice in (one, other)
    )
    return all(first == second for first, second in zip(*facts, strict=True) if first and second)


def books_invoice(booked: Head, invoice: Head, evidence: LedgerEvidence, *, is_exported: bool) -> bool:
    """Whether a history's rows are proved to book a received invoice, as a journal's entry would be.

    Rows of another week or month may be a contract's, and must not keep an invoice from its export.
    """
    if not is_exported and days_between(invoice, booked) not in _BOOKED_WITHIN:
        return False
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


def likeness(
    received: Head,
    other: Head,
    may_be_one_firm: SupplierResemblance,
    recurring: Collection[tuple[int, str | int]] = (),
) -> Likeness | None:
    """Why a received document may repeat another document, or what the ledger has. None if it does not.

    `recurring` has, with its supplier, each contract's number and each amount that the ledger has repeatedly.
    """
    if not (_same_class(received, other) or (other.is_ledgers and received.kind is DocumentKind.COMPLEMENT)):
        return None
    if received.file_id == other.file_id and received.source is other.source is InvoiceSource.TABLE:
        return None
    if received.number and other.number and same_number(received.number, other.number):
        if received.supplier != other.supplier:
            return _with_other_supplier(received, other, may_be_one_firm(received.supplier, other.supplier))
        return _with_same_number(received, other, (received.supplier, received.number) in recurring)
    if _is_spreadsheets_copy(received, other):
        return Likeness.SIMILAR_NUMBER
    recurs = (other.supplier, other.amounts[0]) in recurring
    found = _with_other_number(received, other, recurs) if received.amounts[0] else None
    if not (found and _amounts_are_alike(received, other)):
        return None
    return (
        found
        if received.supplier == other.supplier or may_be_one_firm(received.supplier, other.supplier)
        else None
    )


def totals_agree(one: Head, other: Head) -> bool:
    """Whether net and gross agree. A table or a ledger may round them, or give the gross as the net."""
    if _gives_gross(one, other) or _gives_gross(other, one):
        return True
    differences = [abs(first - second) for first, second in zip(one.amounts, other.amounts, strict=False)]
    return min(differences) == 0 and max(differences) <= (
        0 if _are_e_invoices(one, other) else _ROUNDING_CENTS
    )


def _gives_gross(listed: Head, invoice: Head) -> bool:
    has_one_total = len(set(listed.amounts)) == 1
    may_be_gross = len(listed.amounts) == 1 if listed.is_printed else has_one_total or invoice.is_printed
    return may_be_gross and invoice.amounts[:1] != listed.amounts[:1] == invoice.amounts[1:2]


def _are_written_alike(one: Head, other: Head) -> bool:
    """Whether equal numbers differ only as a copy would. 1/12 is not 11/2, and e-invoices are exact."""
    if _are_e_invoices(one, other):
        return one.number == other.number
    groups = [digit_groups(head.number) for head in (one, other)]
    return groups[0] == groups[1] or min(map(len, groups)) < 2 or len(groups[0]) != len(groups[1])


def _is_spreadsheets_copy(one: Head, other: Head) -> bool:
    is_like = (one.supplier, one.date) == (other.supplier, other.date) and not _are_e_invoices(one, other)
    return is_like and (is_mangled(one.number, other.number) or is_mangled(other.number, one.number))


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


def _with_other_supplier(received: Head, other: Head, is_one_firm: bool) -> Likeness | None:
    """Every supplier has an invoice 1, so the number needs the amount, or a similar name and more."""
    days = days_between(received, other)
    if _amounts_are_alike(received, other):
        is_close = abs(days) <= (DAYS_WITH_NUMBER if received.is_printed or other.is_printed else PAID_WITHIN)
        fits = is_close and (is_one_firm or not _are_e_invoices(received, other))
    else:
        is_paid = other.is_ledgers and -_PAID_AHEAD <= days <= PAID_WITHIN and _is_discounted(received, other)
        fits = is_one_firm and _same_sign(received, other) and (is_paid or not days)
    return Likeness.OTHER_SUPPLIER if fits else None


def _is_discounted(received: Head, booked: Head) -> bool:
    return any(
        abs(own - paid) <= _CASH_DISCOUNT * abs(own) for own in received.amounts for paid in booked.amounts
    )


def _with_same_number(received: Head, other: Head, is_contract: bool) -> Likeness | None:
    days = days_between(received, other)
    if _amounts_are_alike(received, other):
        is_unique = received.is_printed or other.is_printed or not is_contract
        reach = DAYS_WITH_AMOUNT if is_unique else LOOKALIKE_DAYS
        may_be_mistyped = InvoiceSource.MANUAL in (received.source, other.source)
        if not (may_be_mistyped or -reach <= days <= (DAYS_WITH_AMOUNT if other.is_ledgers else reach)):
            return None
        return Likeness.OTHER_DETAILS if received.date == other.date else Likeness.OTHER_DATE
    if are_versions(received, other):
        return Likeness.VERSION
    is_close = -LOOKALIKE_DAYS <= days <= (DAYS_WITH_NUMBER if other.is_ledgers else LOOKALIKE_DAYS)
    is_like = _same_sign(received, other) or _lacks_sign(received, other) or _lacks_sign(other, received)
    return Likeness.OTHER_AMOUNT if is_close and is_like else None


def _lacks_sign(listed: Head, credit: Head) -> bool:
    """Whether a table may have listed a credit note as positive."""
    is_turned = any(-amount in listed.amounts for amount in credit.amounts)
    return listed.source is InvoiceSource.TABLE and credit.credit_note and is_turned


def _with_other_number(received: Head, other: Head, amount_recurs: bool) -> Likeness | None:
    """The less the numbers have in common, the closer the days must be."""
    days, numbers = days_between(received, other), bool(received.number) + bool(other.number)
    if other.is_ledgers and amount_recurs:
        close, near = range(1), range(-_PAID_AHEAD, _WITHOUT_NUMBER + 1)
    elif other.is_ledgers:
        close, near = range(PAID_WITHIN + 1), range(-_PAID_AHEAD, PAID_WITHIN + 1)
    elif received.source is other.source and numbers != 1:
        # A supplier's equal invoices have their own numbers, or their own days.
        close, near = range(0), range(not numbers or received.source is InvoiceSource.MANUAL)
    else:
        close, near = range(1), range(-_WITHOUT_NUMBER, _WITHOUT_NUMBER + 1)
    if days not in near or not (received.date and other.date):
        return None
    if numbers == 2 and is_near(received.number, other.number):
        return Likeness.SIMILAR_NUMBER
    return Likeness.SAME_AMOUNT if numbers < 2 or days in close else None


def _are_e_invoices(one: Head, other: Head) -> bool:
    return one.source is other.source is InvoiceSource.DOCUMENT
