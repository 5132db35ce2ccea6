"""Problems as JSON that keeps their arguments' types, so that they can be worded later in any language."""

import datetime
import json
from decimal import Decimal
from typing import Any

from kontier.domain.problems import Problem
from kontier.i18n.messages import Message, Term


def encode_problem(problem: Problem) -> str:
    """A problem's code, arguments and location."""
    return json.dumps([_tagged(problem.message), _tagged(problem.location)])


def decode_problem(text: str, file: str) -> Problem:
    """The problem that `encode_problem` was given, in this file."""
    message, location = map(_untagged, json.loads(text))
    return Problem(message.code, file=file, location=location, **message.arguments)


def _tagged(value: object) -> object:
    match value:
        case Message():
            return {"message": [value.code, {name: _tagged(item) for name, item in value.arguments.items()}]}
        case Term():
            return {"term": [type(value).__name__, value.value]}
        case Decimal():
            return {"decimal": str(value)}
        case datetime.date():
            return {"date": value.isoformat()[:10]}
        case list() | tuple():
            return list(map(_tagged, value))
        case None | int() | float():
            return value
    return str(value)


def _untagged(value: object) -> Any:
    match value:
        case {"message": [code, arguments]}:
            return Message(code, **{name: _untagged(item) for name, item in arguments.items()})
        case {"term": [context, term]}:  # a term is worded by its enumeration's name and its value alone
            return Term(context, {"STORED": term})(term)  # type: ignore[call-arg, operator]
        case {"decimal": digits}:
            return Decimal(digits)
        case {"date": day}:
            return datetime.date.fromisoformat(day)
        case list():
            return list(map(_untagged, value))
    return value
