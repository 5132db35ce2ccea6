"""Problems that the user can put right, and the exceptions that carry them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from kontier.i18n.localizer import active_localizer
from kontier.i18n.messages import Message


@dataclass(frozen=True, slots=True, init=False)
class Problem:
    """Something wrong with the user's data or request: a code with its arguments, in a file at a location.

    `cause`, `remedy` and `place` are worded whenever they are read: in English for Python callers, and
    otherwise for the reader of the running command or request.
    """

    code: str
    arguments: Mapping[str, Any]
    cause: str = field(compare=False, repr=False)
    remedy: str = field(compare=False, repr=False)
    file: str
    place: str = field(compare=False, repr=False)
    location: Message | None

    def __init__(
        self, code: str, /, *, file: str = "", location: Message | None = None, **arguments: object
    ) -> None:
        self.__setstate__((code, arguments, file, location))

    @property
    def message(self) -> Message:
        """The code and arguments alone, for use within another message."""
        return Message(self.code, **self.arguments)

    def at(self, file: str = "", location: Message | None = None) -> Self:
        """The same problem in this file or at this location. What is not given stays."""
        return type(self)(
            self.code, file=file or self.file, location=location or self.location, **self.arguments
        )

    def __getattr__(self, name: str) -> str:
        """Word the fields that hold no value of their own."""
        match name:
            case "cause":
                return str(self.message)
            case "remedy":
                return active_localizer().remedy(self.message)
            case "place":
                return str(self.location or "")
        raise AttributeError(name)

    def __hash__(self) -> int:
        return hash((self.message, self.file, self.location))

    def __getstate__(self) -> tuple[object, ...]:
        return self.code, self.arguments, self.file, self.location

    def __setstate__(self, state: tuple[object, ...]) -> None:
        for name, value in zip(("code", "arguments", "file", "location"), state, strict=True):
            object.__setattr__(self, name, value)

    def __str__(self) -> str:
        where = ", ".join(filter(None, (self.file, self.place)))
        what = " ".join(filter(None, (self.cause, self.remedy)))
        return f"{where}: {what}" if where else what


class KontierError(Exception):
    """The base of every error that Kontier raises on purpose. Give it a problem, or what makes one."""

    def __init__(
        self,
        problem: Problem | str,
        /,
        *,
        file: str = "",
        location: Message | None = None,
        **arguments: object,
    ) -> None:
        if isinstance(problem, str):
            problem = Problem(problem, file=file, location=location, **arguments)
        self.problem = problem.at(file, location)
        super().__init__(self.problem)


class InputError(KontierError):
    """A file or a value cannot be used as it is."""


class NotFoundError(KontierError):
    """The books hold no such thing."""


class ConflictError(KontierError):
    """The books changed since the caller last looked, or the step was already taken."""


class StoreError(KontierError):
    """The books cannot be opened or written."""
