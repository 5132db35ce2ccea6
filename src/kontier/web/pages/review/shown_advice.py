"""Remembers the advice on people's screens, so that this advice is booked and recorded, and no newer one."""

import hashlib
import secrets
import threading
from collections import OrderedDict

from kontier.domain.suggestions import Advice

_MAX_REMEMBERED = 2000
_advice: OrderedDict[tuple[str, int, str], Advice] = OrderedDict()
_lock = threading.Lock()


def remember(client: str, advice: Advice) -> str:
    """Keep the advice, and return a ticket that the line's form sends back."""
    ticket = f"{secrets.token_hex(8)}-{_digest(advice)}"
    with _lock:
        _advice[client, advice.line_id, ticket] = advice
        if len(_advice) > _MAX_REMEMBERED:
            _advice.popitem(last=False)
    return ticket


def recall(client: str, line_id: int, ticket: str) -> Advice | None:
    """The advice for a ticket, or None if it has been evicted or another server gave it."""
    return _advice.get((client, line_id, ticket))


def offers_the_same(advice: Advice, ticket: str) -> bool:
    """Whether this advice offers the codings that a ticket was given for."""
    return ticket.partition("-")[2] == _digest(advice)


def _digest(advice: Advice) -> str:
    offers = [(offer.account, offer.tax_key, offer.cost_centre, offer.coding) for offer in advice.suggestions]
    return hashlib.blake2b(repr(offers).encode(), digest_size=8).hexdigest()
