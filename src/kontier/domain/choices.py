"""Options that Python callers may give as text."""

from enum import StrEnum
from typing import TypeVar

from kontier.domain.problems import InputError

E = TypeVar("E", bound=StrEnum)


def one_of(options: type[E], value: str) -> E:
    """The enumeration's member with this value. Any other value is refused with a list of the valid ones."""
    try:
        return options(value)
    except ValueError:
        choices = [option.value for option in options]
        raise InputError("option.unknown_choice", value=str(value), choices=choices) from None
