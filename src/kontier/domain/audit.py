"""Booked lines that disagree with the rest of the history."""

import datetime
from dataclasses import dataclass

from kontier.domain.lines import Line
from kontier.domain.suggestions import CaseEvidence, RuleEvidence

AUDITED_LINES = 20_000
"""Unless told otherwise, an audit checks only this many of the newest booked lines."""
SUSPICION = 0.5
"""The suspicion from which an audit lists a line, unless told otherwise."""


@dataclass(frozen=True, slots=True)
class AuditFinding:
    """A line that the other invoices would have put on `account`, with this probability and evidence.

    `suspicion` runs from 0 to 1 and orders the findings. The evidence counts earlier and later lines.
    """

    line: Line
    account: str
    probability: float
    suspicion: float
    evidence: tuple[RuleEvidence | CaseEvidence, ...]


@dataclass(frozen=True, slots=True)
class Audit:
    """The findings among the newest `checked` of the `available` booked lines, the strongest first.

    `cases` holds each line that the evidence names, by id, and `names` the name of each account mentioned.
    An audit that the books have kept says when it was made, in `at`.
    """

    checked: int
    available: int
    findings: tuple[AuditFinding, ...]
    cases: dict[int, Line]
    names: dict[str, str]
    at: datetime.datetime | None = None
