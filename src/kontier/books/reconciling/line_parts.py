"""Lines with several parts: each part is matched as a line of its own, and the results are joined again."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.coding import Coding, is_complete, main_part, part_amounts
from kontier.domain.lines import Booking, Line, Origin
from kontier.domain.reconciliation import InvoiceResult, LineResult, Status
from kontier.domain.stored import StoredLine


def part_lines(stored: StoredLine) -> list[Line]:
    """One line for each part, with the part's amount, account and cost centre."""
    line, parts = stored.line, stored.parts
    if len(parts) < 2:
        return [line]
    return [
        replace(line, amount=amount, account=part.account, cost_centre=part.cost_centre or "")
        for part, amount in zip(parts, part_amounts(line.amount or Decimal(0), parts), strict=True)
    ]


def by_line(outcome: InvoiceResult, lines: Sequence[Line], spans: Sequence[range]) -> InvoiceResult:
    """An outcome for `lines` as one for the stored lines, whose parts lie at `spans` in them."""
    if len(spans) == len(lines):
        return outcome
    shown = [max(span, key=lambda index: _importance(lines[index])) for span in spans]
    findings = tuple(
        _as_question(outcome.findings[index]) if len(span) > 1 else outcome.findings[index]
        for index, span in zip(shown, spans, strict=True)
    )
    proposal = tuple(outcome.proposal[index] for index in shown) if outcome.proposal else ()
    return replace(outcome, findings=findings, proposal=proposal)


def coded_booking(line: Line, coding: Coding, origin: Origin | None, *, once: bool = False) -> Booking:
    """The booking that gives a line these parts. It stays open if one of them is."""
    main = main_part(line.amount, coding)
    account = main.account if is_complete(coding) else ""
    return Booking(line.id, account, origin, main.tax_key, main.cost_centre, once, coding)


def _importance(part: Line) -> Decimal:
    """The first open part stands for its line, or else the largest."""
    return abs(part.amount or Decimal(0)) if part.account else Decimal("Infinity")


def _as_question(finding: LineResult) -> LineResult:
    """A part that a person left open is theirs to fill in, however clear its account is."""
    if finding.pinned or not finding.account:
        return finding
    chances = finding.chances or {finding.account: finding.probability}
    return replace(finding, status=Status.AMBIGUOUS, chances=chances, settles=max(finding.settles, 1.0))
