"""Credit notes for an invoice whose cost is in part deferred to later years."""

from dataclasses import replace
from decimal import Decimal

from kontier.domain.coding import Part
from kontier.domain.documents import Document
from kontier.domain.entries import Entry
from kontier.domain.flags import CONFIRMABLE, Flag
from kontier.domain.periods import ServicePeriod
from kontier.domain.problems import Problem
from kontier.posting.incidentals import is_incidental
from kontier.posting.related import UNRELATED, Related


def with_accruals_of(original: Document, entry: Entry, note: Document) -> Related:
    """A part that cancels an accrued cost is accrued like it. One that may concern such a cost is asked."""
    day = note.invoice.date
    deferred = {release.account for release in entry.releases if day and release.date > day}
    if not deferred:
        return UNRELATED
    plain = {"", *(item.allocation.account for item in entry.items)} - deferred
    codings, doubts = [], []
    for position, (line, coding) in enumerate(zip(note.invoice.lines, note.codings, strict=True), 1):
        parts = list(coding)
        for index, part in enumerate(coding):
            if part.accrual or part.account in plain or not line.amount:
                continue
            periods = _cancelled_periods(original, note, part, line.amount)
            if len(periods) == 1:
                parts[index] = replace(part, accrual=periods.pop())
            elif line.amount < 0 or not is_incidental(line):  # a discount follows its lines
                doubts.append(_doubt(original, note, position))
        codings.append(tuple(parts))
    return Related(codings=tuple(codings), flags=tuple(doubts))


def _cancelled_periods(
    original: Document, note: Document, part: Part, amount: Decimal
) -> set[ServicePeriod | None]:
    """The accruals of the invoice's lines that a part cancels: one of its amount, or all on its account."""
    billed, credited = (_on_account(document, part.account) for document in (original, note))
    if not any(period for _, period in billed):
        return set()
    cancels_all = not sum(own for own, _ in (*billed, *credited))
    return {period for own, period in billed if own == -amount} or {
        period for own, period in billed if cancels_all and (period or own > 0)
    }


def _on_account(document: Document, account: str) -> list[tuple[Decimal, ServicePeriod | None]]:
    return [
        (line.amount or Decimal(0), part.accrual)
        for line, coding in zip(document.invoice.lines, document.codings, strict=True)
        for part in coding
        if part.account == account
    ]


def _doubt(original: Document, note: Document, position: int) -> Flag:
    problem = Problem("flag.credit_not_accrued", line=position, number=original.invoice.number)
    return Flag(problem, str(position), CONFIRMABLE, note.line_ids[position - 1], other_id=original.id)
