"""Running SPARQL queries, restricted to reading the local store."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, Store

from kontier.domain.problems import InputError
from kontier.graph.names import PREFIXES, shortened
from kontier.i18n.messages import Message

Cell = tuple[str, str] | None
"""A value's text and its XML Schema type, which is blank for a node."""

_ESCAPE = re.compile(r"\\u00[0-7][0-9A-Fa-f]|\\U000000[0-7][0-9A-Fa-f]")
_SERVICE = re.compile("(?<=serv)i(?=ce)", re.IGNORECASE | re.ASCII)
_SUBSTITUTE_LETTERS = "qxzjkwy"

# These only choose the message for a query that is refused in any case.
_NOT_CODE = re.compile(r"""<[^\s<>]*>|"[^"\n]*"|'[^'\n]*'|#.*|[?$]\w+|(?i:prefix)\s+[\w-]{0,50}:""")
_LOOKS_REMOTE = re.compile(r"(?<![:_])service\s*(silent|<>|[\w-]{0,50}:)", re.IGNORECASE)
_FIRST_VERB = re.compile(
    r"(?<![\w:])(?:select|ask|construct|describe|(insert|delete|load|clear|drop|create|copy|move|add))",
    re.IGNORECASE,
)
_ERROR_POSITION = re.compile(r"error at (\d+):(\d+)")


def execute_query(store: Store, query: str) -> tuple[list[str], Iterator[list[Cell]]]:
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
    """Raise if the query uses the SERVICE keyword, which would call another machine.

    Each "service" is misspelled, and the engine parses the result. In a string, a comment or a name, the
    query stays valid; as a keyword, it does not. A lexer of ours would have to agree with that parser on
    every odd spelling.
    """
    unescaped = _ESCAPE.sub(_unescape_letter, query)
    if not _SERVICE.search(unescaped):
        return
    unused = [letter for letter in _SUBSTITUTE_LETTERS if f"serv{letter}ce" not in unescaped.lower()]
    if not unused:
        raise _refusal(unescaped, SyntaxError())
    misspelled = _SERVICE.sub(lambda match: unused[0] if match[0] == "i" else unused[0].upper(), unescaped)
    try:
        Store().query(misspelled, prefixes=PREFIXES)
    except (SyntaxError, UnicodeError) as error:
        raise _refusal(unescaped, error) from None


def _unescape_letter(escape: re.Match[str]) -> str:
    """Decode a Unicode escape if it stands for a letter of "service"."""
    character = chr(int(escape[0][2:], 16))
    return character if character in "serviceSERVICE" else escape[0]


def _refusal(query: str, error: Exception) -> InputError:
    """The error that says why a query was not accepted."""
    code = _NOT_CODE.sub(lambda match: " " if match[0][0] == "#" else "<>", query)
    if _LOOKS_REMOTE.search(code):
        return InputError("sparql.service_refused")
    if (verb := _FIRST_VERB.search(code)) and verb[1]:
        return InputError("sparql.update_refused")
    position = _ERROR_POSITION.search(str(error))
    location = (
        Message("sparql.position", line=int(position[1]), column=int(position[2])) if position else None
    )
    return InputError("sparql.invalid", location=location)


def _cells(rows: Iterable[Any]) -> Iterator[list[Cell]]:
    return (list(map(_cell, row)) for row in rows)


def _cell(value: object) -> Cell:
    if isinstance(value, Literal):
        return value.value, value.datatype.value.removeprefix(PREFIXES["xsd"])
    if isinstance(value, NamedNode):
        return shortened(value.value), ""
    return None if value is None else (str(value), "")
