"""Pages of lists that are held in memory."""

from kontier.domain.problems import InputError


def page_slice(offset: int, limit: int | None) -> slice:
    """The slice of a list that one page shows. A `limit` of None takes the rest."""
    if min(offset, limit or 0) < 0:
        raise InputError("option.negative_paging")
    return slice(offset, None if limit is None else offset + limit)
