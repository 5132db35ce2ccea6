"""Which invoices and lines of a file the books already hold. Does no I/O."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import Enum

from kontier.books.importing.unnumbered_rows import NonOverlap, UnnumberedRow, outside_overlap
from kontier.books.master_data.supplier_directory import plain
from kontier.domain.accounts import Account, current_account
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.journal import cents
from kontier.domain.lines import Origin
from kontier.domain.stored import InvoiceSource
from kontier.store.duplicate_lookup import KnownInvoice, KnownLine

_BOOKED_WITHIN = range(-7, 121)  # days after the invoice's date
_ANY_ACCOUNT = None
_Pools = dict[tuple[object, ...], list[tuple[KnownInvoice, KnownLine]]]


class Doubt(Enum):
    """What the user should know about an invoice that was stored, and what to do if it was wrong."""

    NAMESAKE = (
        "was already stored with another total, and is now there twice",
        "If this one corrects it, undo the earlier import.",
    )
    EXTENDED = (
        "was stored with other lines, and now has these too",
        "If they were meant to replace the others, undo the earlier import.",
    )
    REPRICED = (
        "was stored with other amounts, and now has these",
        "If the earlier ones were right, undo this import.",
    )


@dataclass(slots=True)
class Overlap:
    """A file's invoices, sorted by what is to be done with them.

    `booked_totals` are history invoices that turn out to be the journal of new ones.
    """

    new: list[tuple[Invoice, int]] = field(default_factory=list)
    appended: list[tuple[InvoiceLine, KnownInvoice]] = field(default_factory=list)
    rebooked: list[tuple[InvoiceLine, KnownLine]] = field(default_factory=list)
    repriced: list[tuple[InvoiceLine, KnownLine]] = field(default_factory=list)
    repeated: list[int] = field(default_factory=list)
    known: int = 0
    first_file: int = 0
    booked_totals: list[int] = field(default_factory=list)
    doubts: list[tuple[Invoice, Doubt]] = field(default_factory=list)

    def repeat(self, invoice: KnownInvoice, lines: Iterable[KnownLine], many: int) -> None:
        self.repeated += [line.id for line in lines if line.id]
        self.known += many
        self.first_file = self.first_file or invoice.file_id


def net(lines: Iterable[InvoiceLine | KnownLine]) -> Decimal:
    """The sum of the lines' amounts."""
    return sum([line.amount for line in lines if line.amount], Decimal(0))


class StoredInvoiceIndex:
    """Stored invoices, for comparing those of new files with."""

    def __init__(self, known: Sequence[KnownInvoice], chart: Mapping[str, Account]) -> None:
        self._known = known
        self._heirs = {number: current_account(number, chart) for number in chart}
        self._by_number: dict[tuple[object, ...], list[KnownInvoice]] = defaultdict(list)
        self._shared_pools: dict[tuple[object, ...], _Pools] = {}  # of a day's rows without a number
        self._taken: set[int] = set()
        for invoice in known:
            self._by_number[invoice.supplier_id, invoice.number or invoice.date].append(invoice)

    def compare_documents(self, invoices: Iterable[tuple[Invoice, int]], file_id: int) -> Overlap:
        """An e-invoice is new or a resend as a whole. A new one counts as held from here on."""
        overlap = Overlap()
        for invoice, supplier in invoices:
            same_number = self._by_number[supplier, invoice.number or invoice.date]
            rivals = [k for k in same_number if k.source != InvoiceSource.HISTORY and _same_year(k, invoice)]
            if first := next((each for each in rivals if same_total(each, invoice)), None):
                overlap.repeat(first, first.lines, len(invoice.lines))
                continue
            if invoice.number and any(each.credit_note == invoice.credit_note for each in rivals):
                overlap.doubts.append((invoice, Doubt.NAMESAKE))
            overlap.new.append((invoice, supplier))
            self._find_totals(overlap, invoice, supplier)
            same_number.append(_as_known(invoice, supplier, file_id))
        return overlap

    def compare_table(self, invoices: Sequence[tuple[Invoice, int]], *, booked: bool) -> Overlap:
        """Each stored line answers for one equal row, so equal rows within a file stay separate lines."""
        if not self._by_number:
            return Overlap(new=list(invoices))
        overlap, apart = Overlap(), self._apart(invoices)
        self._taken |= apart.stored
        passed = 0  # how many new invoices come before the last known row
        for index, (invoice, supplier) in enumerate(invoices):
            key = (supplier, invoice.number or invoice.date)
            same_day = [] if index in apart.new else self._by_number.get(key, [])
            if invoice.number:
                same_day = [each for each in same_day if each.date == invoice.date]
            if not same_day or (invoice.number and not booked and _details_history(invoice, same_day)):
                overlap.new.append((invoice, supplier))
                if not booked:
                    self._find_totals(overlap, invoice, supplier)
                continue
            pools = self._shared_pools.get(key) or self._pools(same_day)
            if not invoice.number:
                self._shared_pools[key] = pools
            rest = [line for line in invoice.lines if not self._take(overlap, pools, line)]
            passed = passed if rest else len(overlap.new)
            hosts = same_day if invoice.number else []
            if rest and not any(self._settle(overlap, invoice, rest, each, booked) for each in hosts):
                overlap.new.append((replace(invoice, lines=tuple(rest)), supplier))
        if booked and overlap.repeated:
            self._rebook_unnumbered(overlap, passed)
        return overlap

    def _apart(self, invoices: Sequence[tuple[Invoice, int]]) -> NonOverlap:
        """By the invoices' indexes and the stored lines' ids. A row without a number is a whole invoice."""
        new = [
            UnnumberedRow(index, supplier, invoice.date, _looks(line), line.account, line.area)
            for index, (invoice, supplier) in enumerate(invoices)
            if not invoice.number
            for line in invoice.lines
        ]
        stored = [
            UnnumberedRow(
                line.id, each.supplier_id, each.date, _looks(line), line.account, line.area, each.file_id
            )
            for each in self._known
            if not each.number
            for line in each.lines
        ]
        shared = bool(stored) and any(
            known.date == invoice.date
            for invoice, supplier in invoices
            for known in self._by_number.get((supplier, invoice.number), ())
        )
        return outside_overlap(new, stored, numbers_overlap=shared)

    def _rebook_unnumbered(self, overlap: Overlap, passed: int) -> None:
        """Within an overlap, a row that differs only in its account from one left over is that row."""
        first, arrived, overlap.new = min(overlap.repeated), overlap.new, []
        for index, (invoice, supplier) in enumerate(arrived):
            line = invoice.lines[0]
            pools = {} if invoice.number else self._shared_pools.get((supplier, invoice.date), {})
            pool = pools.get((_looks(line), _ANY_ACCOUNT), []) if line.account else []
            while pool and (pool[-1][1].id in self._taken or pool[-1][1].origin != Origin.HISTORY):
                pool.pop()
            if pool and (index < passed or (invoice.date and pool[-1][1].id > first)):
                holder, known = pool.pop()
                overlap.rebooked.append((line, known))
                overlap.repeat(holder, [known], 0)
            else:
                overlap.new.append((invoice, supplier))

    def _pools(self, invoices: Sequence[KnownInvoice]) -> _Pools:
        """The invoices' lines by their looks and account, the first one last."""
        pools: _Pools = {}
        for invoice in reversed(invoices):
            for line in reversed(invoice.lines):
                # A person's decision stands, whatever account an older export has for the line.
                account = Origin.DECISION if line.origin == Origin.DECISION else self._today(line.account)
                looks = _looks(line)
                for key in (account, _ANY_ACCOUNT):
                    pools.setdefault((looks, key), []).append((invoice, line))
        return pools

    def _today(self, account: str) -> str:
        return self._heirs.get(account) or account

    def _take(self, overlap: Overlap, pools: _Pools, line: InvoiceLine) -> bool:
        looks = _looks(line)
        for key in (self._today(line.account), Origin.DECISION, "") if line.account else (_ANY_ACCOUNT,):
            pool = pools.get((looks, key))
            while pool:
                invoice, known = pool.pop()
                if known.id not in self._taken:
                    self._taken.add(known.id)
                    if key == "":
                        overlap.rebooked.append((line, known))
                    overlap.repeat(invoice, [known], key != "")
                    return True
        return False

    def _settle(
        self, overlap: Overlap, invoice: Invoice, rest: list[InvoiceLine], known: KnownInvoice, booked: bool
    ) -> bool:
        """Fit an invoice's unmatched rows into a stored invoice of that number and day, if it takes them."""
        spare = [line for line in known.lines if line.id not in self._taken]
        from_history = known.source == InvoiceSource.HISTORY
        if (
            booked
            and from_history
            and all(row.account for row in rest)
            and (pairs := _paired(rest, spare, _looks))
        ):
            overlap.rebooked += pairs
            overlap.repeat(known, spare, 0)
        elif (
            self._reworded(invoice, rest, spare)
            if booked
            else not from_history and same_total(known, invoice)
        ):
            overlap.repeat(known, spare, len(rest))
        elif not booked and _is_untouched(known) and (pairs := _paired(rest, spare, _wording)):
            overlap.repriced += pairs
            overlap.repeat(known, spare, 0)
            overlap.doubts.append((invoice, Doubt.REPRICED))
        elif known.source == (InvoiceSource.HISTORY if booked else InvoiceSource.TABLE):
            overlap.appended += [(line, known) for line in rest]
            overlap.doubts += [(invoice, Doubt.EXTENDED)] if spare else []
            return True
        else:
            return False
        self._taken.update(line.id for line in spare)
        return True

    def _reworded(self, invoice: Invoice, rest: list[InvoiceLine], spare: list[KnownLine]) -> bool:
        """Whether only texts differ. One lone row must look alike, or it may be the invoice's next."""
        pairs = _paired(rest, spare, lambda line: (line.amount, self._today(line.account)))
        if not pairs or len(invoice.lines) > 1:
            return bool(pairs)
        one, other = (plain(line.description) for line in pairs[0])
        same_area = len({plain(line.area) for line in pairs[0]} - {""}) < 2
        return same_area and (one.startswith(other) or other.startswith(one))

    def _find_totals(self, overlap: Overlap, invoice: Invoice, supplier: int) -> None:
        """Note the one invoice of the history, if there is one, that books this new invoice."""
        same_number = self._by_number.get((supplier, invoice.number), [])
        totals = [
            k
            for k in same_number
            if k.source == InvoiceSource.HISTORY and booked_in_time(invoice.date, k.date)
        ]
        if len(totals) == 1 and all(line.amount is not None and line.account for line in totals[0].lines):
            overlap.booked_totals.append(totals[0].id)
            same_number.remove(totals[0])


def booked_in_time(issued: datetime.date | None, booked: datetime.date | None) -> bool:
    """Whether a posting's date fits an invoice's."""
    return not issued or not booked or (booked - issued).days in _BOOKED_WITHIN


def _same_year(known: KnownInvoice, invoice: Invoice) -> bool:
    if known.source != InvoiceSource.DOCUMENT and known.date and invoice.date:
        return known.date == invoice.date  # a table may give a contract's number for every month
    return not known.date or not invoice.date or known.date.year == invoice.date.year


def same_total(known: KnownInvoice, invoice: Invoice) -> bool:
    """Whether the totals agree. Tables may give the gross amount where an e-invoice has the net."""
    stored, new = net(known.lines), net(invoice.lines)
    pairs: list[tuple[Decimal, Decimal | None]] = [(stored, new)]
    pairs += [(stored, invoice.gross)] if known.gross is None else []
    pairs += [(new, known.gross)] if invoice.gross is None else []
    return any(other is not None and cents(one) == cents(other) for one, other in pairs)


def _details_history(invoice: Invoice, same_day: Sequence[KnownInvoice]) -> bool:
    """Whether an open invoice has other lines than the history has for it, which then are its totals."""
    if {each.source for each in same_day} != {InvoiceSource.HISTORY}:
        return False
    booked = Counter(_looks(line) for known in same_day for line in known.lines)
    return not Counter(map(_looks, invoice.lines)) <= booked


def _looks(line: InvoiceLine | KnownLine) -> tuple[object, ...]:
    return " ".join(line.description.casefold().split()), line.amount, " ".join(line.area.casefold().split())


def _wording(line: InvoiceLine | KnownLine) -> object:
    return (line.description, line.area) if line.description else object()


def _is_untouched(known: KnownInvoice) -> bool:
    """Whether an invoice from a table has no booked and no split line."""
    whole = known.last_position == len(known.lines)
    return known.source == InvoiceSource.TABLE and whole and not any(line.account for line in known.lines)


def _paired(
    rows: Sequence[InvoiceLine], spare: Sequence[KnownLine], key: Callable[[InvoiceLine | KnownLine], object]
) -> list[tuple[InvoiceLine, KnownLine]]:
    """The pairs, if the rows are exactly the stored lines as far as the key goes."""
    waiting = defaultdict(list)
    for known in reversed(spare):
        waiting[key(known)].append(known)
    pairs = [(row, waiting[key(row)].pop()) for row in rows if waiting[key(row)]]
    return pairs if len(pairs) == len(rows) == len(spare) else []


def _as_known(invoice: Invoice, supplier: int, file_id: int) -> KnownInvoice:
    total = KnownLine(0, 1, "", net(invoice.lines), "", "", "", "", "")
    head = (invoice.number, invoice.date, invoice.credit_note, invoice.gross)
    return KnownInvoice(0, file_id, InvoiceSource.DOCUMENT, supplier, *head, [total])
