"""Reads repeated fields and selected options from submitted forms."""

from enum import StrEnum
from itertools import zip_longest
from typing import Annotated, TypeVar

from fastapi import Form

from kontier.web.dependencies import FormFields

E = TypeVar("E", bound=StrEnum)
FormText = Annotated[str, Form()]


def read_rows(fields: FormFields, *names: str) -> list[tuple[str, ...]]:
    """The values of these repeating fields row by row, without white space at their ends."""
    columns = ([value.strip() for value in fields.getlist(name)] for name in names)
    return list(zip_longest(*columns, fillvalue=""))


def read_option(value: str | None, options: type[E]) -> E | None:
    """The member of `options` with this value, or None for a blank or unknown one."""
    return next((option for option in options if option == value), None)
