"""Searching by words, and cutting results into pages."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from sqlalchemy import ColumnElement, Connection, FunctionElement, Row, Select, Text, and_, func, select, true
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from kontier.domain.problems import InputError

_MAX_SEARCH_WORDS = 50
_MAX_OFFSET = 2**31 - 1


class _UnicodeLower(FunctionElement[str]):
    """SQL's `lower` for all of Unicode. In SQLite it calls a function that `SqliteFile` registers."""

    type = Text()
    inherit_cache = True


@compiles(_UnicodeLower)
def _compile_unicode_lower(element: _UnicodeLower, compiler: SQLCompiler, **options: Any) -> str:
    name = "lower_any_letter" if compiler.dialect.name == "sqlite" else "lower"
    return f"{name}({compiler.process(element.clauses, **options)})"


def lower_case(value: ColumnElement[str], for_text: str) -> ColumnElement[str]:
    """A value in lower case, to compare with this text. SQLite's own is quick, but knows only A to Z."""
    return func.lower(value, type_=Text) if for_text.isascii() else _UnicodeLower(value)


def search_words(text: str) -> list[str]:
    """A search's words in lower case."""
    words = text.lower().split()
    if len(words) > _MAX_SEARCH_WORDS:
        raise InputError("store.too_many_search_words", limit=_MAX_SEARCH_WORDS)
    return words


def matching(text: str, *columns: ColumnElement[str]) -> ColumnElement[bool]:
    """The condition that each word of the text occurs in one of the columns, in any letter case."""
    words = search_words(text)
    joined = lower_case(reduce(lambda left, right: left + " " + right, columns), text)
    return and_(true(), *(joined.contains(word, autoescape=True) for word in words))


def paged(
    connection: Connection, query: Select[*tuple[Any, ...]], offset: int, limit: int | None
) -> tuple[Sequence[Row[*tuple[Any, ...]]], int]:
    """One page of a query's rows, and how many there are in all."""
    if not (0 <= offset <= _MAX_OFFSET and 0 <= (limit or 0) <= _MAX_OFFSET):
        raise InputError("store.page_out_of_range", highest=_MAX_OFFSET)
    rows = connection.execute(query.offset(offset).limit(limit)).all()
    if (rows or not offset) and (limit is None or len(rows) < limit):
        return rows, offset + len(rows)
    return rows, connection.execute(
        select(func.count()).select_from(query.order_by(None).subquery())
    ).scalar_one()
