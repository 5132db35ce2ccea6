"""The results of an evaluation. Shares lie from 0 to 1, and are None where no line counts."""

import datetime
from dataclasses import dataclass
from enum import StrEnum

from kontier.domain.knowledge import CaseWeights
from kontier.domain.suggestions import Enrichment

RANKS = (1, 2, 3, 4, 5, 10)
FULL_LINES = 25_000
"""Unless told otherwise, an evaluation takes only this many of the newest booked lines."""
ABLATION_LINES = 3_000
"""The default size of an ablation: as many lines as Panichi and Lazzeri had."""


class Approach(StrEnum):
    """What is scored: a method, perhaps with expert knowledge or counted in another way."""

    COMBINED = "combined"
    RULES = "rules"
    RULES_SIMULATED = "rules-simulated-expert"
    RULES_OWN = "rules-own-expert"
    CASES = "cases"
    TOP_CASES = "cases-top-k"
    LAST_ACCOUNT = "last-account"


@dataclass(frozen=True, slots=True)
class Figures:
    """The accuracy on some replayed lines. `last_account` is the hits@1 of the supplier's last account."""

    lines: int
    hits_at_1: float | None
    hits_at_3: float | None
    sure: float | None
    sure_right: float | None
    last_account: float | None


@dataclass(frozen=True, slots=True)
class PeriodFigures:
    """The figures of the lines replayed from the `first` to the `last` date."""

    first: datetime.date | None
    last: datetime.date | None
    figures: Figures


@dataclass(frozen=True, slots=True)
class Threshold:
    """A point of the coverage curve: accepting from `probability` up automates `share` with `precision`."""

    probability: float
    share: float
    precision: float


@dataclass(frozen=True, slots=True)
class CalibrationBin:
    """A calibration bin: lines of similar probability, with its mean and the share that was right."""

    lines: int
    probability: float
    right: float


@dataclass(frozen=True, slots=True)
class Confusion:
    """The number of lines that were booked to one account when another was suggested first."""

    booked: str
    suggested: str
    lines: int


@dataclass(frozen=True, slots=True)
class AccountResult:
    """The lines booked to an account. `precision` is how often it was right where it was suggested first."""

    account: str
    figures: Figures
    precision: float | None
    mistaken_for: str


@dataclass(frozen=True, slots=True)
class Replay:
    """The default method's results on the newest lines, each of the `steps` knowing only earlier days.

    `coverage` is the most that one threshold, chosen with hindsight, automates at the wanted precision.
    `accounts` come with the most missed lines first, and `names` holds the name of every account mentioned.
    """

    first: datetime.date | None
    last: datetime.date | None
    steps: int
    overall: Figures
    known_suppliers: Figures
    new_suppliers: Figures
    coverage: float
    calibration_error: float
    thresholds: tuple[Threshold, ...]
    bands: tuple[CalibrationBin, ...]
    periods: tuple[PeriodFigures, ...]
    confusions: tuple[Confusion, ...]
    accounts: tuple[AccountResult, ...]
    names: dict[str, str]


@dataclass(frozen=True, slots=True)
class Score:
    """Hits at each of the `RANKS` as the mean over the runs, and their sample standard deviations."""

    approach: Approach
    enrichment: Enrichment
    hits: dict[int, float]
    deviations: dict[int, float]
    new_suppliers: float | None


@dataclass(frozen=True, slots=True)
class Run:
    """One run's numbers of lines and test dates, and what its validation fold gave under full enrichment."""

    test_fold: int
    training: int
    validation: int
    test: int
    first: datetime.date | None
    last: datetime.date | None
    case_weights: CaseWeights
    simulated_rules: int


@dataclass(frozen=True, slots=True)
class Comparison:
    """Table 2 of Schulze and Dengel, and the same on shuffled invoices, which leak the future."""

    runs: tuple[Run, ...]
    scores: tuple[Score, ...]
    shuffled_optimistic: tuple[Score, ...]

    @property
    def case_weights(self) -> CaseWeights:
        """The weights that the newest validation fold chose."""
        return self.runs[-1].case_weights


class Classifier(StrEnum):
    """The five classifiers of Panichi and Lazzeri, and Kontier's own."""

    SVM = "svm"
    NAIVE_BAYES = "naive-bayes"
    DECISION_TREE = "decision-tree"
    RANDOM_FOREST = "random-forest"
    ADABOOST = "adaboost"
    KONTIER = "kontier"


class Framework(StrEnum):
    """How the ablation labels the invoices that amounts alone cannot.

    `supervised` leaves them out, `pseudo-labels` takes the classifier's guesses, `validated` corrects the
    guesses with A*, and `solved` corrects them with Kontier's solver.
    """

    SUPERVISED = "supervised"
    PSEUDO_LABELS = "pseudo-labels"
    VALIDATED = "validated"
    SOLVED = "solved"


class AblationSplit(StrEnum):
    """How the ablation divides the invoices."""

    GROUPED = "grouped"
    TIME = "time"


@dataclass(frozen=True, slots=True)
class AblationScore:
    """One setup's mean scores over the folds. `discarded` is the share of training lines left unlabelled.

    `labels_right` is how many of the labels learned from were right, among those that can be checked.
    """

    split: AblationSplit
    classifier: Classifier
    framework: Framework
    accuracy: float
    weighted_f1: float
    macro_f1: float
    discarded: float
    labels_right: float | None


@dataclass(frozen=True, slots=True)
class Ablation:
    """Tables 2 to 4 of Panichi and Lazzeri, on the newest `lines` of the `available` ones.

    Amounts alone label the `matched` lines. The account of the `checkable` lines is known, and only they are
    tested.
    """

    lines: int
    available: int
    invoices: int
    matched: int
    checkable: int
    scores: tuple[AblationScore, ...]


@dataclass(frozen=True, slots=True)
class EvaluationReport:
    """An evaluation of the newest `lines` of the `available` ones. Sure lines should reach `precision`."""

    lines: int
    available: int
    first: datetime.date | None
    last: datetime.date | None
    precision: float
    replay: Replay
    comparison: Comparison | None = None
    ablation: Ablation | None = None
