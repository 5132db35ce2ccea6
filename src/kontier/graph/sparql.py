"""Answering SPARQL that only reads, and that calls no other machine."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, Store

from kontier.domain.problems import InputError
from kontier.graph.names import PREFIXES, shortened

Cell = tuple[str, str] | None
"""A value's text and its XML Schema type, which is blank for a node."""

_ESCAPE = re.compile(r"\\u00[0-7][0-9A-Fa-f]|\\U000000[0-7][0-9A-Fa-f]")
_SERVICE = re.compile("(?<=serv)i(?=ce)", re.IGNORECASE | re.ASCII)
_STAND_INS = "qxzjkwy"

# These only choose the message for a query that is refused in any case.
_NOT_CODE = re.compile(r"""<[^\s<>]*>|"[^"\n]*"|'[^'\n]*'|#.*|[?$]\w+|(?i:prefix)\s+[\w-]{0,50}:""")
_LOOKS_REMOTE = re.compile(r"(?<![:_])service\s*(silent|<>|[\w-]{0,50}:)", re.IGNORECASE)
_FIRST_VERB = re.compile(
    r"(?<![\w:])(?:select|ask|construct|describe|(insert|delete|load|clear|drop|create|copy|move|add))",
    re.IGNORECASE,
)
_PLACE = re.compile(r"error at (\d+):(\d+)")


def answer(store: Store, query: str) -> tuple[list[str], Iterator[list[Cell]]]:
    """The columns of a query's result, and its rows as they are found."""
    _refuse_unless_local(query)
    try:
        result = store.query(query, prefixes=PREFIXES)
    except (SyntaxError, UnicodeError) as error:
        raise _refusal(query, error) from None
    if isinstance(result, QueryBoolean):
        return ["answer"], _cells([[Literal(bool(result))]])
    if isinstance(result, QuerySolutions):
        return [variable.value for variable in result.variables], _cells(result)
    return ["subject", "predicate", "object"], _cells(result)


def _refuse_unless_local(query: str) -> None:
    """Let the engine's own parser tell whether "service" is a keyword here, with no chance to act on it.

    Misspelled in a string, a comment or a name, the word leaves a query that parses, but not as a keyword.
    A lexer of ours would have to agree with that parser on every odd spelling.
    """
    unescaped = _ESCAPE.sub(_letter, query)
    if not _SERVICE.search(unescaped):
        return
    unused = [letter for letter in _STAND_INS if f"serv{letter}ce" not in unescaped.lower()]
    if not unused:
        raise _refusal(unescaped, SyntaxError())
    misspelled = _SERVICE.sub(lambda match: unused[0] if match[0] == "i" else unused[0].upper(), unescaped)
    try:
        Store().query(misspelled, prefixes=PREFIXES)
    except (SyntaxError, UnicodeError) as error:
        raise _refusal(unescaped, error) from None


def _letter(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][2:], 16))
    return character if character in "serviceSERVICE" else escape[0]


def _refusal(query: str, error: Exception) -> InputError:
    code = _NOT_CODE.sub(lambda match: " " if match[0][0] == "#" else "<>", query)
    if _LOOKS_REMOTE.search(code):
        return InputError(
            "SERVICE is refused: a query calls no other machine.", "Ask only about these books."
        )
    if (verb := _FIRST_VERB.search(code)) and verb[1]:
        return InputError(
            "Updates and LOAD are refused: the graph is read-only.", "Use SELECT, ASK, CONSTRUCT or DESCRIBE."
        )
    found = _PLACE.search(str(error))
    place = f"line {found[1]}, column {found[2]}" if found else ""
    remedy = "Check its spelling, brackets and prefixes. `kontier graph examples` shows some that work."
    return InputError("The query is not valid SPARQL.", remedy, place=place)


def _cells(rows: Iterable[Any]) -> Iterator[list[Cell]]:
    return (list(map(_cell, row)) for row in rows)


def _cell(value: object) -> Cell:
    if isinstance(value, Literal):
        return value.value, value.datatype.value.removeprefix(PREFIXES["xsd"])
    if isinstance(value, NamedNode):
        return shortened(value.value), ""
    return None if value is None else (str(value), "")
