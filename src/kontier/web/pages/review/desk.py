"""One line with its invoice, the accounts on offer and their reasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kontier.books.reviewing.decisions import booking
from kontier.domain.lines import Booking, Line
from kontier.domain.stored import StoredInvoice, StoredLine
from kontier.domain.suggestions import Advice, Suggestion
from kontier.domain.suppliers import AccountUse
from kontier.web.clients import Client
from kontier.web.pages.local import Local
from kontier.web.pages.review import shown
from kontier.web.pages.review.reasons import Reasons

_LINES_AROUND = 30
_USUAL_ACCOUNTS = 5


@dataclass(frozen=True)
class Offer:
    """A suggested account, the tax key and cost centre that would go with it, and why."""

    suggestion: Suggestion
    booking: Booking
    reasons: Reasons


@dataclass(frozen=True)
class Desk:
    """`nearby` are the invoice's lines around this one, and `history` is the supplier's."""

    stored: StoredLine
    invoice: StoredInvoice
    nearby: Sequence[StoredLine]
    advice: Mapping[int, Advice]
    offers: Sequence[Offer]
    ticket: str
    history: Sequence[AccountUse]
    in_journal: bool

    @property
    def line(self) -> Line:
        return self.stored.line

    @property
    def other_open_lines(self) -> int:
        return len(self.advice) - 1


def lay_out(client: Client, line_id: int, local: Local) -> Desk:
    """Everything that the desk shows of a line."""
    books = client.books
    stored = books.lines.get(line_id)
    invoice = books.lines.invoice(stored.line.invoice_id)
    advice = books.review.advice(
        [line_id, *(each.line.id for each in invoice.lines if not each.line.account)]
    )
    own = advice[line_id]
    cases = books.suggestions.cited([own])
    offers = [
        Offer(
            each,
            booking(stored.line, each.account, own, None, None, once=False),
            Reasons(client, local, own, each, cases),
        )
        for each in own.suggestions
    ]
    place = [each.line.id for each in invoice.lines].index(line_id)
    nearby = invoice.lines[max(place - _LINES_AROUND, 0) : place + _LINES_AROUND]
    history = books.suppliers.history(stored.supplier_id)[:_USUAL_ACCOUNTS] if stored.line.supplier else ()
    in_journal = bool(books.reconciliation.in_journal([invoice.id]))
    return Desk(
        stored, invoice, nearby, advice, offers, shown.remember(client.name, own), history, in_journal
    )
