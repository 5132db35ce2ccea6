"""People's decisions on lines, and the trail that they leave."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from kontier.domain.coding import Coding
from kontier.domain.coding import Part as Part  # the manual shows it under this module
from kontier.domain.documents import Handling, PostedDocument
from kontier.domain.stored import StoredLine
from kontier.domain.suggestions import Advice
from kontier.domain.tax import TaxTreatment


class Action(StrEnum):
    """What a person did to a line. `accept` took the first suggestion, and `accept sure` did so unseen.

    Those from `settle` on concern the whole document, and stand on the trail under its first line.
    """

    ACCEPT = "accept"
    CORRECT = "correct"
    ACCEPT_SURE = "accept sure"
    SPLIT = "split"
    POSTPONE = "postpone"
    REOPEN = "reopen"
    UNDO = "undo"
    SETTLE = "settle"
    UNSETTLE = "unsettle"
    EXCLUDE = "exclude"
    INCLUDE = "include"
    NOTE = "note"
    QUESTION = "question"
    EXCHANGE_RATE = "exchange rate"
    PAID_FROM = "paid from"
    DEPOSITS = "deposits"


@dataclass(frozen=True, slots=True)
class Step:
    """One undoable action in review, with its lines as they now are. `id` is 0 if it changed no line."""

    id: int
    lines: tuple[StoredLine, ...]


@dataclass(frozen=True, slots=True)
class TrailEntry:
    """One line's state after a step, with the advice shown. `undoes` is the step it took back, or 0.

    `coding` has the line's parts, if it has any. `handling` is what a step on the whole document left.
    """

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
    coding: Coding = ()
    handling: Handling | None = None


@dataclass(frozen=True, slots=True)
class DecisionPreview:
    """What a decision would post, with the invoice's other open lines on their first suggestions.

    `coding` is the line's, and `treatments` are those that its invoice allows for it.
    """

    document: PostedDocument
    coding: Coding
    treatments: tuple[TaxTreatment, ...]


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
