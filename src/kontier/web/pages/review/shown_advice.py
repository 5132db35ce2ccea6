"""Remembers the advice on people's screens, so that the trail records it and not newer advice."""

import secrets
import threading
from collections import OrderedDict

from kontier.domain.suggestions import Advice

_MAX_REMEMBERED = 2000
_advice: OrderedDict[tuple[str, int, str], Advice] = OrderedDict()
_lock = threading.Lock()


def remember(client: str, advice: Advice) -> str:
    """Keep the advice, and return a random ticket that the line's form sends back."""
    ticket = secrets.token_hex(8)
    with _lock:
        _advice[client, advice.line_id, ticket] = advice
        if len(_advice) > _MAX_REMEMBERED:
            _advice.popitem(last=False)
    return ticket


def recall(client: str, line_id: int, ticket: str) -> Advice | None:
    """The advice for a ticket, or None if it has been evicted or the server has restarted."""
    return _advice.get((client, line_id, ticket))
