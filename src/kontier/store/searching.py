"""Searching by words, and cutting results into pages."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, func, select, true

from kontier.domain.problems import InputError

_MOST_WORDS = 50
_FARTHEST = 2**31 - 1


def matching(text: str, *columns: ColumnElement[str]) -> ColumnElement[bool]:
    """Each of the text's words stands in one of the columns, in any letter case."""
    wanted = text.lower().split()
    if len(wanted) > _MOST_WORDS:
        raise InputError(f"A search takes at most {_MOST_WORDS} words.", "Use fewer.")
    joined = func.lower(reduce(lambda left, right: left + " " + right, columns))
    return and_(true(), *(joined.contains(word, autoescape=True) for word in wanted))


def paged(
    connection: Connection, query: Select[*tuple[Any, ...]], offset: int, limit: int | None
) -> tuple[Sequence[Row[*tuple[Any, ...]]], int]:
    """One page of a query's rows, and how many there are in all."""
    if not (0 <= offset <= _FARTHEST and 0 <= (limit or 0) <= _FARTHEST):
        raise InputError(f"Offset and limit must lie between 0 and {_FARTHEST:,}.")
    rows = connection.execute(query.offset(offset).limit(limit)).all()
    if (rows or not offset) and (limit is None or len(rows) < limit):
        return rows, offset + len(rows)
    return rows, connection.execute(
        select(func.count()).select_from(query.order_by(None).subquery())
    ).scalar_one()
