"""Topics and rules, and what people tell the predictor beyond the booked lines."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from kontier.domain.accounts import Account
from kontier.domain.coding import Coding
from kontier.domain.lines import Line
from kontier.domain.problems import InputError, Problem
from kontier.domain.suggestions import Condition, Path
from kontier.i18n.messages import Term

MAX_CASE_WEIGHT = 3.0


class TopicKind(Term):
    """Where a topic comes from: a line's description or its supplier's name. The two sets are kept apart."""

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
    """The rule that a line goes to the account of another line with the same value on `path`.

    Across the history this gave `predicted` distinct guesses of a line's account, and `correct` were right.
    """

    path: Path
    correct: int
    predicted: int
    confidence: float


class RuleKind(StrEnum):
    """The shape of a learned rule: the paths of its conditions, or one of the two kinds without a value."""

    SUPPLIER = "supplier"
    TEXT = "text"
    TOPIC = "topic"
    AREA = "area"
    ISSUER_TOPIC = "issuer_topic"
    ARTICLE = "article"
    ACCOUNT_HINT = "account_hint"
    SUPPLIER_AND_TOPIC = "supplier+topic"
    AREA_AND_TOPIC = "area+topic"
    SUPPLIER_AND_BAND = "supplier+band"
    CYCLIC = "cyclic"
    EMPTY = "empty"


@dataclass(frozen=True, slots=True)
class LearnedRule:
    """A learned rule: of `predicted` lines that meet the conditions, `correct` went to the account.

    Conditions are spelled as on the newest such line. A cyclic rule has no account and one condition without
    a value, and counts as `CyclicRule` does. `key` identifies the rule, and stays the same as the books grow.
    """

    key: str
    kind: RuleKind
    conditions: tuple[Condition, ...]
    account: str
    account_name: str
    correct: int
    predicted: int
    confidence: float


@dataclass(frozen=True, slots=True)
class RuleFilter:
    """Which learned rules are wanted; a blank field asks for nothing.

    Each word of `supplier` must be part of the rule's supplier, and each of `word` part of any condition.
    `min_support` is the least number of lines that a rule got right.
    """

    account: str = ""
    supplier: str = ""
    word: str = ""
    kind: RuleKind | None = None
    min_confidence: float = 0.0
    min_support: int = 0


@dataclass(frozen=True, slots=True)
class ExpertRule:
    """A person's rule. It fires on a line that meets every condition that is set.

    Each of `topics` must stand in the description or the supplier's name. Ranges include both ends, and
    amounts are in the ledger's currency. `coding` gives more than an account: a treatment, a cost centre, or
    a split in percentages. A part without an account is on `account`, which is stored as the largest part's.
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
    coding: Coding = ()

    @property
    def accounts(self) -> tuple[str, ...]:
        """All accounts that it books to."""
        return tuple(dict.fromkeys([self.account, *(part.account for part in self.coding)]))


@dataclass(frozen=True, slots=True)
class ListedRule:
    """An expert rule, which is not `active` while an account of it is closed, which `successor` follows."""

    rule: ExpertRule
    account_name: str
    active: bool
    successor: str = ""


@dataclass(frozen=True, slots=True)
class RuleOverlap:
    """Another rule that fires on so many of the same open lines."""

    rule: ExpertRule
    lines: int


@dataclass(frozen=True, slots=True)
class Preview:
    """How many booked lines a rule would get `right` and `wrong`, and how many `open` ones would follow it.

    The tuples of lines hold the newest of each. Lines on which another rule wins do not count: see
    `overruled_by`. Nor do the open lines that are coded `by_document`, such as a credit note's. The rule wins
    over those in `overrules`. It is not `active` if an account of it is closed.
    """

    right: int
    wrong: int
    open: int
    right_lines: tuple[Line, ...]
    wrong_lines: tuple[Line, ...]
    open_lines: tuple[Line, ...]
    overruled_by: tuple[RuleOverlap, ...] = ()
    overrules: tuple[RuleOverlap, ...] = ()
    by_document: int = 0
    active: bool = True


@dataclass(frozen=True, slots=True)
class Proposal:
    """A rule that a person might adopt, and the `key` by which to name it.

    Of the replayed lines, it `fixes` some that were missed and `breaks` some that were right.
    """

    key: str
    rule: ExpertRule
    fixes: int
    breaks: int


@dataclass(frozen=True, slots=True)
class MissedLine:
    """A booked line for which another account, or none, was suggested first."""

    line: Line
    suggested: str


@dataclass(frozen=True, slots=True)
class WeakAccount:
    """An account with `misses` among its replayed `lines`. `missed` holds the newest of them."""

    account: Account
    lines: int
    misses: int
    missed: tuple[MissedLine, ...]
    proposals: tuple[Proposal, ...]


@dataclass(frozen=True, slots=True)
class RuleImport:
    """The result of importing a table of expert rules. A `changed` rule got another coding or note."""

    added: tuple[ExpertRule, ...]
    changed: int
    unchanged: int
    removed: int
    warnings: tuple[Problem, ...] = ()


class RuleTableFormat(StrEnum):
    """The kind of file that expert rules are exported to."""

    XLSX = "xlsx"
    CSV = "csv"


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
            raise InputError("graph.case_weight_out_of_range", maximum=MAX_CASE_WEIGHT)

    def values(self) -> tuple[float, ...]:
        """The weights in the order of the fields."""
        return self.issuer, self.description, self.area, self.issuer_topics, self.description_topics


@dataclass(frozen=True, slots=True)
class Knowledge:
    """Everything that steers suggestions besides the history. `precision` is what sure lines must reach."""

    chart: Mapping[str, Account] = field(default_factory=dict)
    topics: tuple[TopicChoice, ...] = ()
    expert_rules: tuple[ExpertRule, ...] = ()
    case_weights: CaseWeights = field(default_factory=CaseWeights)
    precision: float = 0.98
