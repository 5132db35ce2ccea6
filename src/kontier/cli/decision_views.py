"""Prints what a step in review changed, or would change."""

from kontier import Books
from kontier.books.reviewing.typed_codings import format_treatment
from kontier.cli.entry_views import describe_flags, show_document
from kontier.cli.lines import STORED_LINE_COLUMNS
from kontier.cli.options import OutputFormat
from kontier.cli.output import print_json_lines, print_line, print_rows, warn
from kontier.domain.entries import DocumentState
from kontier.domain.entry_summary import EntrySummary, PreviewSummary
from kontier.domain.review import Action, DecisionPreview, Step, TrailEntry
from kontier.i18n.localizer import active_localizer, ngettext
from kontier.i18n.localizer import gettext as _
from kontier.wording.treatments import describe_coding

_MAX_LINES_SHOWN = 20


def show_step(step: Step, output_format: OutputFormat) -> None:
    """Print the lines that a step changed."""
    if output_format is OutputFormat.JSONL:
        print_json_lines([step])
    elif output_format is OutputFormat.CSV:
        print_rows(step.lines, output_format, STORED_LINE_COLUMNS)
    elif step.text:
        print_line(_("Undone: {what}", what=step.text))
    elif step.lines:
        print_rows(step.lines[:_MAX_LINES_SHOWN], output_format, STORED_LINE_COLUMNS)
        _show_codings(step)
        count = len(step.lines)
        print_line(
            ngettext(
                "Step {id:d} changed {count} line.", "Step {id:d} changed {count} lines.", count, id=step.id
            )
        )
    else:
        print_line(_("No open line is sure."))


def show_decision(books: Books, step: Step, output_format: OutputFormat) -> None:
    """Print a decision on one invoice, and warn if that invoice will not be exported as it stands."""
    show_step(step, output_format)
    entry = EntrySummary.of(books.entries.get(step.lines[0].line.invoice_id))
    if entry.state is DocumentState.HELD:
        warn(_("Invoice {number} is held:", number=entry.invoice) + "\n" + describe_flags(entry))
    elif entry.state is DocumentState.EXCLUDED:
        warn(_("Invoice {number} is excluded: {reason}", number=entry.invoice, reason=entry.exclusion))


def show_preview(preview: DecisionPreview, output_format: OutputFormat) -> None:
    """Print the entry that a decision would give."""
    if output_format is OutputFormat.JSONL:
        print_json_lines([PreviewSummary.of(preview)])
        return
    show_document(preview.document, output_format)
    if output_format is OutputFormat.TABLE:
        print_line()
        if preview.coding:
            print_line(_("Coding: {coding}", coding=describe_coding(preview.coding, active_localizer())))
        if preview.treatments:
            words = [format_treatment(treatment) for treatment in preview.treatments]
            print_line(_("Possible treatments: {treatments}", treatments=words))
        print_line(_("Nothing was stored. Other open lines stand on their first suggestions."))


def describe_step(entry: TrailEntry) -> str:
    """What a step on the trail left beyond an account: a coding, what was said of a document, or an event."""
    handling, localizer = entry.handling, active_localizer()
    if entry.message:
        return f"{entry.invoice}: {entry.text}" if entry.invoice else entry.text
    if not handling:
        before = entry.previous_account and _("before: {account}", account=entry.previous_account)
        return "; ".join(filter(None, (describe_coding(entry.coding, localizer), before)))
    answers = (f"{given.code}: {localizer.term(given.answer)}" for given in handling.settlements[-1:])
    return {
        Action.SETTLE: "".join(answers),
        Action.EXCLUDE: handling.exclusion,
        Action.NOTE: handling.note,
        Action.QUESTION: handling.question,
        Action.EXCHANGE_RATE: str(handling.exchange_rate or ""),
        Action.PAID_FROM: handling.paid_from or "",
        Action.DEPOSITS: " ".join(f"id:{deposit_id}" for deposit_id in handling.deposits),
    }.get(entry.action, "")


def _show_codings(step: Step) -> None:
    """The table shows only a line's largest part."""
    for stored in step.lines[:_MAX_LINES_SHOWN]:
        coding = describe_coding(stored.parts, active_localizer())
        if len(stored.parts) > 1:
            print_line(_("Line {line:d} is split: {coding}", line=stored.line.id, coding=coding))
        elif stored.parts:
            print_line(_("Line {line:d} is booked on {coding}", line=stored.line.id, coding=coding))
