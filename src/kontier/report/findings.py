"""An audit's evidence as sentences."""

from collections.abc import Iterator

from kontier.domain.audit import Audit, AuditFinding
from kontier.domain.lines import Line
from kontier.domain.suggestions import Advice, CaseEvidence
from kontier.i18n.languages import Language
from kontier.report.words import Words
from kontier.wording.reasons import Wording


def reasons(
    finding: AuditFinding, audit: Audit, language: Language | str = Language.EN
) -> Iterator[tuple[str, Line | None]]:
    """Each piece of evidence as a sentence, with the similar line that it speaks of, if any."""
    line, say = finding.line, Words(language)
    wording = Wording(language, Advice.on(line))
    for each in finding.evidence:
        if isinstance(each, CaseEvidence):
            said = say("case", similarity=say.percent(each.similarity, 0), account=finding.account)
            yield said, audit.cases[each.line_id]
        elif each.conditions:
            counts = {"correct": each.correct, "predicted": each.predicted, "account": each.account}
            yield say("rule", conditions=wording.conditions(each.conditions), **counts), None
