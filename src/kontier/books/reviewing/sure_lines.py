"""Summaries of the sure lines, and the tickets that tie an acceptance to what was shown."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from kontier.books.reviewing.codings import booking_of, chosen_coding
from kontier.domain.problems import InputError
from kontier.domain.review import QueuedLine
from kontier.domain.sure import SureGroup, SureLine, SureSummary

_TICKET = re.compile(r"([0-9]{1,9})-[0-9a-f]{12}")
_MAX_QUOTED_LENGTH = 60


def is_acceptable(item: QueuedLine) -> bool:
    """Whether a line may be accepted in bulk."""
    return item.advice.sure and not item.line.postponed and not item.line.line.account


def sure_line(item: QueuedLine) -> SureLine:
    """What accepting a line would book. The ticket is a digest, so that any server can check it."""
    coding = chosen_coding(item.line, item.advice)
    booking = booking_of(item.line, coding, item.advice, once=False)
    digest = hashlib.blake2b(repr((item.line.line, booking)).encode(), digest_size=6).hexdigest()
    return SureLine(item.line.line, coding, booking.tax_key or "", f"{item.line_id}-{digest}")


def line_id_of(ticket: str) -> int:
    """The line that a ticket stands for."""
    if match := _TICKET.fullmatch(ticket):
        return int(match[1])
    raise InputError("review.not_a_ticket", text=ticket[:_MAX_QUOTED_LENGTH])


def summarise(items: Iterable[QueuedLine]) -> SureSummary:
    """Group the acceptable lines by their accounts and currency."""
    grouped: dict[tuple[tuple[str, ...], str, str], list[SureLine]] = defaultdict(list)
    for item in sorted(filter(is_acceptable, items), key=lambda item: item.line_id):
        sure, first = sure_line(item), item.advice.suggestions[0]
        accounts = tuple(dict.fromkeys(part.account for part in sure.coding))
        grouped[accounts, first.name if accounts == (first.account,) else "", item.line.currency].append(sure)
    groups = tuple(
        SureGroup(*key, sum((sure.line.amount or Decimal(0) for sure in lines), Decimal(0)), tuple(lines))
        for key, lines in sorted(grouped.items(), key=lambda pair: (-len(pair[1]), pair[0]))
    )
    return SureSummary(groups, tuple(sure.ticket for group in groups for sure in group.lines))
