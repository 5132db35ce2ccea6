"""The result of work on one of a firm's clients, and the names and locations of their books."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Generic, TypeVar

from kontier.domain.problems import Problem

T = TypeVar("T")

UNNAMED_CLIENT = "books"
"""The name of books for which nobody has chosen one."""

_UNSAFE_IN_FILE_NAME = re.compile(r"[^\w &'()+,.-]+")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ClientResult(Generic[T]):
    """One client's `result`, or the `problem` that kept it from having one."""

    client: str
    result: T | None = None
    problem: Problem | None = None


@dataclass(frozen=True, slots=True)
class ListedClient:
    """A client's `name`, which is that of its file or schema, and its `title`, which people call it by."""

    name: str
    title: str


def is_url(location: str) -> bool:
    """Whether a location is a database URL.

    A mistyped URL counts too: taken for a path, it would be printed with its password.
    """
    return "://" in location or location.lower().startswith(("postgresql:", "postgres:"))


def safe_file_name(title: str) -> str:
    """The nearest name that a file or folder can have on every system."""
    name = _UNSAFE_IN_FILE_NAME.sub("-", unicodedata.normalize("NFC", title))
    name = re.sub(r"^\W+", "", name)[:60].encode()[:180].decode(errors="ignore").rstrip(". -") or "client"
    return f"client-{name}" if _WINDOWS_DEVICE.fullmatch(name) else name
