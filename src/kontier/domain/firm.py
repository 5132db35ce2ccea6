"""What work on many clients' books gives."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from kontier.domain.problems import Problem

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class ClientResult(Generic[T]):
    """One client's `result`, or the `problem` that kept it from having one."""

    client: str
    result: T | None = None
    problem: Problem | None = None


def is_url(location: str) -> bool:
    """Whether books are named by a URL. A mistyped one counts, since a path would be printed whole."""
    return "://" in location or location.lower().startswith(("postgresql:", "postgres:"))
