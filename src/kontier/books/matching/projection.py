"""Writing a document's header and lines as its records compose them, while keeping what people have done."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product
from operator import attrgetter

from sqlalchemy import Connection

from kontier.domain.accounts import Account, current_account
from kontier.domain.invoices import InvoiceLine
from kontier.domain.lines import Booking, Origin
from kontier.domain.records import Record
from kontier.domain.stored import StoredInvoice, StoredLine
from kontier.matching.composition import Composition, pair_lines, signature
from kontier.store import invoices, lines, reconciliation, review
from kontier.store.invoices import NewLine

_IMPORTED = (None, Origin.HISTORY, Origin.CERTAIN, Origin.LIKELY)


@dataclass(slots=True)
class Rewritten:
    """The ids that a document's rewritten lines kept or regained, and the lines that it no longer has.

    `undecided` counts those of the latter whose decision no other line took over.
    """

    line_ids: Collection[int] = ()
    displaced: tuple[StoredLine, ...] = ()
    undecided: int = 0


def is_decided(stored: StoredLine) -> bool:
    """Whether a person has decided a line, wholly or in part. The ledger may have corrected that since."""
    return stored.line.origin not in _IMPORTED or bool(stored.parts and not stored.line.account)


class Projection:
    """Collects the changes to documents, and writes them all at once with `flush`."""

    def __init__(self, connection: Connection, chart: Mapping[str, Account]) -> None:
        self._connection, self._chart = connection, chart
        self._created: list[Record] = []
        self._headers: list[Record] = []
        self._rewritten_ids: list[int] = []
        self._lines: list[tuple[NewLine, StoredLine | None]] = []  # each with the line whose state it takes

    @property
    def decided_ids(self) -> set[int]:
        """The documents whose new lines take a decision over."""
        return {new_line.invoice_id for new_line, state in self._lines if state and is_decided(state)}

    def flush(self) -> None:
        """Write what has been collected."""
        connection = self._connection
        invoices.add(connection, self._created)
        invoices.set_headers(connection, self._headers)
        if self._rewritten_ids:
            reconciliation.forget_outcomes(connection, self._rewritten_ids)
            lines.remove_of(connection, self._rewritten_ids)
        if self._lines:
            ids = invoices.add_lines(connection, [new_line for new_line, _ in self._lines], Origin.HISTORY)
            carried = {line_id: state for line_id, (_, state) in zip(ids, self._lines, strict=True) if state}
            lines.book(
                connection, [_booking(key, state) for key, state in carried.items() if is_decided(state)]
            )
            review.postpone(connection, [key for key, state in carried.items() if state.postponed])

    def create(self, invoice_id: int, composed: Composition, earlier_lines: Sequence[StoredLine]) -> None:
        """Make a document of records that had been part of another, with the lines that it once had."""
        self._created.append(
            composed.lead._replace(invoice=replace(composed.invoice, lines=()), id=invoice_id)
        )
        self._write_lines(invoice_id, composed, (), earlier_lines)

    def update(
        self, stored: StoredInvoice, composed: Composition, earlier_lines: Sequence[StoredLine]
    ) -> Rewritten:
        """Bring a document into line with its records. `earlier_lines` are those that its lead once had."""
        invoice, lead = composed.invoice, composed.lead
        if received := stored.invoice.details.received:
            invoice = replace(invoice, details=replace(invoice.details, received=received))
        if _origin(lead) != _origin(stored) or _header(invoice) != _header(stored.invoice):
            self._headers.append(lead._replace(invoice=invoice, id=stored.id))
        regains = any(_yields_to(*pair) for pair in product(stored.lines, earlier_lines))
        if stored.batch or (not regains and self._has_lines(stored, invoice.lines)):
            return Rewritten()
        self._rewritten_ids.append(stored.id)
        return self._write_lines(stored.id, composed, stored.lines, earlier_lines)

    def _has_lines(self, stored: StoredInvoice, wanted: Sequence[InvoiceLine]) -> bool:
        return len(wanted) == len(stored.lines) and all(
            _printed(line) == _printed(own) and (is_decided(state) or self._is_booked_as(state, line))
            for line, own, state in zip(wanted, stored.invoice.lines, stored.lines, strict=True)
        )

    def _is_booked_as(self, stored: StoredLine, wanted: InvoiceLine) -> bool:
        line = stored.line
        if line.origin is not Origin.HISTORY:
            return (
                not wanted.account
                and stored.printed_key == wanted.tax_key
                and bool(line.origin or line.cost_centre == wanted.cost_centre)
            )
        same_account = self._current(line.account) == self._current(wanted.account)
        return same_account and (line.tax_key, line.cost_centre) == (wanted.tax_key, wanted.cost_centre)

    def _current(self, account: str) -> str:
        return (current_account(account, self._chart) if account in self._chart else None) or account

    def _write_lines(
        self,
        invoice_id: int,
        composed: Composition,
        current: Sequence[StoredLine],
        earlier: Sequence[StoredLine],
    ) -> Rewritten:
        """A line keeps the id and the decision of one with its amount, or regains those that it once had."""
        wanted = composed.invoice.lines
        kept = _partners(wanted, current)
        regained = _partners(wanted, earlier)
        new_lines, states = [], []
        for index, line in enumerate(wanted):
            before = _identity(kept.get(index), regained.get(index))
            if before and before.line.origin is Origin.HISTORY and self._is_booked_as(before, line):
                line = replace(line, account=before.line.account)  # it may have been renumbered
            new_lines.append(
                NewLine(line, invoice_id, index + 1, composed.lead.file_id, before.line.id if before else 0)
            )
            sources = (kept.get(index), None if kept else _decision_for_all(current), regained.get(index))
            states.append(
                next((state for state in sources if state and (is_decided(state) or state.postponed)), None)
            )
        self._lines += zip(new_lines, states, strict=True)
        ids = {new_line.id for new_line in new_lines}
        gone = tuple(stored for stored in current if stored.line.id not in ids)
        codings = {state.coding for state in states if state}
        return Rewritten(
            ids, gone, sum(is_decided(stored) and stored.coding not in codings for stored in gone)
        )


def _identity(kept: StoredLine | None, regained: StoredLine | None) -> StoredLine | None:
    """The line whose id lives on: today's, unless a history regains the older one that it once had."""
    return regained if kept and regained and _yields_to(kept, regained) else kept or regained


def _yields_to(kept: StoredLine, regained: StoredLine) -> bool:
    is_booked = kept.line.origin is regained.line.origin is Origin.HISTORY
    return is_booked and regained.line.id < kept.line.id


def _partners(wanted: Sequence[InvoiceLine], stored: Sequence[StoredLine]) -> dict[int, StoredLine]:
    """By index, the stored line with each wanted one's text and amount, or else with its amount alone."""
    others = [InvoiceLine(state.line.description, state.line.amount, state.line.area) for state in stored]
    pairs = pair_lines(wanted, others, signature, attrgetter("description", "amount"))
    if len(pairs) < min(len(wanted), len(others)):
        # Two lines with one amount and other texts could be either way round.
        own = _by_unique_amount(wanted, pairs.keys())
        partners = _by_unique_amount(others, set(pairs.values()))
        pairs |= {own[amount]: partners[amount] for amount in own.keys() & partners.keys()}
    return {index: stored[other] for index, other in pairs.items()}


def _by_unique_amount(
    some_lines: Sequence[InvoiceLine], paired: Collection[int]
) -> dict[Decimal | None, int]:
    """The indexes of the unpaired lines whose amount no other unpaired one has."""
    unpaired = [(line.amount, index) for index, line in enumerate(some_lines) if index not in paired]
    counts = Counter(amount for amount, _ in unpaired)
    return {amount: index for amount, index in unpaired if counts[amount] == 1}


def _decision_for_all(current: Sequence[StoredLine]) -> StoredLine | None:
    """A line that stood for the whole invoice, if its coding fits lines of any amount."""
    fits = len(current) == 1 and all(part.amount is None for part in current[0].parts)
    return current[0] if fits else None


def _booking(line_id: int, state: StoredLine) -> Booking:
    line = state.line
    return Booking(
        line_id, line.account, line.origin, line.tax_key, line.cost_centre, state.once, state.parts
    )


_origin = attrgetter("file_id", "source", "supplier_id")
_header = attrgetter(
    "number",
    "date",
    "currency",
    "credit_note",
    "recipient",
    "payment_method",
    "due_date",
    "service_date",
    "taxes",
    "gross",
    "details",
)
_printed = attrgetter(
    "description", "amount", "area", "kind", "vat_rate", "article", "quantity", "account_hint", "details"
)
