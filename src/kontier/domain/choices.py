"""Options that Python callers may give as text."""

from enum import StrEnum
from typing import TypeVar

from kontier.domain.problems import InputError

E = TypeVar("E", bound=StrEnum)


def one_of(options: type[E], value: str, what: str) -> E:
    """The option with this value. A refusal calls it `what`, and lists the others."""
    try:
        return options(value)
    except ValueError:
        *first, last = options
        raise InputError(f'There is no {what} "{value}".', f"Choose {', '.join(first)} or {last}.") from None
