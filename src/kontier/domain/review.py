"""People's decisions on lines, and the trail that they leave."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from kontier.domain.coding import Part as Part  # the manual shows it under this module
from kontier.domain.stored import StoredLine
from kontier.domain.suggestions import Advice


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
