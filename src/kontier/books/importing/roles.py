"""Telling a history from the journal of stored invoices, which have the same columns."""

from collections import defaultdict
from collections.abc import Iterable

from kontier.books.importing.overlap import booked_in_time
from kontier.books.importing.resends import same_total
from kontier.books.master_data.supplier_directory import SupplierDirectory, is_nameless, share_a_word
from kontier.domain.invoices import Invoice
from kontier.domain.names import comparable_text
from kontier.store.duplicate_lookup import KnownInvoice


def is_journal(
    history: Iterable[Invoice], received: Iterable[KnownInvoice], directory: SupplierDirectory
) -> bool:
    """Whether a supposed history books any of the invoices that were imported without accounts."""
    by_number = defaultdict(list)
    for known in received:
        by_number[comparable_text(known.number)].append(known)
    if not by_number:
        return False
    for rows in history:
        for known in by_number.get(comparable_text(rows.number), ()):
            if booked_in_time(known.date, rows.date) and _is_same_transaction(rows, known, directory):
                return True
    return False


def _is_same_transaction(rows: Invoice, known: KnownInvoice, directory: SupplierDirectory) -> bool:
    """Whether rows with a stored invoice's number also fit its supplier, day or total.

    The number alone proves little, since every supplier has an invoice 1.
    """
    stored = directory.parties[known.supplier_id]
    if directory.find(rows.supplier) == known.supplier_id and stored.name:
        return True
    same_day = rows.date == known.date and (is_nameless(rows.supplier) or is_nameless(stored))
    return same_day or (share_a_word(rows.supplier, stored) and same_total(known, rows))
