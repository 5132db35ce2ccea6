"""Commands: deciding lines."""

from typing import Annotated

import typer

from kontier import Books
from kontier.cli import lines, typed
from kontier.cli.listing import LimitOption, local_time, tell_rest
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, Format, FormatOption
from kontier.cli.output import say, show, show_json
from kontier.cli.typed import LineArgument, RevisionOption, UserOption
from kontier.domain.review import Part, Period, Step
from kontier.domain.stored import LineFilter
from kontier.domain.suggestions import Advice

app = typer.Typer()
review = typer.Typer(no_args_is_help=True, help="Work through the open lines, undo, and read the trail.")

OnceOption = Annotated[bool, typer.Option("--once", help="Book without teaching.")]
SearchArgument = Annotated[
    str, typer.Argument(help="Only lines with these words in supplier, text or number.", show_default=False)
]

_LINES_SHOWN = 20


@app.command()
def decide(
    line_id: LineArgument,
    account: Annotated[
        str | None, typer.Argument(help="Without one, the first suggestion is accepted.")
    ] = None,
    tax_key: Annotated[str | None, typer.Option(help="Instead of the suggested tax key.")] = None,
    cost_centre: Annotated[str | None, typer.Option(help="Instead of the suggested cost centre.")] = None,
    creditor: Annotated[str | None, typer.Option(help="The supplier's creditor number from now on.")] = None,
    once: OnceOption = False,
    whole_invoice: Annotated[
        bool, typer.Option("--whole-invoice", help="Book the invoice's other open lines alike.")
    ] = False,
    revision: RevisionOption = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Accept or correct a line's account. The very next suggestion knows of it."""
    with Books(location) as books:
        step = books.review.decide(
            line_id,
            account,
            tax_key=tax_key,
            cost_centre=cost_centre,
            creditor=creditor,
            once=once,
            whole_invoice=whole_invoice,
            revision=revision,
            user=user,
        )
    _show(step, form)


@review.command()
def queue(
    search: SearchArgument = "",
    limit: LimitOption = 50,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """List the open lines: doubtful ones first, then the sure, then the postponed."""
    with Books(location) as books:
        page = books.review.queue(LineFilter(text=search), limit=limit or None)
    show(
        page.items,
        form,
        {
            "line": lambda each: each.advice.line_id,
            "supplier": lambda each: each.advice.supplier,
            "description": lambda each: each.advice.description,
            "amount": lambda each: each.advice.amount,
            "suggestions": lambda each: _suggested(each.advice, 3),
            "state": lambda each: "postponed" if each.line.postponed else "sure" * each.advice.sure,
        },
        empty="No lines are open.",
    )
    tell_rest(page, "open lines")


@review.command()
def accept_sure(
    search: SearchArgument = "",
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Accept every sure open line that is not postponed, in one step."""
    with Books(location) as books:
        _show(books.review.accept_sure(LineFilter(text=search), user=user), form)


@review.command()
def split(
    line_id: LineArgument,
    parts: Annotated[
        list[str],
        typer.Argument(help="ACCOUNT=AMOUNT, ACCOUNT=PERCENT%, or ACCOUNT alone for the rest: 4650=70% 4654"),
    ],
    once: OnceOption = False,
    revision: RevisionOption = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Book one line to several accounts, in parts that add up to the cent."""
    wanted = list(map(_part, parts))
    with Books(location) as books:
        _show(books.review.split(line_id, wanted, once=once, revision=revision, user=user), form)


@review.command()
def postpone(
    line_id: LineArgument,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Send an open line to the end of the queue."""
    with Books(location) as books:
        _show(books.review.postpone(line_id, user=user), form)


@review.command()
def reopen(
    line_id: LineArgument,
    revision: RevisionOption = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Put a booked or postponed line back in the queue."""
    with Books(location) as books:
        _show(books.review.reopen(line_id, revision=revision, user=user), form)


@review.command()
def undo(
    step: Annotated[int | None, typer.Argument(help="A step on the trail. Without one, your last.")] = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Take a step back."""
    with Books(location) as books:
        _show(books.review.undo(step, user=user), form)


@review.command()
def trail(
    line_id: Annotated[int, typer.Option("--line", help="Only this line.", show_default=False)] = 0,
    by: Annotated[str, typer.Option(help="Only this person's steps.")] = "",
    limit: LimitOption = 50,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show who decided what and when, newest first. JSON lines include the evidence that was shown."""
    with Books(location) as books:
        page = books.review.trail(line_id=line_id, user=by, limit=limit or None)
    show(
        page.items,
        form,
        {
            "step": lambda each: each.step,
            "when": lambda each: local_time(each.at),
            "user": lambda each: each.user,
            "action": lambda each: f"undo {each.undoes}" if each.undoes else each.action,
            "line": lambda each: each.line_id,
            "supplier": lambda each: each.supplier,
            "amount": lambda each: each.amount,
            "account": lambda each: each.account,
            "suggested": lambda each: each.advice and _suggested(each.advice, 1),
        },
        empty="Nothing has been decided.",
    )
    tell_rest(page, "entries")


@review.command()
def acceptance(
    period: Annotated[
        Period, typer.Option("--by", case_sensitive=False, help="What to count by.")
    ] = Period.MONTH,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show how often people accepted the first suggestion. Lines accepted unseen are counted apart."""
    with Books(location) as books:
        periods = books.review.acceptance(period)
    show(
        periods,
        form,
        {
            "from": lambda each: each.start,
            "reviewed": lambda each: each.reviewed,
            "accepted": lambda each: each.accepted,
            "share": lambda each: each.accepted / each.reviewed if each.reviewed else None,
            "sure": lambda each: each.sure,
            "sure_accepted": lambda each: each.sure_accepted,
            "unseen": lambda each: each.unseen,
        },
        empty="Nothing has been decided.",
    )


app.add_typer(review, name="review")
app.add_typer(lines.app, name="lines")


def _part(text: str) -> Part:
    if "=" not in text:
        return Part(text)
    account, _, size = text.strip().rpartition("=")
    if size.endswith("%"):
        return Part(account, percent=typed.amount(size[:-1]))
    return Part(account, typed.amount(size))


def _suggested(advice: Advice, many: int) -> str:
    return ", ".join(f"{each.account} ({each.probability:.0%})" for each in advice.suggestions[:many])


def _show(step: Step, form: Format) -> None:
    if form is Format.JSONL:
        show_json([step])
    elif form is Format.CSV:
        show(step.lines, form, lines.COLUMNS)
    else:
        show(step.lines[:_LINES_SHOWN], form, lines.COLUMNS)
        many = len(step.lines)
        say(f"Step {step.id} changed {many:,} line{'s' * (many > 1)}." if many else "No open line is sure.")
