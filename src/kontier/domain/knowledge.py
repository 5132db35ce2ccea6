"""Topics and rules, and what people tell the predictor beyond the booked lines."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from kontier.domain.accounts import Account
from kontier.domain.problems import InputError
from kontier.domain.suggestions import Path

MAX_CASE_WEIGHT = 3.0


class TopicKind(StrEnum):
    """The two sets of topics, which are kept apart."""

    DESCRIPTION = "description"
    ISSUER = "issuer"


@dataclass(frozen=True, slots=True)
class TopicChoice:
    """A topic that the user added, or blocked."""

    kind: TopicKind
    text: str
    blocked: bool


@dataclass(frozen=True, slots=True)
class Topic:
    """A word or phrase, and how many booked lines have it."""

    kind: TopicKind
    text: str
    lines: int
    added: bool = False
    blocked: bool = False


@dataclass(frozen=True, slots=True)
class CyclicRule:
    """A line goes where another line went that has the same value on `path`.

    Across the history this gave `predicted` distinct guesses of a line's account, and `correct` were right.
    """

    path: Path
    correct: int
    predicted: int
    confidence: float


@dataclass(frozen=True, slots=True)
class ExpertRule:
    """A person's rule. It fires on a line that meets every condition that is set.

    Each of `topics` must stand in the description or the supplier's name. Ranges include both ends.
    """

    account: str
    topics: tuple[str, ...] = ()
    supplier: str = ""
    area: str = ""
    min_amount: Decimal | None = None
    max_amount: Decimal | None = None
    valid_from: datetime.date | None = None
    valid_to: datetime.date | None = None
    note: str = ""
    id: int = 0
    author: str = ""
    created: datetime.date | None = None


@dataclass(frozen=True, slots=True)
class CaseWeights:
    """How much each attribute counts in the similarity of two lines, from 0 to 3."""

    issuer: float = 1.0
    description: float = 1.0
    area: float = 1.0
    issuer_topics: float = 1.0
    description_topics: float = 1.0

    def __post_init__(self) -> None:
        if not all(0 <= weight <= MAX_CASE_WEIGHT for weight in self.values()):
            raise InputError("A case weight lies outside 0 to 3.", "Give five numbers from 0 to 3.")

    def values(self) -> tuple[float, ...]:
        return self.issuer, self.description, self.area, self.issuer_topics, self.description_topics


@dataclass(frozen=True, slots=True)
class Knowledge:
    """Everything that steers suggestions besides the history. `precision` is what sure lines must reach."""

    chart: Mapping[str, Account] = field(default_factory=dict)
    topics: tuple[TopicChoice, ...] = ()
    expert_rules: tuple[ExpertRule, ...] = ()
    case_weights: CaseWeights = field(default_factory=CaseWeights)
    precision: float = 0.98
