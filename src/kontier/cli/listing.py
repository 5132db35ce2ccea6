"""What the commands that list and export share."""

import datetime
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperGroup

from kontier.cli.options import Format
from kontier.cli.output import show, warn
from kontier.domain.lines import Line
from kontier.domain.stored import Page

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
    """Commands among which `list` is meant when none is named."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        unnamed = not args or (args[0].startswith("-") and args[0] != "--help")
        return super().parse_args(ctx, ["list", *args] if unnamed else args)


def show_page(page: Page[T], form: Format, columns: Mapping[str, Callable[[T], object]], things: str) -> None:
    """Print a page, and say if there is more."""
    show(page.items, form, columns, empty="" if page.total else f"No {things} were found.")
    tell_rest(page, things)


def tell_rest(page: Page[Any], things: str) -> None:
    """Say so if a page is not the whole list."""
    if len(page.items) < page.total:
        warn(f"{len(page.items):,} of {page.total:,} {things}. --limit 0 shows all.")


def local_time(moment: datetime.datetime) -> str:
    """A moment to the minute, in this machine's time zone."""
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
