"""Words the evidence of an audit's findings as sentences."""

from collections.abc import Iterator

from kontier.domain.audit import Audit, AuditFinding
from kontier.domain.lines import Line
from kontier.domain.suggestions import Advice, CaseEvidence
from kontier.i18n.languages import Language
from kontier.wording.reasons import Wording, localizer_for


def reasons(
    finding: AuditFinding, audit: Audit, language: Language | str = Language.EN
) -> Iterator[tuple[str, Line | None]]:
    """Each piece of evidence as a sentence, with the similar line that it cites, if any."""
    localizer, wording = localizer_for(language), Wording(language, Advice.on(finding.line))
    for evidence in finding.evidence:
        if isinstance(evidence, CaseEvidence):
            sentence = localizer.gettext(
                "A line that is {similarity:percent} alike went to {account}",
                similarity=evidence.similarity,
                account=finding.account,
            )
            yield sentence, audit.cases[evidence.line_id]
        elif evidence.conditions:
            sentence = localizer.ngettext(
                "{conditions}: {correct} of {count} line of other invoices went to {account}",
                "{conditions}: {correct} of {count} lines of other invoices went to {account}",
                evidence.predicted,
                conditions=wording.conditions(evidence.conditions),
                correct=evidence.correct,
                account=evidence.account,
            )
            yield sentence, None
