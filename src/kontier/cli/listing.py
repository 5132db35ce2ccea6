"""Options, columns and paging that the listing and exporting commands share."""

import datetime
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperGroup

from kontier.cli.options import OutputFormat
from kontier.cli.output import print_rows, warn
from kontier.domain.lines import Line
from kontier.domain.stored import Page
from kontier.i18n.localizer import active_localizer, ngettext
from kontier.i18n.localizer import gettext as _

T = TypeVar("T")

LimitOption = Annotated[int, typer.Option(min=0, help="How many to show; 0 shows all.")]
OffsetOption = Annotated[int, typer.Option(min=0, help="How many to pass over first.")]
ReplaceOption = Annotated[bool, typer.Option("--replace", help="Overwrite the file if it exists.")]

LINE_COLUMNS: dict[str, Callable[[Line], object]] = {
    "line": lambda line: line.id,
    "date": lambda line: line.date,
    "supplier": lambda line: line.supplier,
    "invoice": lambda line: line.invoice,
    "description": lambda line: line.description,
    "amount": lambda line: line.amount,
    "account": lambda line: line.account,
}


class ListingGroup(TyperGroup):
    """A group of commands that runs `list` when none is named."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        unnamed = not args or (args[0].startswith("-") and args[0] != "--help")
        return super().parse_args(ctx, ["list", *args] if unnamed else args)


def show_page(
    page: Page[T],
    output_format: OutputFormat,
    columns: Mapping[str, Callable[[T], object]],
    empty: str,
    total_phrase: str,
) -> None:
    """Print a page, or `empty` if the whole list is empty, and warn if there is more."""
    print_rows(page.items, output_format, columns, empty="" if page.total else empty)
    warn_if_truncated(page, total_phrase)


def warn_if_truncated(page: Page[Any], total_phrase: str) -> None:
    """Warn if a page is not the whole list. `total_phrase` counts the whole list, as in "120 lines"."""
    if len(page.items) < page.total:
        warn(_("{shown} of {total}. --limit 0 shows all.", shown=len(page.items), total=total_phrase))


def lines_phrase(count: int) -> str:
    """A number of lines, as the `total_phrase` of a page."""
    return ngettext("{count} line", "{count} lines", count)


def format_totals(totals: Mapping[str, Decimal]) -> str:
    """Sums by currency, as in "120.00 EUR + 900.00 SEK"."""
    return " + ".join(
        f"{active_localizer().number(total, 2)} {currency}".strip() for currency, total in totals.items()
    )


def local_time(moment: datetime.datetime) -> str:
    """A moment to the minute, in this machine's time zone."""
    local = moment.astimezone()
    return f"{active_localizer().date(local.date())} {local:%H:%M}"
