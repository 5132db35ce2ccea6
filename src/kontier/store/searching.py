"""Searching by words, and cutting results into pages."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from sqlalchemy import ColumnElement, Connection, FunctionElement, Row, Select, Text, and_, func, select, true
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from kontier.domain.problems import InputError

_MOST_WORDS = 50
_FARTHEST = 2**31 - 1


class _LowerAnyLetter(FunctionElement[str]):
    type = Text()
    inherit_cache = True


@compiles(_LowerAnyLetter)
def _spell(element: _LowerAnyLetter, compiler: SQLCompiler, **options: Any) -> str:
    name = "lower_any_letter" if compiler.dialect.name == "sqlite" else "lower"
    return f"{name}({compiler.process(element.clauses, **options)})"


def lowered(value: ColumnElement[str], for_text: str) -> ColumnElement[str]:
    """A value in lower case, to compare with this text. SQLite's own is quick, but knows only A to Z."""
    return func.lower(value, type_=Text) if for_text.isascii() else _LowerAnyLetter(value)


def matching(text: str, *columns: ColumnElement[str]) -> ColumnElement[bool]:
    """Each of the text's words stands in one of the columns, in any letter case."""
    wanted = text.lower().split()
    if len(wanted) > _MOST_WORDS:
        raise InputError(f"A search takes at most {_MOST_WORDS} words.", "Use fewer.")
    joined = lowered(reduce(lambda left, right: left + " " + right, columns), text)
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
