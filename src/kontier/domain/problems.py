"""What can go wrong, said so that the user can put it right."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong with the user's data or request: where, why, and what to do."""

    cause: str
    remedy: str = ""
    file: str = ""
    place: str = ""

    def __str__(self) -> str:
        where = ", ".join(filter(None, (self.file, self.place)))
        what = " ".join(filter(None, (self.cause, self.remedy)))
        return f"{where}: {what}" if where else what


class KontierError(Exception):
    """The base of every error that Kontier raises on purpose."""

    def __init__(self, cause: str, remedy: str = "", file: str = "", place: str = "") -> None:
        super().__init__(cause, remedy, file, place)
        self.problem = Problem(cause, remedy, file, place)

    def __str__(self) -> str:
        return str(self.problem)


class InputError(KontierError):
    """A file or a value cannot be used as it is."""


class NotFoundError(KontierError):
    """The books hold no such thing."""


class ConflictError(KontierError):
    """The books changed since the caller last looked, or the step was already taken."""


class StoreError(KontierError):
    """The books cannot be opened or written."""
