"""Taking out of today's knowledge whatever was not known at the time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kontier.domain.accounts import Account, current_account
from kontier.domain.knowledge import CaseWeights, ExpertRule, Knowledge
from kontier.domain.lines import Line, Origin
from kontier.predict.combined import CombinedRanker
from kontier.predict.predictor import Predictor
from kontier.predict.ranking import Ranked, Ranker


def on_heirs(lines: Sequence[Line], knowledge: Knowledge) -> list[Line]:
    """The lines with each closed account replaced by its successor, so that the two count as one."""
    heirs = {
        number: current_account(number, knowledge.chart) or number
        for number in {line.account for line in lines}
    }
    return [
        line if heirs[line.account] == line.account else replace(line, account=heirs[line.account])
        for line in lines
    ]


def known_after(past: Sequence[Line], today: Knowledge) -> Knowledge:
    """What may accompany these lines: the accounts that they use, all open, and no rules or weights.

    The chart grows with the imports, so its other accounts would give away what is booked later.
    """
    numbers = dict.fromkeys(line.account for line in past)
    chart = {
        number: replace(today.chart.get(number, Account(number)), closed=False, successor="")
        for number in numbers
    }
    return replace(today, chart=chart, expert_rules=(), case_weights=CaseWeights())


def caught_up(ranker: CombinedRanker, lines: Sequence[Line], today: Knowledge) -> CombinedRanker:
    """The ranker after taking in more booked lines, and the accounts that come with them."""
    chart = {**ranker.knowledge.chart, **known_after(lines, today).chart}
    return replace(ranker, knowledge=replace(ranker.knowledge, chart=chart)).with_lines(lines)


def rank_with_rules(ranker: Ranker, rules: Sequence[ExpertRule], lines: Sequence[Line]) -> list[Ranked]:
    """Rank each line under those of the user's rules that were written before its date."""
    days = sorted({rule.created for rule in rules if rule.created})
    eras = defaultdict(list)
    for row, line in enumerate(lines):
        eras[bisect_left(days, line.date) if line.date else 0].append(row)
    found: dict[int, Ranked] = {}
    for era, rows in eras.items():
        written = Knowledge(expert_rules=tuple(rule for rule in rules if rule.created in days[:era]))
        found.update(zip(rows, Predictor(ranker, written).rank([lines[row] for row in rows]), strict=True))
    return [found[row] for row in range(len(lines))]


def can_judge(line: Line) -> bool:
    """Whether a line's account counts as true. One that is only likely came from these very suggestions."""
    return bool(line.account) and line.origin is not Origin.LIKELY
