"""The sure lines as a person is shown them, and what came of accepting them."""

from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.coding import Coding
from kontier.domain.lines import Line
from kontier.domain.review import Step


@dataclass(frozen=True, slots=True)
class SureLine:
    """A sure open line with the coding and tax key that accepting it would book.

    Its `ticket` stands for just this state of the line and its suggestion.
    """

    line: Line
    coding: Coding
    tax_key: str
    ticket: str


@dataclass(frozen=True, slots=True)
class SureGroup:
    """The sure lines in one currency that go to the same accounts. Only a single account has a `name`."""

    accounts: tuple[str, ...]
    name: str
    currency: str
    amount: Decimal
    lines: tuple[SureLine, ...]


@dataclass(frozen=True, slots=True)
class SureSummary:
    """What accepting the sure lines would book, the largest group first. `tickets` are all its lines'."""

    groups: tuple[SureGroup, ...]
    tickets: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SureAcceptance:
    """The step that accepted shown lines, and the ids of those `left` since they had changed meanwhile."""

    step: Step
    left: tuple[int, ...]
