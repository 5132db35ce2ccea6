"""The advice that people have before them, kept so that the trail records just that and not a newer one."""

import secrets
import threading
from collections import OrderedDict

from kontier.domain.suggestions import Advice

_KEPT = 2000
_advice: OrderedDict[tuple[str, int, str], Advice] = OrderedDict()
_lock = threading.Lock()


def remember(client: str, advice: Advice) -> str:
    """A ticket for the form that decides the line."""
    ticket = secrets.token_hex(8)
    with _lock:
        _advice[client, advice.line_id, ticket] = advice
        if len(_advice) > _KEPT:
            _advice.popitem(last=False)
    return ticket


def recall(client: str, line_id: int, ticket: str) -> Advice | None:
    """What was shown, unless the page is older than the server's memory."""
    return _advice.get((client, line_id, ticket))
