"""Shows the sure lines, and accepts them once a person has agreed."""

import sys
from contextlib import redirect_stdout

from kontier import Books
from kontier.cli.decision_views import show_step
from kontier.cli.options import OutputFormat
from kontier.cli.output import print_line, print_rows, warn
from kontier.domain.stored import LineFilter
from kontier.domain.sure import SureSummary
from kontier.i18n.localizer import active_localizer, ngettext
from kontier.i18n.localizer import gettext as _
from kontier.wording.treatments import describe_coding

_YES = {"y", "yes", "j", "ja", "s", "si", "sì"}


def show_lines(summary: SureSummary, output_format: OutputFormat) -> None:
    """Print each sure line with the coding that it would get."""
    print_rows(
        [sure for group in summary.groups for sure in group.lines],
        output_format,
        {
            "line": lambda sure: sure.line.id,
            "supplier": lambda sure: sure.line.supplier,
            "description": lambda sure: sure.line.description,
            "amount": lambda sure: sure.line.amount,
            "currency": lambda sure: sure.line.currency,
            "account": lambda sure: describe_coding(sure.coding, active_localizer()),
            "tax_key": lambda sure: sure.tax_key,
        },
        empty=_("No open line is sure."),
    )


def ask_and_accept(books: Books, line_filter: LineFilter, user: str, output_format: OutputFormat) -> None:
    """Show the sure lines, and after a yes accept exactly those."""
    summary = books.review.sure(line_filter)
    with redirect_stdout(sys.stdout if output_format is OutputFormat.TABLE else sys.stderr):
        if not _is_agreed(summary):
            return
    accepted = books.review.accept_shown(summary.tickets, user=user)
    if accepted.step.lines:
        show_step(accepted.step, output_format)
    if accepted.left:
        cause = ngettext(
            "{count} line had changed meanwhile and was left:",
            "{count} lines had changed meanwhile and were left:",
            len(accepted.left),
        )
        warn(f"{cause} {', '.join(map(str, accepted.left))}")


def _is_agreed(summary: SureSummary) -> bool:
    show_lines(summary, OutputFormat.TABLE)
    if not summary.tickets:
        return False
    print_rows(
        summary.groups,
        OutputFormat.TABLE,
        {
            "account": lambda group: " + ".join(group.accounts),
            "name": lambda group: group.name,
            "lines": lambda group: len(group.lines),
            "amount": lambda group: group.amount,
            "currency": lambda group: group.currency,
        },
    )
    print_line(ngettext("Accept {count} line? [y/N]", "Accept {count} lines? [y/N]", len(summary.tickets)))
    sys.stdout.flush()
    if sys.stdin.readline().strip().lower() in _YES:
        return True
    print_line(_("Nothing was booked."))
    return False
