"""Reading what forms send."""

from enum import StrEnum
from itertools import zip_longest
from typing import TypeVar

from kontier.web.dependencies import Fields

E = TypeVar("E", bound=StrEnum)


def rows_of(fields: Fields, *names: str) -> list[tuple[str, ...]]:
    """The values of these repeating fields row by row, without white space at their ends."""
    columns = ([value.strip() for value in fields.getlist(name)] for name in names)
    return list(zip_longest(*columns, fillvalue=""))


def choice(value: str | None, options: type[E]) -> E | None:
    """The option that was selected, or None for the blank one."""
    return next((each for each in options if each == value), None)
