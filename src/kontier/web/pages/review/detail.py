"""Loads the review page's detail: one line with its invoice, its suggested accounts and their reasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kontier.domain.lines import Line
from kontier.domain.stored import StoredInvoice, StoredLine
from kontier.domain.suggestions import Advice, Suggestion
from kontier.domain.suppliers import AccountUse
from kontier.web.clients import Client
from kontier.web.pages.localizer import PageLocalizer
from kontier.web.pages.review import shown_advice
from kontier.web.pages.review.choice import offered_choice
from kontier.web.pages.review.outcome import ChoiceOutcome
from kontier.web.pages.review.reasons import SuggestionReasons

_NEARBY_LINES = 30
_MAX_SUPPLIER_ACCOUNTS = 5


@dataclass(frozen=True)
class OfferedAccount:
    """A suggestion, and why it is made."""

    suggestion: Suggestion
    reasons: SuggestionReasons


@dataclass(frozen=True)
class LineDetail:
    """Everything that the review page shows of one line.

    `nearby` are the invoice's lines around this one, `advice` covers it and the invoice's open lines, and
    `history` lists the supplier's usual accounts. `ticket` recalls the advice from `shown_advice`.
    `chosen` is the account highlighted at first, or "" for a booked split, and `outcome` what it posts.
    """

    stored: StoredLine
    invoice: StoredInvoice
    nearby: Sequence[StoredLine]
    advice: Mapping[int, Advice]
    offers: Sequence[OfferedAccount]
    ticket: str
    history: Sequence[AccountUse]
    in_journal: bool
    chosen: str
    outcome: ChoiceOutcome

    @property
    def line(self) -> Line:
        return self.stored.line

    @property
    def alike(self) -> list[Line]:
        """The other lines on the screen that booking the whole invoice takes."""
        return [other.line for other in self.nearby if other.is_untouched and other.line.id != self.line.id]


def load_line_detail(client: Client, line_id: int, local: PageLocalizer) -> LineDetail:
    """Load everything that the review page shows of a line."""
    books = client.books
    stored = books.lines.get(line_id)
    invoice = books.lines.invoice(stored.line.invoice_id)
    advice = books.review.advice(
        [line_id, *(sibling.line.id for sibling in invoice.lines if not sibling.line.account)]
    )
    line_advice = advice[line_id]
    cited_lines = books.suggestions.cited([line_advice])
    offers = [
        OfferedAccount(suggestion, SuggestionReasons(client, local, line_advice, suggestion, cited_lines))
        for suggestion in line_advice.suggestions
    ]
    position = [sibling.line.id for sibling in invoice.lines].index(line_id)
    nearby = invoice.lines[max(position - _NEARBY_LINES, 0) : position + _NEARBY_LINES]
    history = (
        books.suppliers.history(stored.supplier_id)[:_MAX_SUPPLIER_ACCOUNTS] if stored.line.supplier else ()
    )
    chosen = _first_choice(stored, line_advice)
    return LineDetail(
        stored,
        invoice,
        nearby,
        advice,
        offers,
        shown_advice.remember(client.name, line_advice),
        history,
        bool(books.reconciliation.in_journal([invoice.id])),
        chosen,
        ChoiceOutcome.of(books, stored, line_advice, offered_choice(stored, line_advice, chosen)),
    )


def _first_choice(stored: StoredLine, advice: Advice) -> str:
    if stored.line.account:
        return stored.line.account if len(stored.coding) == 1 else ""
    return advice.suggestions[0].account if advice.suggestions else ""
