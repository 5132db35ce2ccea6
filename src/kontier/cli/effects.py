"""Opening the books for a command that changes rules, accounts, suppliers or the profile."""

from collections.abc import Iterator
from contextlib import contextmanager

from kontier import Books
from kontier.cli.output import warn


@contextmanager
def changing(location: str) -> Iterator[Books]:
    """The books. At the end, what else the block's changes affect is printed."""
    with Books(location) as books, books.effects() as effects:
        yield books
    for effect in effects:
        warn(effect)
