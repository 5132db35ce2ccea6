"""Training data for the combiner: learn part of a history, then gather signals for the lines after it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kontier.domain.accounts import Account
from kontier.domain.lines import Line
from kontier.graph.codes import Array
from kontier.graph.paths import ColumnarGraph
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.history import invoice_boundary
from kontier.predict.history_index import EncodedLines, HistoryIndex
from kontier.predict.signals import CANDIDATES, Signals, gather_signals

_QUERY_LINES = 300
_HANDBOOK_WORDS = 12
_BLANKS: tuple[dict[str, Any], ...] = (
    {"area": ""},
    {"area": ""},
    {"description": ""},
    {"supplier": ""},
    {"amount": None, "date": None},
)


@dataclass(frozen=True, slots=True)
class TrainingSet:
    """Training examples for the combiner, one row per line.

    `values` holds each candidate's signals and `context` the line's. `valid` is false where a candidate is
    only padding. `answers` holds the right candidate's place, or -1 for "none of these".
    """

    values: Array
    context: Array
    valid: Array
    answers: Array

    @classmethod
    def of(cls, signals: Signals, statistics: AccountStatistics, accounts: Sequence[str]) -> "TrainingSet":
        """The training set for lines with these signals and right accounts, padded to `CANDIDATES`."""
        answers = signals.answers([statistics.label_of.get(account, -1) for account in accounts])
        missing = ((0, 0), (0, CANDIDATES - signals.valid.shape[1]))
        return cls(
            np.pad(signals.values, (*missing, (0, 0))),
            signals.context,
            np.pad(signals.valid, missing),
            answers,
        )

    def take(self, rows: Array) -> "TrainingSet":
        """The subset with these rows."""
        return TrainingSet(self.values[rows], self.context[rows], self.valid[rows], self.answers[rows])

    @classmethod
    def joined(cls, parts: Sequence["TrainingSet"]) -> "TrainingSet":
        """Several sets as one."""
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__slots__))


def training_samples(
    history: Sequence[Line], chart: Mapping[str, Account], count: int, seed: int
) -> Iterator[TrainingSet]:
    """Yield `count` training sets, each from a random split of the history into past and future.

    They simulate what users meet: short and long histories, blank fields, and changes to the chart.
    """
    random = np.random.default_rng(seed)
    for _ in range(count):
        cut = invoice_boundary(history, int(random.integers(len(history) // 5, len(history) * 49 // 50)))
        length = cut if random.random() < 0.55 else int(np.exp(random.uniform(np.log(10), np.log(5000))))
        past, future = list(history[max(cut - length, 0) : cut]), _query_lines(history[cut:], random)
        sample_chart = (
            dict(chart) if random.random() < 0.3 else {line.account: chart[line.account] for line in past}
        )
        if random.random() < 0.15:
            past, future = _simulate_renumbering(past, future, sample_chart, random)
        elif random.random() < 0.2:
            past = _simulate_handbook(past, future, sample_chart, random)
        if random.random() < 0.12:
            future = [_reworded(line, random) for line in future]
        elif random.random() < 0.28:
            blank = _BLANKS[random.integers(len(_BLANKS))]
            past, future = ([replace(line, **blank) for line in lines] for lines in (past, future))
        encoded = EncodedLines(ColumnarGraph(past))
        index = HistoryIndex.empty_for([encoded]).plus(encoded, sample_chart)
        statistics = AccountStatistics(index, sample_chart)
        yield TrainingSet.of(
            gather_signals(index, statistics, EncodedLines(ColumnarGraph(future))),
            statistics,
            [line.account for line in future],
        )


def _query_lines(future: Sequence[Line], random: np.random.Generator) -> list[Line]:
    """Whole invoices, drawn from the next few hundred or few thousand lines."""
    invoices: dict[int, list[Line]] = {}
    for row, line in enumerate(future[: int(random.integers(_QUERY_LINES, 2500))]):
        invoices.setdefault(line.invoice_id or -row, []).append(line)
    groups = list(invoices.values())
    return [line for place in random.permutation(len(groups)) for line in groups[place][:20]][:_QUERY_LINES]


def _reworded(line: Line, random: np.random.Generator) -> Line:
    """The line as a new supplier might write it. The training books have few typos and no compounds."""
    words = [word for word in line.description.split() if word.isalpha() and len(word) > 4][:4]
    if not words or random.random() < 0.3:
        return line
    text = "".join(words) if random.random() < 0.5 else " ".join(word[:-2] + word[-1] for word in words)
    return replace(line, supplier=f"new{line.id}", description=text)


def _simulate_renumbering(
    past: list[Line], future: list[Line], chart: dict[str, Account], random: np.random.Generator
) -> tuple[list[Line], list[Line]]:
    """Simulate a renumbering of some or all accounts late in the past lines, with no successors declared."""
    share, named = random.choice([0.3, 1.0]), random.random() < 0.6
    numbers = {number: f"{number}/new" for number in chart if random.random() < share}
    since = max(len(past) - int(np.exp(random.uniform(np.log(20), np.log(800)))), len(past) // 2)
    for old in dict.fromkeys(line.account for line in past[since:] if line.account in numbers):
        chart[numbers[old]] = Account(numbers[old], (chart[old].name or old) if named else "-")

    def moved(lines: list[Line]) -> list[Line]:
        return [replace(line, account=numbers.get(line.account, line.account)) for line in lines]

    return past[:since] + moved(past[since:]), moved(future)


def _simulate_handbook(
    past: list[Line], future: list[Line], chart: dict[str, Account], random: np.random.Generator
) -> list[Line]:
    """Give the accounts a synthetic handbook, drawn from their lines' words, and make some of them brand-new.

    The training books have no handbook. As real charts list much that a firm never uses, some accounts also
    get an unused twin with the same entry. Changes `chart`, and returns the past lines without those on the
    brand-new accounts.
    """
    words: dict[str, list[str]] = defaultdict(list)
    for line in past:
        words[line.account] += filter(str.isalpha, line.description.split()[:_HANDBOOK_WORDS])
    future_accounts = {line.account for line in future}
    new = {number for number in words if number in future_accounts and random.random() < 0.15}
    for number, account_words in words.items():
        drawn = dict.fromkeys(
            account_words[place] for place in random.permutation(len(account_words))[:_HANDBOOK_WORDS]
        )
        chart[number] = replace(chart[number], description=" ".join(drawn))
        if number not in new and random.random() < 0.2:
            chart[f"{number}/twin"] = replace(chart[number], number=f"{number}/twin")
    return [line for line in past if line.account not in new]
