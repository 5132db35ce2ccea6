"""The result of work on one of a firm's clients, and telling a database URL from a path."""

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
    """Whether a location is a database URL.

    A mistyped URL counts too: taken for a path, it would be printed with its password.
    """
    return "://" in location or location.lower().startswith(("postgresql:", "postgres:"))
