"""What a match means for a document, and where its records come from, in words."""

from collections.abc import Sequence

from kontier.domain.documents import PostedDocument
from kontier.domain.entries import DocumentState
from kontier.domain.stored import InvoiceSource
from kontier.i18n.localizer import Localizer
from kontier.wording.comparison import Side


def describe_outlook(document: PostedDocument, localizer: Localizer) -> str:
    """A sentence that says whether a document will be exported."""
    _, name = localizer.gettext, _name(document, localizer)
    return {
        DocumentState.OPEN: _("Invoice {name} will be exported once its lines are decided.", name=name),
        DocumentState.HELD: _("Invoice {name} will be exported once its flags are settled.", name=name),
        DocumentState.READY: _("Invoice {name} will be exported with the next batch.", name=name),
        DocumentState.EXPORTED: _("Invoice {name} has gone out, and will not be exported again.", name=name),
        DocumentState.IN_LEDGER: _("Invoice {name} is in the ledger, and will not be exported.", name=name),
        DocumentState.EXCLUDED: _("Invoice {name} is excluded, and will not be exported.", name=name),
    }[document.state]


def describe_absorbed(sides: Sequence[Side], joined: PostedDocument, localizer: Localizer) -> list[str]:
    """A sentence on the one of two documents that a join keeps from being exported, if there is one."""
    kept = _name(joined, localizer)
    absorbed = max(
        sides,
        key=lambda side: (
            _name(side.document, localizer) != kept,
            side.document.stored.id != joined.stored.id,
        ),
    )
    if absorbed.is_ledgers or absorbed.has_left:
        return []
    _, name = localizer.gettext, _name(absorbed.document, localizer)
    return [_("Invoice {name} counts as a copy of it, and will not be exported.", name=name)]


def describe_source(source: InvoiceSource, localizer: Localizer) -> str:
    """The kind of file that a record comes from."""
    _ = localizer.gettext
    return {
        InvoiceSource.DOCUMENT: _("E-invoice"),
        InvoiceSource.MANUAL: _("Typed in"),
        InvoiceSource.TABLE: _("Table"),
        InvoiceSource.HISTORY: _("History"),
        InvoiceSource.JOURNAL: _("Journal"),
    }[source]


def _name(document: PostedDocument, localizer: Localizer) -> str:
    invoice = document.stored.invoice
    total = localizer.money(invoice.net if invoice.gross is None else invoice.gross, invoice.currency)
    facts = ", ".join(filter(None, (localizer.date(invoice.date), total)))
    return f"{invoice.number or invoice.supplier.name} ({facts})"
