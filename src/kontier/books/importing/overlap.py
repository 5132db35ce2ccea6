"""Which invoices and lines of a file the books already hold. Does no I/O."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from kontier.books.importing.resends import (
    as_known,
    is_resend,
    number_warning,
    same_total,
    same_year,
    standing_for,
)
from kontier.books.importing.unnumbered_rows import NonOverlap, UnnumberedRow, outside_overlap
from kontier.domain.accounts import Account, current_account
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.lines import Origin
from kontier.domain.names import comparable_text
from kontier.domain.problems import Problem
from kontier.domain.stored import InvoiceSource
from kontier.store.duplicate_lookup import KnownInvoice, KnownLine

_BOOKED_WITHIN = range(-7, 121)  # days after the invoice's date
_ANY_ACCOUNT = None
_Candidates = dict[tuple[object, ...], list[tuple[KnownInvoice, KnownLine]]]


@dataclass(slots=True)
class InvoiceOverlap:
    """A file's invoices and lines, classified by comparison with the stored ones.

    - `new`: invoices to store, each with its supplier's id.
    - `appended`: lines to add to a stored invoice.
    - `rebooked`, `repriced`: lines that give a stored line another account or amount.
    - `grosses`: stored invoices whose lines change, each with its new printed total if that is known.
    - `repeated`: the ids of the stored lines that the file contains too.
    - `known`: how many of the file's lines change nothing. `first_file` added the first repeated line.
    - `booked_totals`: the ids of history invoices that turn out to be the journal entries of new invoices.
    """

    new: list[tuple[Invoice, int]] = field(default_factory=list)
    appended: list[tuple[InvoiceLine, KnownInvoice]] = field(default_factory=list)
    rebooked: list[tuple[InvoiceLine, KnownLine]] = field(default_factory=list)
    repriced: list[tuple[InvoiceLine, KnownLine]] = field(default_factory=list)
    grosses: list[tuple[KnownInvoice, Decimal | None]] = field(default_factory=list)
    repeated: list[int] = field(default_factory=list)
    known: int = 0
    first_file: int = 0
    booked_totals: list[int] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)

    def add_known(self, invoice: KnownInvoice, lines: Iterable[KnownLine], count: int) -> None:
        """Note that the file repeats these stored lines, and count `count` of its lines as known."""
        self.repeated += [line.id for line in lines if line.id]
        self.known += count
        self.first_file = self.first_file or invoice.file_id


class StoredInvoiceIndex:
    """Stored invoices by supplier and number, for comparison with incoming ones."""

    def __init__(self, known: Sequence[KnownInvoice], chart: Mapping[str, Account]) -> None:
        self._known = known
        self._current_accounts = {number: current_account(number, chart) for number in chart}
        self._by_number: dict[tuple[object, ...], list[KnownInvoice]] = defaultdict(list)
        self._unnumbered_candidates: dict[
            tuple[object, ...], _Candidates
        ] = {}  # of a day's rows without a number
        self._matched_ids: set[int] = set()
        for invoice in known:
            self._by_number[invoice.supplier_id, invoice.number or invoice.date].append(invoice)

    def compare_documents(self, invoices: Iterable[tuple[Invoice, int]], file_id: int) -> InvoiceOverlap:
        """Classify e-invoices, each new or a resend as a whole. A new one counts as stored from here on."""
        overlap = InvoiceOverlap()
        for invoice, supplier in invoices:
            same_number = self._by_number[supplier, invoice.number or invoice.date]
            same_period = [
                known
                for known in same_number
                if known.source != InvoiceSource.HISTORY and same_year(known, invoice)
            ]
            if first := next((known for known in same_period if is_resend(invoice, known)), None):
                overlap.add_known(first, first.lines, len(invoice.lines))
                continue
            overlap.warnings += filter(None, [number_warning(invoice, same_period)])
            overlap.new.append((invoice, supplier))
            if invoice.details.kind is not DocumentKind.PRO_FORMA:
                self._find_booked_totals(overlap, invoice, supplier)
            same_number.append(as_known(invoice, supplier, file_id))
        return overlap

    def compare_table(self, invoices: Sequence[tuple[Invoice, int]], *, booked: bool) -> InvoiceOverlap:
        """Classify a table's rows. `booked` says that it is a history, whose rows have accounts.

        Each stored line matches one equal row at most, so equal rows within a file stay separate lines.
        """
        if not self._by_number:
            return InvoiceOverlap(new=list(invoices))
        overlap, outside = InvoiceOverlap(), self._outside_overlap(invoices)
        self._matched_ids |= outside.stored
        new_before_overlap_end = 0  # how many new invoices come before the last known row
        for index, (invoice, supplier) in enumerate(invoices):
            key = (supplier, invoice.number or invoice.date)
            same_day = [] if index in outside.new else self._by_number.get(key, [])
            if invoice.number:
                same_day = standing_for(invoice, [known for known in same_day if known.date == invoice.date])
            if not same_day or (invoice.number and not booked and _itemises_history(invoice, same_day)):
                overlap.new.append((invoice, supplier))
                if not booked:
                    self._find_booked_totals(overlap, invoice, supplier)
                continue
            candidates = self._unnumbered_candidates.get(key) or self._candidates(same_day)
            if not invoice.number:
                self._unnumbered_candidates[key] = candidates
            unmatched_rows = [
                line for line in invoice.lines if not self._match_line(overlap, candidates, line)
            ]
            new_before_overlap_end = new_before_overlap_end if unmatched_rows else len(overlap.new)
            same_invoice = same_day if invoice.number else []
            if unmatched_rows and not any(
                self._merge_into(overlap, invoice, unmatched_rows, known, booked) for known in same_invoice
            ):
                gross = invoice.gross if len(unmatched_rows) == len(invoice.lines) else None
                overlap.new.append((replace(invoice, lines=tuple(unmatched_rows), gross=gross), supplier))
        if booked and overlap.repeated:
            self._rebook_unnumbered(overlap, new_before_overlap_end)
        return overlap

    def _outside_overlap(self, invoices: Sequence[tuple[Invoice, int]]) -> NonOverlap:
        """The unnumbered rows that must not be matched: incoming ones by index, stored ones by line id.

        A row without a number is a whole invoice.
        """
        new = [
            UnnumberedRow(index, supplier, invoice.date, _signature(line), line.account, line.area)
            for index, (invoice, supplier) in enumerate(invoices)
            if not invoice.number
            for line in invoice.lines
        ]
        stored = [
            UnnumberedRow(
                line.id,
                known.supplier_id,
                known.date,
                _signature(line),
                line.account,
                line.area,
                known.file_id,
            )
            for known in self._known
            if not known.number
            for line in known.lines
        ]
        numbers_overlap = bool(stored) and any(
            known.date == invoice.date
            for invoice, supplier in invoices
            for known in self._by_number.get((supplier, invoice.number), ())
        )
        return outside_overlap(new, stored, numbers_overlap=numbers_overlap)

    def _rebook_unnumbered(self, overlap: InvoiceOverlap, new_before_overlap_end: int) -> None:
        """Rebook an unmatched stored line where a row within the overlap differs only in its account."""
        first, new_invoices, overlap.new = min(overlap.repeated), overlap.new, []
        for index, (invoice, supplier) in enumerate(new_invoices):
            line = invoice.lines[0]
            candidates = (
                {} if invoice.number else self._unnumbered_candidates.get((supplier, invoice.date), {})
            )
            stack = candidates.get((_signature(line), _ANY_ACCOUNT), []) if line.account else []
            while stack and (stack[-1][1].id in self._matched_ids or stack[-1][1].origin != Origin.HISTORY):
                stack.pop()
            if stack and (index < new_before_overlap_end or (invoice.date and stack[-1][1].id > first)):
                known_invoice, known = stack.pop()
                overlap.rebooked.append((line, known))
                overlap.add_known(known_invoice, [known], 0)
            else:
                overlap.new.append((invoice, supplier))

    def _candidates(self, invoices: Sequence[KnownInvoice]) -> _Candidates:
        """The invoices' lines by signature and account, as stacks with the earliest line on top."""
        candidates: _Candidates = {}
        for invoice in reversed(invoices):
            for line in reversed(invoice.lines):
                # A person's decision stands, whatever account an older export has for the line.
                account = (
                    Origin.DECISION if line.origin == Origin.DECISION else self._current_account(line.account)
                )
                signature = _signature(line)
                for key in (account, _ANY_ACCOUNT):
                    candidates.setdefault((signature, key), []).append((invoice, line))
        return candidates

    def _current_account(self, account: str) -> str:
        return self._current_accounts.get(account) or account

    def _match_line(self, overlap: InvoiceOverlap, candidates: _Candidates, line: InvoiceLine) -> bool:
        """Match a row with an equal stored line, booking that if it is open. Returns whether one matched."""
        signature = _signature(line)
        for key in (
            (self._current_account(line.account), Origin.DECISION, "") if line.account else (_ANY_ACCOUNT,)
        ):
            stack = candidates.get((signature, key))
            while stack:
                invoice, known = stack.pop()
                if known.id not in self._matched_ids:
                    self._matched_ids.add(known.id)
                    if key == "":
                        overlap.rebooked.append((line, known))
                    overlap.add_known(invoice, [known], key != "")
                    return True
        return False

    def _merge_into(
        self,
        overlap: InvoiceOverlap,
        invoice: Invoice,
        unmatched_rows: list[InvoiceLine],
        known: KnownInvoice,
        booked: bool,
    ) -> bool:
        """Merge an invoice's unmatched rows into a stored invoice of that number and day; return if they fit.

        They may rebook its lines, repeat them in other words, change their amounts, or be appended.
        """
        unmatched_lines = [line for line in known.lines if line.id not in self._matched_ids]
        from_history = known.source == InvoiceSource.HISTORY
        if (
            booked
            and from_history
            and all(row.account for row in unmatched_rows)
            and (pairs := _pair_all(unmatched_rows, unmatched_lines, _signature))
        ):
            overlap.rebooked += pairs
            overlap.add_known(known, unmatched_lines, 0)
        elif (
            self._differs_only_in_text(invoice, unmatched_rows, unmatched_lines)
            if booked
            else not from_history and same_total(known, invoice)
        ):
            overlap.add_known(known, unmatched_lines, len(unmatched_rows))
        elif (
            not booked
            and _is_untouched(known)
            and (pairs := _pair_all(unmatched_rows, unmatched_lines, _text_key))
        ):
            overlap.repriced += pairs
            overlap.grosses.append((known, invoice.gross))
            overlap.add_known(known, unmatched_lines, 0)
            overlap.warnings.append(
                Problem("imports.amounts_replaced", number=invoice.number, supplier=invoice.supplier.name)
            )
        elif known.source == (InvoiceSource.HISTORY if booked else InvoiceSource.TABLE):
            overlap.appended += [(line, known) for line in unmatched_rows]
            overlap.grosses.append((known, None if unmatched_lines else invoice.gross))
            if unmatched_lines:
                overlap.warnings.append(
                    Problem("imports.lines_appended", number=invoice.number, supplier=invoice.supplier.name)
                )
            return True
        else:
            return False
        self._matched_ids.update(line.id for line in unmatched_lines)
        return True

    def _differs_only_in_text(
        self, invoice: Invoice, unmatched_rows: list[InvoiceLine], unmatched_lines: list[KnownLine]
    ) -> bool:
        """Whether the rows equal the stored lines in amount and account.

        A single row must also have a similar text, since it may be the invoice's next line.
        """
        pairs = _pair_all(
            unmatched_rows, unmatched_lines, lambda line: (line.amount, self._current_account(line.account))
        )
        if not pairs or len(invoice.lines) > 1:
            return bool(pairs)
        new_text, stored_text = (comparable_text(line.description) for line in pairs[0])
        same_area = len({comparable_text(line.area) for line in pairs[0]} - {""}) < 2
        return same_area and (new_text.startswith(stored_text) or stored_text.startswith(new_text))

    def _find_booked_totals(self, overlap: InvoiceOverlap, invoice: Invoice, supplier: int) -> None:
        """Note the one invoice of the history, if there is one, that books this new invoice."""
        same_number = self._by_number.get((supplier, invoice.number), [])
        totals = [
            known
            for known in same_number
            if known.source == InvoiceSource.HISTORY and booked_in_time(invoice.date, known.date)
        ]
        if len(totals) == 1 and all(line.amount is not None and line.account for line in totals[0].lines):
            overlap.booked_totals.append(totals[0].id)
            same_number.remove(totals[0])


def booked_in_time(issued: datetime.date | None, booked: datetime.date | None) -> bool:
    """Whether a posting's date fits an invoice's."""
    return not issued or not booked or (booked - issued).days in _BOOKED_WITHIN


def _itemises_history(invoice: Invoice, same_day: Sequence[KnownInvoice]) -> bool:
    """Whether an open invoice has other lines than the history has for it, which then are its totals."""
    if {known.source for known in same_day} != {InvoiceSource.HISTORY}:
        return False
    booked = Counter(_signature(line) for known in same_day for line in known.lines)
    return not Counter(map(_signature, invoice.lines)) <= booked


def _signature(line: InvoiceLine | KnownLine) -> tuple[object, ...]:
    """The description, amount and area by which equal lines are recognised."""
    return " ".join(line.description.casefold().split()), line.amount, " ".join(line.area.casefold().split())


def _text_key(line: InvoiceLine | KnownLine) -> object:
    """A line's description and area. A line without a description equals no other."""
    return (line.description, line.area) if line.description else object()


def _is_untouched(known: KnownInvoice) -> bool:
    """Whether an invoice from a table has no booked and no split line."""
    return known.source == InvoiceSource.TABLE and not any(
        line.account or line.has_parts for line in known.lines
    )


def _pair_all(
    rows: Sequence[InvoiceLine],
    unmatched_lines: Sequence[KnownLine],
    key: Callable[[InvoiceLine | KnownLine], object],
) -> list[tuple[InvoiceLine, KnownLine]]:
    """Rows paired with stored lines of the same key. Empty unless all of both find a partner."""
    by_key = defaultdict(list)
    for known in reversed(unmatched_lines):
        by_key[key(known)].append(known)
    pairs = [(row, by_key[key(row)].pop()) for row in rows if by_key[key(row)]]
    return pairs if len(pairs) == len(rows) == len(unmatched_lines) else []
