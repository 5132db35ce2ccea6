"""Point-in-time knowledge: removing what was not yet known, so that the future cannot leak into a test."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kontier.domain.accounts import Account, current_account
from kontier.domain.knowledge import CaseWeights, ExpertRule, Knowledge
from kontier.domain.lines import Line, Origin
from kontier.predict.combined import CombinedRanker
from kontier.predict.predictor import Predictor
from kontier.predict.ranking import RankedAccounts, Ranker


def with_successor_accounts(lines: Sequence[Line], knowledge: Knowledge) -> list[Line]:
    """The lines with each closed account replaced by its successor, so that the two count as one."""
    successors = {
        number: current_account(number, knowledge.chart) or number
        for number in {line.account for line in lines}
    }
    return [
        line if successors[line.account] == line.account else replace(line, account=successors[line.account])
        for line in lines
    ]


def knowledge_as_of(past: Sequence[Line], today: Knowledge) -> Knowledge:
    """The knowledge that these past lines imply: their accounts, all open, and no rules or weights.

    The chart grows with the imports, so its other accounts would give away what is booked later.
    """
    numbers = dict.fromkeys(line.account for line in past)
    chart = {
        number: replace(today.chart.get(number, Account(number)), closed=False, successor="")
        for number in numbers
    }
    return replace(today, chart=chart, expert_rules=(), case_weights=CaseWeights())


def update_ranker(ranker: CombinedRanker, lines: Sequence[Line], today: Knowledge) -> CombinedRanker:
    """The ranker after taking in more booked lines, and the accounts that come with them."""
    chart = {**ranker.knowledge.chart, **knowledge_as_of(lines, today).chart}
    return replace(ranker, knowledge=replace(ranker.knowledge, chart=chart)).with_lines(lines)


def rank_with_rules(
    ranker: Ranker, rules: Sequence[ExpertRule], lines: Sequence[Line]
) -> list[RankedAccounts]:
    """Rank each line under those of the user's rules that were written before its date."""
    days = sorted({rule.created for rule in rules if rule.created})
    rows_by_period = defaultdict(list)
    for row, line in enumerate(lines):
        rows_by_period[bisect_left(days, line.date) if line.date else 0].append(row)
    ranked_by_row: dict[int, RankedAccounts] = {}
    for period, rows in rows_by_period.items():
        written = Knowledge(expert_rules=tuple(rule for rule in rules if rule.created in days[:period]))
        ranked_by_row.update(
            zip(rows, Predictor(ranker, written).rank([lines[row] for row in rows]), strict=True)
        )
    return [ranked_by_row[row] for row in range(len(lines))]


def has_ground_truth(line: Line) -> bool:
    """Whether a line's account counts as true. A merely likely one came from Kontier's own suggestions."""
    return bool(line.account) and line.origin is not Origin.LIKELY
