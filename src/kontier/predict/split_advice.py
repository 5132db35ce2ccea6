"""Suggesting a split whole: under its largest account, with the probability of all its accounts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.coding import Coding, part_amounts
from kontier.domain.lines import Line
from kontier.domain.suggestions import Advice, SplitBasis, Suggestion
from kontier.graph.topics import normalise
from kontier.predict.purchases import MAX_ROWS, has_ratio
from kontier.predict.recurring_splits import LearnedSplit

SPARE_ACCOUNTS = 10
"""How many more accounts are ranked for a line from whose suggestions some will be dropped."""
_MIN_REPEATS_FOR_SURE = 3


def with_spare_accounts(
    lines: Sequence[Line],
    top: int,
    advise: Callable[[Sequence[Line], int], list[Advice]],
    needs_spares: Callable[[Line, Advice], bool],
) -> list[Advice]:
    """Advice for the lines, with more than `top` accounts on the invoices of those that need them."""
    advice = advise(lines, top)
    invoices = {
        line.invoice_id for line, given in zip(lines, advice, strict=True) if needs_spares(line, given)
    }
    rows = [row for row, line in enumerate(lines) if line.invoice_id in invoices]
    if rows:
        for row, longer in zip(rows, advise([lines[row] for row in rows], top + SPARE_ACCOUNTS), strict=True):
            advice[row] = longer
    return advice


def fits(coding: Coding, line: Line) -> bool:
    """Whether each part gets at least a cent of the line."""
    return line.amount is None or all(net * line.amount > 0 for net in part_amounts(line.amount, coding))


def at_rate_of(split: LearnedSplit, line: Line) -> LearnedSplit:
    """The split with its parts' treatments at the line's VAT rate. Without VAT there is none to forgo."""
    if (rate := line.vat_rate) is None or not any(part.treatment for part in split.coding):
        return split
    coding = tuple(
        replace(part, treatment=replace(part.treatment, rate=rate) if part.treatment and rate else None)
        for part in split.coding
    )
    return replace(split, coding=coding)


def is_already_divided(line: Line, siblings: Sequence[Line], split: LearnedSplit) -> bool:
    """Whether an invoice's own lines are the parts of the split, as in a table taken from a ledger.

    Odd shares of several accounts come from prices, which an invoice with several lines states itself.
    """
    coding = split.coding
    if len(siblings) < 2:
        return False
    is_odd = len({part.account for part in coding}) > 1 and any((part.percent or 0) % 1 for part in coding)
    if is_odd and split.evidence.basis is not SplitBasis.DECISION:
        return True
    if len(siblings) > MAX_ROWS:
        return False
    same_text = [other for other in siblings if normalise(other.description) == normalise(line.description)]
    percents = [part.percent or Decimal(0) for part in coding]
    return any(
        has_ratio(sorted((abs(other.amount or Decimal(0)) for other in group), reverse=True), percents)
        for group in (same_text, siblings)
    )


def with_splits(
    advice: Advice,
    splits: Sequence[LearnedSplit | None],
    name_of: Callable[[str], str],
    threshold: float,
) -> Advice:
    """The advice with each suggestion's split in place of the separate suggestions for its accounts."""
    first = advice.suggestions[0]
    is_pinned = advice.is_pinned
    remaining = {suggestion.account: suggestion for suggestion in advice.suggestions}
    merged: list[Suggestion] = []
    sure = advice.sure
    for suggestion, split in zip(advice.suggestions, splits, strict=True):
        if suggestion.account not in remaining:
            continue
        taken = {earlier.account for earlier in merged}
        if split and _may_stand_for(split, suggestion, taken, is_pinned and suggestion is first):
            accounts = dict.fromkeys(part.account for part in split.coding)
            members = [remaining.pop(account) for account in accounts if account in remaining]
            merged.append(_as_one(members, split, name_of))
            if suggestion is first:
                is_likely = not (is_pinned or advice.unfamiliar) and merged[0].probability >= threshold
                repeats = split.evidence.matching
                sure = (sure or is_likely) and repeats == split.evidence.purchases >= _MIN_REPEATS_FOR_SURE
        else:
            merged.append(remaining.pop(suggestion.account))
    kept = int(is_pinned)
    ordered = merged[:kept] + sorted(merged[kept:], key=lambda suggestion: -suggestion.probability)
    return replace(advice, suggestions=tuple(ordered), sure=sure and ordered[0] is merged[0])


def _may_stand_for(
    split: LearnedSplit, suggestion: Suggestion, taken: Collection[str], is_pinned: bool
) -> bool:
    """An account that a person named is not turned into the smaller part of another."""
    main = split.coding[0].account
    return not suggestion.coding and (main == suggestion.account or not (is_pinned or main in taken))


def _as_one(members: Sequence[Suggestion], split: LearnedSplit, name_of: Callable[[str], str]) -> Suggestion:
    main, lead = split.coding[0], members[0]
    reasons = lead.evidence if lead.account == main.account else ()
    return replace(
        lead,
        account=main.account,
        name=name_of(main.account),
        probability=round(min(sum(member.probability for member in members), 1.0), 6),
        evidence=(*reasons, split.evidence),
        cost_centre=lead.cost_centre if main.cost_centre is None else main.cost_centre,
        coding=split.coding,
    )
