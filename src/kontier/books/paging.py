"""Pages of lists that are held in memory."""

from kontier.domain.problems import InputError


def window(offset: int, limit: int | None) -> slice:
    """The part of a list that a page shows."""
    if min(offset, limit or 0) < 0:
        raise InputError("Offset and limit cannot be negative.")
    return slice(offset, None if limit is None else offset + limit)
