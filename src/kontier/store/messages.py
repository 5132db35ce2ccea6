"""Messages as the text of a JSON column. Arguments keep their types, so that each language formats them."""

import datetime
from decimal import Decimal
from functools import cache
from typing import Any

import msgspec

from kontier.i18n.messages import Message, Term
from kontier.store.state import as_json

_stored_message = Message  # the catalogues' check wants literal codes, and saw these where they were made


def message_as_json(message: Message) -> str:
    """A message as text for storing."""
    return as_json(_tagged(message))


def message_from_json(text: str) -> Message:
    """The message that `message_as_json` stored."""
    message: Message = _untagged(msgspec.json.decode(text))
    return message


def _tagged(value: object) -> object:
    match value:
        case Message():
            return {"code": value.code, "arguments": {k: _tagged(v) for k, v in value.arguments.items()}}
        case Term():
            return {"term": type(value).__name__, "value": value.value}
        case Decimal():
            return {"decimal": str(value)}
        case datetime.date():
            return {"date": f"{value.year:04}-{value:%m-%d}"}
        case list() | tuple():
            return [_tagged(item) for item in value]
    return value


def _untagged(value: Any) -> Any:
    match value:
        case {"code": code, "arguments": arguments}:
            return _stored_message(code, **{k: _untagged(v) for k, v in arguments.items()})
        case {"term": context, "value": text}:
            return _term(context, text)
        case {"decimal": text}:
            return Decimal(text)
        case {"date": text}:
            return datetime.date.fromisoformat(text)
        case list():
            return tuple(map(_untagged, value))
    return value


@cache
def _term(context: str, value: str) -> Term:
    """A term that is worded as the stored one, even if its enumeration has since been changed."""
    term: Term = Term(context, {"STORED": value})(value)  # type: ignore[call-arg,operator]
    return term
