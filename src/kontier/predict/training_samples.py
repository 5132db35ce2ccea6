"""Exercises for the combiner: learn a stretch of some books, then face the lines that came after it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kontier.domain.accounts import Account
from kontier.domain.lines import Line
from kontier.graph.codes import Array
from kontier.graph.paths import PathGraph
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.history import invoice_boundary
from kontier.predict.history_index import EncodedLines, HistoryIndex
from kontier.predict.signals import CANDIDATES, Signals, gather

_QUESTIONS = 300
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
    """Signals with the right answers: a candidate's place, or -1 for "none of these"."""

    values: Array
    context: Array
    valid: Array
    answers: Array

    @classmethod
    def of(cls, signals: Signals, ledger: AccountStatistics, accounts: Sequence[str]) -> "TrainingSet":
        answers = signals.answers([ledger.places.get(account, -1) for account in accounts])
        missing = ((0, 0), (0, CANDIDATES - signals.valid.shape[1]))
        return cls(
            np.pad(signals.values, (*missing, (0, 0))),
            signals.context,
            np.pad(signals.valid, missing),
            answers,
        )

    def take(self, rows: Array) -> "TrainingSet":
        return TrainingSet(self.values[rows], self.context[rows], self.valid[rows], self.answers[rows])

    @classmethod
    def joined(cls, parts: Sequence["TrainingSet"]) -> "TrainingSet":
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__slots__))


def training_samples(
    history: Sequence[Line], chart: Mapping[str, Account], count: int, seed: int
) -> Iterator[TrainingSet]:
    """Draw situations that users are in: short and long histories, blank fields, and changes to the chart."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        cut = invoice_boundary(history, int(random.integers(len(history) // 5, len(history) * 49 // 50)))
        length = cut if random.random() < 0.55 else int(np.exp(random.uniform(np.log(10), np.log(5000))))
        past, future = list(history[max(cut - length, 0) : cut]), _questions(history[cut:], random)
        known = dict(chart) if random.random() < 0.3 else {line.account: chart[line.account] for line in past}
        if random.random() < 0.15:
            past, future = _renumbered(past, future, known, random)
        elif random.random() < 0.2:
            past = _opened_with_handbook(past, future, known, random)
        if random.random() < 0.12:
            future = [_reworded(line, random) for line in future]
        elif random.random() < 0.28:
            blank = _BLANKS[random.integers(len(_BLANKS))]
            past, future = ([replace(line, **blank) for line in lines] for lines in (past, future))
        batch = EncodedLines(PathGraph(past))
        memory = HistoryIndex.before([batch]).plus(batch, known)
        ledger = AccountStatistics(memory, known)
        yield TrainingSet.of(
            gather(memory, ledger, EncodedLines(PathGraph(future))), ledger, [line.account for line in future]
        )


def _questions(future: Sequence[Line], random: np.random.Generator) -> list[Line]:
    """Whole invoices, drawn from the next few hundred or few thousand lines."""
    invoices: dict[int, list[Line]] = {}
    for row, line in enumerate(future[: int(random.integers(_QUESTIONS, 2500))]):
        invoices.setdefault(line.invoice_id or -row, []).append(line)
    groups = list(invoices.values())
    return [line for place in random.permutation(len(groups)) for line in groups[place][:20]][:_QUESTIONS]


def _reworded(line: Line, random: np.random.Generator) -> Line:
    """The line as a new supplier might write it. The training books have few typos and no compounds."""
    words = [word for word in line.description.split() if word.isalpha() and len(word) > 4][:4]
    if not words or random.random() < 0.3:
        return line
    text = "".join(words) if random.random() < 0.5 else " ".join(word[:-2] + word[-1] for word in words)
    return replace(line, supplier=f"new{line.id}", description=text)


def _renumbered(
    past: list[Line], future: list[Line], chart: dict[str, Account], random: np.random.Generator
) -> tuple[list[Line], list[Line]]:
    """Shortly before the cut, some or all accounts get new numbers, and nobody says so."""
    share, named = random.choice([0.3, 1.0]), random.random() < 0.6
    numbers = {number: f"{number}/new" for number in chart if random.random() < share}
    since = max(len(past) - int(np.exp(random.uniform(np.log(20), np.log(800)))), len(past) // 2)
    for old in dict.fromkeys(line.account for line in past[since:] if line.account in numbers):
        chart[numbers[old]] = Account(numbers[old], (chart[old].name or old) if named else "-")

    def moved(lines: list[Line]) -> list[Line]:
        return [replace(line, account=numbers.get(line.account, line.account)) for line in lines]

    return past[:since] + moved(past[since:]), moved(future)


def _opened_with_handbook(
    past: list[Line], future: list[Line], chart: dict[str, Account], random: np.random.Generator
) -> list[Line]:
    """Give the accounts a synthetic handbook, drawn from their lines' words, and make some of them brand-new.

    The training books have no handbook. As real charts list much that a firm never uses, some accounts also
    get an unused twin with the same entry.
    """
    words: dict[str, list[str]] = defaultdict(list)
    for line in past:
        words[line.account] += filter(str.isalpha, line.description.split()[:_HANDBOOK_WORDS])
    asked = {line.account for line in future}
    new = {number for number in words if number in asked and random.random() < 0.15}
    for number, own in words.items():
        drawn = dict.fromkeys(own[place] for place in random.permutation(len(own))[:_HANDBOOK_WORDS])
        chart[number] = replace(chart[number], description=" ".join(drawn))
        if number not in new and random.random() < 0.2:
            chart[f"{number}/twin"] = replace(chart[number], number=f"{number}/twin")
    return [line for line in past if line.account not in new]
