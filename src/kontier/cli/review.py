"""Commands for deciding lines."""

import sys
from typing import Annotated

import typer

from kontier import Books
from kontier.cli import lines, sure_views
from kontier.cli.decision_views import describe_step, show_decision, show_preview, show_step
from kontier.cli.listing import LimitOption, local_time, warn_if_truncated
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.output import print_rows
from kontier.cli.typed_options import LineArgument, RevisionOption, UserOption
from kontier.cli.typed_parts import parse_parts, with_typed_fields
from kontier.domain.coding import Part
from kontier.domain.review import Period
from kontier.domain.stored import LineFilter
from kontier.domain.suggestions import Advice
from kontier.i18n.localizer import active_localizer, ngettext, pgettext
from kontier.i18n.localizer import gettext as _

app = typer.Typer()
review = typer.Typer(no_args_is_help=True, help="Work through the open lines, undo, and read the trail.")

OnceOption = Annotated[bool, typer.Option("--once", help="Book without teaching.")]
SearchArgument = Annotated[
    str, typer.Argument(help="Only lines with these words in supplier, text or number.", show_default=False)
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Only show the entry that this would give.")]


@app.command()
def decide(
    line_id: LineArgument,
    account: Annotated[
        str | None, typer.Argument(help="Without one, the first suggestion is accepted.")
    ] = None,
    tax_key: Annotated[str | None, typer.Option(help="Instead of the suggested tax key.")] = None,
    cost_centre: Annotated[str | None, typer.Option(help="Instead of the suggested cost centre.")] = None,
    second_cost_centre: Annotated[str | None, typer.Option(help="A second one, such as KOST2.")] = None,
    treatment: Annotated[
        str | None,
        typer.Option(
            help="How its VAT is treated: domestic:40%, reverse-charge:construction, eu-acquisition:7."
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="The booking text, instead of the line's own.")] = None,
    accrue: Annotated[
        str | None, typer.Option(metavar="START..END", help="Defer what falls in later fiscal years.")
    ] = None,
    creditor: Annotated[str | None, typer.Option(help="The supplier's creditor number from now on.")] = None,
    once: OnceOption = False,
    whole_invoice: Annotated[
        bool,
        typer.Option(
            "--whole-invoice", help="Book the invoice's other open lines alike, but for the postponed."
        ),
    ] = False,
    dry_run: DryRunOption = False,
    revision: RevisionOption = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Accept or correct a line's account. The very next suggestion knows of it."""
    if dry_run and (whole_invoice or creditor is not None):
        raise typer.BadParameter(
            _("--dry-run shows one line's decision, without --whole-invoice or --creditor.")
        )
    changes = with_typed_fields(
        Part(),
        tax_key=tax_key,
        cost_centre=cost_centre,
        second_cost_centre=second_cost_centre,
        treatment=treatment,
        booking_text=text,
        accrual=accrue,
    )
    with Books(location) as books:
        if dry_run:
            show_preview(books.review.preview(line_id, account, changes=changes), output_format)
            return
        step = books.review.decide(
            line_id,
            account,
            changes=changes,
            creditor=creditor,
            once=once,
            whole_invoice=whole_invoice,
            revision=revision,
            user=user,
        )
        show_decision(books, step, output_format)


@review.command()
def queue(
    search: SearchArgument = "",
    limit: LimitOption = 50,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the open lines: doubtful ones first, then the sure, then the postponed."""
    with Books(location) as books:
        page = books.review.queue(LineFilter(text=search), limit=limit or None)
    print_rows(
        page.items,
        output_format,
        {
            "line": lambda item: item.advice.line_id,
            "supplier": lambda item: item.advice.supplier,
            "description": lambda item: item.advice.description,
            "amount": lambda item: item.advice.amount,
            "suggestions": lambda item: _format_suggestions(item.advice, 3),
            "state": lambda item: (
                pgettext("state", "postponed")
                if item.line.postponed
                else pgettext("state", "sure")
                if item.advice.sure
                else ""
            ),
        },
        empty=_("No lines are open."),
    )
    warn_if_truncated(page, ngettext("{count} open line", "{count} open lines", page.total))


@review.command()
def accept_sure(
    search: SearchArgument = "",
    ask: Annotated[
        bool | None,
        typer.Option("--ask/--yes", help="Show the lines and ask first. The default at a terminal."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only list the lines and their codings.")
    ] = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Accept every sure open line that is not postponed, in one step."""
    line_filter = LineFilter(text=search)
    if ask is None:
        ask = output_format is OutputFormat.TABLE and sys.stdin.isatty() and sys.stdout.isatty()
    with Books(location) as books:
        if dry_run:
            sure_views.show_lines(books.review.sure(line_filter), output_format)
        elif ask:
            sure_views.ask_and_accept(books, line_filter, user, output_format)
        else:
            show_step(books.review.accept_sure(line_filter, user=user), output_format)


@review.command()
def split(
    line_id: LineArgument,
    parts: Annotated[
        list[str],
        typer.Argument(help="ACCOUNT=AMOUNT, ACCOUNT=PERCENT%, or ACCOUNT alone for the rest: 4650=70% 4654"),
    ],
    once: OnceOption = False,
    dry_run: DryRunOption = False,
    revision: RevisionOption = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Book one line to several accounts, in parts that add up to the cent.

    After a part may follow its own treatment=, tax-key=, cost-centre=, second-cost-centre=, text= or
    accrue=, with values as for `decide`: 4210=60% cost-centre=100 4210 cost-centre=200
    """
    coding = parse_parts(parts)
    with Books(location) as books:
        if dry_run:
            show_preview(books.review.preview(line_id, coding=coding), output_format)
        else:
            step = books.review.split(line_id, coding, once=once, revision=revision, user=user)
            show_decision(books, step, output_format)


@review.command()
def postpone(
    line_id: LineArgument,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Send an open line to the end of the queue."""
    with Books(location) as books:
        show_step(books.review.postpone(line_id, user=user), output_format)


@review.command()
def reopen(
    line_id: LineArgument,
    revision: RevisionOption = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Put a booked or postponed line back in the queue."""
    with Books(location) as books:
        show_step(books.review.reopen(line_id, revision=revision, user=user), output_format)


@review.command()
def undo(
    step: Annotated[int | None, typer.Argument(help="A step on the trail. Without one, your last.")] = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Take a step back."""
    with Books(location) as books:
        show_step(books.review.undo(step, user=user), output_format)


@review.command()
def trail(
    line_id: Annotated[int, typer.Option("--line", help="Only this line.", show_default=False)] = 0,
    by: Annotated[str, typer.Option(help="Only this person's steps.")] = "",
    limit: LimitOption = 50,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show who decided what and when, newest first. JSON lines include the evidence that was shown."""
    with Books(location) as books:
        page = books.review.trail(line_id=line_id, user=by, limit=limit or None)
    print_rows(
        page.items,
        output_format,
        {
            "step": lambda entry: entry.step,
            "when": lambda entry: local_time(entry.at),
            "user": lambda entry: entry.user,
            "action": lambda entry: _("undo {step:d}", step=entry.undoes) if entry.undoes else entry.action,
            "line": lambda entry: entry.line_id or None,
            "supplier": lambda entry: entry.supplier,
            "amount": lambda entry: entry.amount,
            "account": lambda entry: entry.account,
            "suggested": lambda entry: entry.advice and _format_suggestions(entry.advice, 1),
            "details": describe_step,
        },
        empty=_("Nothing has been decided."),
    )
    warn_if_truncated(page, ngettext("{count} entry", "{count} entries", page.total))


@review.command()
def acceptance(
    period: Annotated[
        Period, typer.Option("--by", case_sensitive=False, help="What to count by.")
    ] = Period.MONTH,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show how often people accepted the first suggestion. Lines accepted unseen are counted apart."""
    with Books(location) as books:
        periods = books.review.acceptance(period)
    print_rows(
        periods,
        output_format,
        {
            "from": lambda counts: counts.start,
            "reviewed": lambda counts: counts.reviewed,
            "accepted": lambda counts: counts.accepted,
            "share": lambda counts: counts.accepted / counts.reviewed if counts.reviewed else None,
            "sure": lambda counts: counts.sure,
            "sure_accepted": lambda counts: counts.sure_accepted,
            "unseen": lambda counts: counts.unseen,
        },
        empty=_("Nothing has been decided."),
    )


app.add_typer(review, name="review")
app.add_typer(lines.app, name="lines")


def _format_suggestions(advice: Advice, count: int) -> str:
    return ", ".join(
        f"{suggestion.account} ({active_localizer().percent(suggestion.probability)})"
        for suggestion in advice.suggestions[:count]
    )
