"""People's decisions on lines, and the trail that they leave."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from kontier.domain.money import cents
from kontier.domain.problems import InputError
from kontier.domain.stored import StoredLine
from kontier.domain.suggestions import Advice

_AMOUNT_LIMIT = Decimal(10) ** 18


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
    """One undoable action in review, with its lines as they now are. `id` is 0 if it changed no line."""

    id: int
    lines: tuple[StoredLine, ...]


@dataclass(frozen=True, slots=True)
class TrailEntry:
    """One line's state after a step, with the advice shown. `undoes` is the step it took back, or 0."""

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

    @property
    def line_id(self) -> int:
        """The stored line's id."""
        return self.line.line.id


class Period(StrEnum):
    """A length of time to count by."""

    DAY = "day"
    WEEK = "week"
    MONTH = "month"


@dataclass(frozen=True, slots=True)
class Acceptance:
    """How often suggestions were accepted in the period from `start`, without steps that were undone.

    People `reviewed` so many lines one by one, and `accepted` the first suggestion of so many. `sure` and
    `sure_accepted` count the same for lines called sure. `unseen` lines were accepted in bulk.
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
    """Whether a number is finite and of a size that money can have."""
    return value.is_finite() and value.copy_abs() < _AMOUNT_LIMIT and value.adjusted() > -18


def split_amounts(whole: Decimal, parts: list[Part]) -> list[Decimal]:
    """The parts' amounts, which add up to `whole` exactly.

    A rounding difference goes to the part that takes the rest, or else to the last percentage.
    """
    if len(parts) < 2:
        raise InputError("split.too_few_parts")
    if any(part.amount is not None and part.percent is not None for part in parts):
        raise InputError("split.amount_and_percentage")
    if not all(
        is_amount(value) for part in parts for value in (part.amount, part.percent) if value is not None
    ):
        raise InputError("split.not_a_number")
    rest_indexes = [index for index, part in enumerate(parts) if part.amount is None and part.percent is None]
    percent_indexes = [index for index, part in enumerate(parts) if part.percent is not None]
    if len(rest_indexes) > 1:
        raise InputError("split.several_rests")
    amounts = [part.amount or whole * (part.percent or 0) / 100 for part in parts]
    if not all(map(is_amount, amounts)) or (not rest_indexes and cents(sum(amounts, -whole))):
        raise InputError("split.wrong_total", total=sum(amounts), whole=whole)
    for index in percent_indexes:
        amounts[index] = cents(amounts[index])
    amounts[(rest_indexes or percent_indexes or [-1])[-1]] += whole - sum(amounts)
    if any(amount * whole <= 0 for amount in amounts):
        raise InputError("split.part_out_of_range", whole=whole)
    return amounts
