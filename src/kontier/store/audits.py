"""The last audit's findings, which are kept by their lines' ids."""

import datetime
from collections.abc import Container
from dataclasses import dataclass

from sqlalchemy import Connection

from kontier.domain.audit import Audit, AuditFinding
from kontier.domain.suggestions import CaseEvidence, RuleEvidence
from kontier.store import accounts, lines
from kontier.store.state import get_setting, put_setting
from kontier.store.tables.schema import now

_SETTING = "last audit"


@dataclass(frozen=True, slots=True)
class _Finding:
    """A finding on a line that was `booked` on this account. Each piece of evidence fills one of its pair."""

    line_id: int
    booked: str
    account: str
    probability: float
    suspicion: float
    evidence: tuple[tuple[RuleEvidence | None, CaseEvidence | None], ...]


@dataclass(frozen=True, slots=True)
class _Audit:
    at: datetime.datetime
    checked: int
    available: int
    findings: tuple[_Finding, ...]


def put(connection: Connection, audit: Audit) -> None:
    """Keep an audit in place of the last."""
    findings = tuple(
        _Finding(
            finding.line.id,
            finding.line.account,
            finding.account,
            float(finding.probability),
            float(finding.suspicion),
            tuple(
                (item, None) if isinstance(item, RuleEvidence) else (None, item) for item in finding.evidence
            ),
        )
        for finding in audit.findings
    )
    put_setting(connection, _SETTING, _Audit(now(), audit.checked, audit.available, findings))


def last(connection: Connection) -> Audit | None:
    """The last audit with today's lines, less those that are gone or on another account."""
    kept: _Audit | None = get_setting(connection, _SETTING, _Audit)
    if not kept:
        return None
    cited = {case.line_id for finding in kept.findings for _, case in finding.evidence if case}
    cases = {line.id: line for line in lines.by_ids(connection, cited)}
    current = {line.id: line for line in lines.by_ids(connection, [found.line_id for found in kept.findings])}
    findings = tuple(
        AuditFinding(line, found.account, found.probability, found.suspicion, _evidence(found, cases))
        for found in kept.findings
        if (line := current.get(found.line_id)) and line.account == found.booked
    )
    mentioned = {number for finding in findings for number in (finding.account, finding.line.account)}
    names = {
        number: account.name for number, account in accounts.chart(connection).items() if number in mentioned
    }
    return Audit(kept.checked, kept.available, findings, cases, names, kept.at)


def _evidence(finding: _Finding, case_ids: Container[int]) -> tuple[RuleEvidence | CaseEvidence, ...]:
    items = (rule or case for rule, case in finding.evidence if not case or case.line_id in case_ids)
    return tuple(filter(None, items))
