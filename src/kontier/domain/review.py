"""People's decisions on lines, other events, and the trail that they leave."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any

from kontier.domain.coding import Coding
from kontier.domain.coding import Part as Part  # the manual shows it under this module
from kontier.domain.documents import Handling, PostedDocument
from kontier.domain.stored import StoredLine
from kontier.domain.suggestions import Advice
from kontier.domain.tax import TaxTreatment
from kontier.i18n.messages import Message


class Action(StrEnum):
    """What a person did to a line. `accept` took the first suggestion, and `accept sure` did so unseen.

    Those from `settle` to `deposits` concern the whole document, and stand on the trail under its first line.
    The rest are the kinds of `Event`.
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
    RULE = "rule"
    TOPIC = "topic"
    ACCOUNT = "account"
    SUPPLIER = "supplier"
    MERGE = "merge"
    PROFILE = "profile"
    MATCH = "match"
    UNMATCH = "unmatch"
    LEDGER = "ledger"
    CONFIRM = "confirm"


@dataclass(frozen=True, slots=True)
class Event:
    """Something for the trail that is no decision on a line, such as a closed account.

    `undo` is what its area needs to take it back, and is stored as JSON; None if that cannot be done.
    It shows in the history of the document or line that it names.
    """

    action: Action
    message: Message
    undo: Any = None
    invoice_id: int = 0
    line_id: int = 0


@dataclass(frozen=True, slots=True)
class Step:
    """One undoable action in review, with its lines as they now are. `id` is 0 if it changed nothing.

    The undoing of an event has no lines, and a `text` that says what was undone.
    """

    id: int
    lines: tuple[StoredLine, ...]
    text: str = ""


@dataclass(frozen=True, slots=True)
class TrailEntry:
    """One line's state after a step, with the advice shown. `undoes` is the step it took back, or 0.

    `coding` has the line's parts, if it has any. `handling` is what a step on the whole document left.
    An event has a `message`, worded in `text`; its `line_id` and `invoice_id` are 0 unless it concerns one.
    `previous_account` is the one that the step took the line from, if any.
    `undoable` is false for an undo, for a step that was undone, and for an event that is only reported.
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
    message: Message | None = None
    text: str = ""
    invoice_id: int = 0
    undoable: bool = False
    previous_account: str = ""
    currency: str = ""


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
