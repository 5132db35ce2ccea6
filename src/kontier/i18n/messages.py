"""Things to say, as data: messages with a code, and terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Term(StrEnum):
    """An enumeration that people read. Its values are English, and its name is their gettext context."""


@dataclass(frozen=True, slots=True, init=False)
class Message:
    """A code such as "table.row", with the values that its sentence names.

    Arguments keep their types (text, numbers, dates, terms, other messages, or sequences of these), so that
    each language can format them. One named `count` chooses the plural form.
    """

    code: str
    arguments: Mapping[str, Any]

    def __init__(self, code: str, /, **arguments: object) -> None:
        object.__setattr__(self, "code", code)
        object.__setattr__(self, "arguments", arguments)

    def __hash__(self) -> int:
        values = (tuple(value) if isinstance(value, list) else value for value in self.arguments.values())
        return hash((self.code, frozenset(values)))

    def __str__(self) -> str:
        from kontier.i18n.localizer import active_localizer

        return active_localizer().message(self)
