"""People's decisions on lines, and the trail that they leave."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from kontier.domain.journal import cents
from kontier.domain.problems import InputError
from kontier.domain.stored import StoredLine
from kontier.domain.suggestions import Advice

_LARGEST = Decimal(10) ** 18


class Action(StrEnum):
    """What a person did to a line. `accept` took the first suggestion, and `accept sure` did so unseen."""

    ACCEPT = "accept"
    CORRECT = "correct"
    ACCEPT_SURE = "accept sure"
    SPLIT = "split"
    POSTPONE = "postpone"
    REOPEN = "reopen"
    UNDO = "undo"


@dataclass(frozen=True, slots=True)
class Step:
    """One act of a person, which can be undone, and its lines as they now are. `id` is 0 if it had none."""

    id: int
    lines: tuple[StoredLine, ...]


@dataclass(frozen=True, slots=True)
class TrailEntry:
    """What a step made of one line, and the advice that was shown for it. `undoes` is a step, or 0."""

    step: int
    at: datetime.datetime
    user: str
    action: Action
    line_id: int
    invoice: str
    position: int
    supplier: str
    description: str
    amount: Decimal | None
    account: str
    tax_key: str
    cost_centre: str
    creditor: str
    once: bool
    undoes: int
    advice: Advice | None


@dataclass(frozen=True, slots=True)
class QueuedLine:
    """An open line with its advice."""

    line: StoredLine
    advice: Advice


class Period(StrEnum):
    """A stretch of time to count by."""

    DAY = "day"
    WEEK = "week"
    MONTH = "month"


@dataclass(frozen=True, slots=True)
class Acceptance:
    """How suggestions fared in the period from `start`, without the steps that were undone.

    Of the `reviewed` lines, `accepted` got the first suggestion; `sure` of them had been called sure, and
    `sure_accepted` of those got it. `unseen` lines were accepted in bulk and prove nothing.
    """

    start: datetime.date
    reviewed: int
    accepted: int
    sure: int
    sure_accepted: int
    unseen: int


@dataclass(frozen=True, slots=True)
class Part:
    """A part of a line: an amount, a percentage, or with neither, the rest. Without account it stays open."""

    account: str = ""
    amount: Decimal | None = None
    percent: Decimal | None = None
    tax_key: str | None = None
    cost_centre: str | None = None


def is_amount(value: Decimal) -> bool:
    """Whether a number could be money."""
    return value.is_finite() and value.copy_abs() < _LARGEST and value.adjusted() > -18


def divide(whole: Decimal, parts: list[Part]) -> list[Decimal]:
    """The parts' amounts, which add up to the whole exactly. The last percentage takes the odd cent."""
    if len(parts) < 2:
        raise InputError("A split needs at least two parts.")
    if any(part.amount is not None and part.percent is not None for part in parts):
        raise InputError("A part has both an amount and a percentage.", "Give one of them.")
    if not all(
        is_amount(value) for part in parts for value in (part.amount, part.percent) if value is not None
    ):
        raise InputError("A part's amount is no usable number.")
    rests = [index for index, part in enumerate(parts) if part.amount is None and part.percent is None]
    shares = [index for index, part in enumerate(parts) if part.percent is not None]
    if len(rests) > 1:
        raise InputError("Only one part can take the rest.", "Give the others an amount or a percentage.")
    amounts = [part.amount or whole * (part.percent or 0) / 100 for part in parts]
    if not all(map(is_amount, amounts)) or (not rests and cents(sum(amounts, -whole))):
        remedy = "Change a part, or let one take the rest."
        raise InputError(f"The parts add up to {sum(amounts):.2f}, not to {whole:.2f}.", remedy)
    for index in shares:
        amounts[index] = cents(amounts[index])
    amounts[(rests or shares or [-1])[-1]] += whole - sum(amounts)
    if any(amount * whole <= 0 for amount in amounts):
        raise InputError(f"Each part must lie between zero and the line's {whole:.2f}.")
    return amounts
