"""Ranked accounts and the evidence behind them. Words are made from these in `kontier.wording`."""

import datetime
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from typing import Literal

from kontier.domain.coding import Coding
from kontier.domain.lines import Line
from kontier.domain.periods import ServicePeriod


class Method(StrEnum):
    """How accounts are ranked."""

    COMBINED = "combined"
    RULES = "rules"
    CASES = "cases"


class Enrichment(StrEnum):
    """Which topics the graph is enriched with."""

    NONE = "none"
    ISSUER = "issuer"
    DESCRIPTION = "description"
    FULL = "full"


class Path(StrEnum):
    """A path that leads from a line to one of its values in the graph."""

    SUPPLIER = "supplier"
    AREA = "area"
    TEXT = "text"
    PATTERN = "pattern"
    TOPIC = "topic"
    ISSUER_TOPIC = "issuer_topic"
    AREA_TOPIC = "area_topic"
    AMOUNT = "amount"
    BAND = "band"
    VAT_RATE = "vat_rate"
    ARTICLE = "article"
    QUANTITY = "quantity"
    PAYMENT_METHOD = "payment_method"
    ACCOUNT_HINT = "account_hint"


@dataclass(frozen=True, slots=True)
class Condition:
    """A line has this value at the end of this path."""

    path: Path
    value: str


@dataclass(frozen=True, slots=True)
class RuleEvidence:
    """Of the `predicted` booked lines that meet all conditions, `correct` went to `account`.

    With `newest`, more lines meet them, and only the newest `predicted` were counted. The last `streak`
    of them all went to the account.
    Without conditions, this is the account's share of all lines.
    """

    conditions: tuple[Condition, ...]
    account: str
    correct: int
    predicted: int
    confidence: float
    newest: bool = False
    streak: int = 0
    kind: Literal["rule"] = "rule"


@dataclass(frozen=True, slots=True)
class CyclicEvidence:
    """A booked line that shares `condition` went to the account.

    Across the history, following that path gave `predicted` guesses, of which `correct` were right.
    """

    condition: Condition
    correct: int
    predicted: int
    confidence: float
    kind: Literal["cyclic"] = "cyclic"


@dataclass(frozen=True, slots=True)
class Similarities:
    """How alike two lines are in each attribute, from 0 to 1."""

    issuer: float
    description: float
    area: float
    issuer_topics: float
    description_topics: float


@dataclass(frozen=True, slots=True)
class CaseEvidence:
    """A similar booked line on the account. The `cases` method also gives `attributes`."""

    line_id: int
    similarity: float
    attributes: Similarities | None = None
    kind: Literal["case"] = "case"


@dataclass(frozen=True, slots=True)
class HandbookEvidence:
    """The line's text resembles the account's name or handbook text."""

    similarity: float
    kind: Literal["handbook"] = "handbook"


@dataclass(frozen=True, slots=True)
class ExpertEvidence:
    """A person's rule fired. `overrules` is the account that would have come first without it."""

    rule_id: int
    note: str
    overrules: str = ""
    kind: Literal["expert"] = "expert"


@dataclass(frozen=True, slots=True)
class DecisionEvidence:
    """A person last booked a line with this supplier, area and text to the account."""

    line_id: int
    kind: Literal["decision"] = "decision"


@dataclass(frozen=True, slots=True)
class SuccessorEvidence:
    """The counts include the postings of these closed accounts."""

    closed: tuple[str, ...]
    kind: Literal["successor"] = "successor"


@dataclass(frozen=True, slots=True)
class Influence:
    """How far each kind of evidence moved the first account ahead of `runner_up`, in log-odds.

    A negative share spoke for the runner-up. The shares add up to the log of the ratio of the two accounts'
    probabilities, before expert rules and decisions.
    """

    runner_up: str
    supplier: float
    text: float
    area: float
    amount: float
    cases: float
    profile: float
    handbook: float
    usage: float
    kind: Literal["influence"] = "influence"


@dataclass(frozen=True, slots=True)
class Unfamiliar:
    """Nothing in the history resembles the line, so the account is a guess."""

    kind: Literal["unfamiliar"] = "unfamiliar"


class SplitBasis(StrEnum):
    """Whose purchases a split was learned from: the last like line's, the supplier's or the account's."""

    DECISION = "decision"
    SUPPLIER = "supplier"
    ACCOUNT = "account"


@dataclass(frozen=True, slots=True)
class SplitEvidence:
    """Of the latest `purchases` on the account, `matching` were split as the suggestion is."""

    basis: SplitBasis
    matching: int
    purchases: int
    kind: Literal["split"] = "split"


@dataclass(frozen=True, slots=True)
class OriginalEvidence:
    """The document credits or corrects the invoice with this number, which is coded so."""

    number: str
    kind: Literal["original"] = "original"


@dataclass(frozen=True, slots=True)
class DepositEvidence:
    """The document is a deposit invoice, and the client books advance payments on the account."""

    kind: Literal["deposit"] = "deposit"


@dataclass(frozen=True, slots=True)
class CustomsEvidence:
    """The line bears no VAT and names import VAT, or else customs duty, and the account is meant for that."""

    is_import_vat: bool
    kind: Literal["customs"] = "customs"


@dataclass(frozen=True, slots=True)
class AssetLimitEvidence:
    """One piece costs `price` in the ledger's currency, where low-value assets may cost up to `limit`."""

    price: Decimal
    limit: Decimal
    kind: Literal["asset_limit"] = "asset_limit"


@dataclass(frozen=True, slots=True)
class AccrualEvidence:
    """The printed period reaches into a later fiscal year, by an amount that matters."""

    period: ServicePeriod
    kind: Literal["accrual"] = "accrual"


@dataclass(frozen=True, slots=True)
class UnusualAmount:
    """The line is not sure, since it is many times the `largest` of the supplier's earlier `lines`."""

    largest: Decimal
    lines: int
    kind: Literal["unusual_amount"] = "unusual_amount"


@dataclass(frozen=True, slots=True)
class FlaggedDocument:
    """The line is not sure, since its document would have flags with these codes, or else is excluded."""

    codes: tuple[str, ...]
    kind: Literal["flagged"] = "flagged"


@dataclass(frozen=True, slots=True)
class ClosedAccount:
    """The line is not sure, since its usual account is closed, or that of the expert rule with `rule_id`."""

    account: str
    rule_id: int = 0
    kind: Literal["closed_account"] = "closed_account"


Remark = (
    ClosedAccount
    | SuccessorEvidence
    | SplitEvidence
    | AssetLimitEvidence
    | AccrualEvidence
    | UnusualAmount
    | FlaggedDocument
)
"""The evidence that is told beside the strongest."""

Evidence = (
    ExpertEvidence
    | DecisionEvidence
    | Unfamiliar
    | RuleEvidence
    | CyclicEvidence
    | CaseEvidence
    | HandbookEvidence
    | Influence
    | OriginalEvidence
    | DepositEvidence
    | CustomsEvidence
    | Remark
)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An account for a line, with its tax key and cost centre. The strongest evidence comes first.

    `coding` is empty where those say it all. Otherwise its largest part is on `account`.
    """

    account: str
    name: str
    probability: float
    evidence: tuple[Evidence, ...]
    tax_key: str = ""
    cost_centre: str = ""
    coding: Coding = ()


@dataclass(frozen=True, slots=True)
class Advice:
    """The ranked accounts for one line.

    `line` is its position in the invoice, and `line_id` is 0 unless it is stored. A `sure` line can be
    accepted unseen. An `unfamiliar` one is like nothing in the history.
    """

    invoice: str
    line: int
    line_id: int
    date: datetime.date | None
    supplier: str
    area: str
    description: str
    amount: Decimal | None
    sure: bool
    unfamiliar: bool
    suggestions: tuple[Suggestion, ...]

    @property
    def is_pinned(self) -> bool:
        """Whether a person's rule or decision gives the first suggestion."""
        reasons = self.suggestions[0].evidence if self.suggestions else ()
        return any(isinstance(reason, ExpertEvidence | DecisionEvidence) for reason in reasons)

    @classmethod
    def on(
        cls,
        line: Line,
        suggestions: tuple[Suggestion, ...] = (),
        *,
        sure: bool = False,
        unfamiliar: bool = False,
    ) -> "Advice":
        """The advice for a line, with the fields that identify the line copied from it."""
        identity = line.invoice, line.position, line.id, line.date
        return cls(
            *identity, line.supplier, line.area, line.description, line.amount, sure, unfamiliar, suggestions
        )

    def doubted(self, reason: Remark) -> "Advice":
        """This advice, no longer sure for a reason that its first suggestion tells."""
        first, *others = self.suggestions
        told = replace(first, evidence=(*first.evidence, reason))
        return replace(self, sure=False, suggestions=(told, *others))


@dataclass(frozen=True, slots=True)
class TracedRule:
    """A rule with the postings that it counts: those on its account, and the others, newest first."""

    rule: RuleEvidence
    supporting: tuple[Line, ...]
    opposing: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class Explanation:
    """A line's advice with the lines behind it. `cases` holds each line that the evidence names, by id."""

    line: Line
    advice: Advice
    rules: tuple[TracedRule, ...]
    cases: dict[int, Line]
