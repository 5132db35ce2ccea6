"""Working through an audit's findings, which stay in the books until the next audit."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from kontier.books.reviewing import confirmations
from kontier.domain.audit import Audit, AuditFinding
from kontier.domain.problems import ConflictError
from kontier.domain.review import Step
from kontier.domain.suggestions import Advice, Suggestion
from kontier.store import audits
from kontier.store.database import Store

if TYPE_CHECKING:
    from kontier.books.reviewing.review import Review


class Findings:
    """The suspected misbookings of the last audit that was kept, for everyone who works on these books."""

    def __init__(self, store: Store, review: Review) -> None:
        self._store, self._review = store, review

    def keep(self, audit: Audit) -> None:
        """Keep the result of `evaluation.audit` in place of the last."""
        with self._store.writing() as connection:
            audits.put(connection, audit)

    def open(self) -> Audit | None:
        """The kept audit, without the lines that have been rebooked or confirmed since."""
        with self._store.reading() as connection:
            return _open_findings(connection)

    def rebook(self, line_id: int, account: str, *, revision: int | None = None, user: str = "") -> Step:
        """Move a line to the account that its finding names. The trail keeps that finding's evidence."""
        finding, name = _get_finding(self.open(), line_id)
        if finding.account != account:
            raise ConflictError("evaluation.finding_outdated", line=line_id)
        shown = Advice.on(finding.line, (Suggestion(account, name, finding.probability, finding.evidence),))
        return self._review.decide(line_id, account, revision=revision, advice=shown, user=user)

    def confirm(self, line_id: int, *, user: str = "") -> None:
        """Say that a finding's line is right as it is booked. This is a step on the trail."""
        with self._store.writing() as connection:
            _get_finding(_open_findings(connection), line_id)
            confirmations.confirm(connection, [line_id], user)


def _open_findings(connection: Connection) -> Audit | None:
    if not (audit := audits.last(connection)):
        return None
    confirmed = confirmations.confirmed_accounts(connection)
    unsettled = (found for found in audit.findings if confirmed.get(found.line.id) != found.line.account)
    return replace(audit, findings=tuple(unsettled))


def _get_finding(audit: Audit | None, line_id: int) -> tuple[AuditFinding, str]:
    """A line's open finding, and the name of the account that it speaks for."""
    if audit:
        for finding in audit.findings:
            if finding.line.id == line_id:
                return finding, audit.names.get(finding.account, "")
    raise ConflictError("evaluation.finding_outdated", line=line_id)
