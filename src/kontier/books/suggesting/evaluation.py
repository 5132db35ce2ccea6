"""How good the suggestions are on these books, and which bookings look wrong."""

import datetime
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from sqlalchemy import Connection

from kontier.books.atomic_files import Target, save
from kontier.books.reconciling.pairings import load
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.audit import AUDITED_LINES, SUSPICION, Audit
from kontier.domain.choices import one_of
from kontier.domain.evaluation import ABLATION_LINES, FULL_LINES, Ablation, EvaluationReport
from kontier.domain.knowledge import CaseWeights, Knowledge
from kontier.domain.lines import Line
from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.reconciliation import Pairing
from kontier.domain.suggestions import CaseEvidence
from kontier.evaluate import audit, figures, protocol, replay, splits
from kontier.evaluate.hindsight import can_judge, on_heirs
from kontier.i18n.languages import Language
from kontier.store import lines as stored
from kontier.store.database import Store
from kontier.store.knowledge import CASE_WEIGHTS_SETTING, knowledge
from kontier.store.state import get_setting, put_setting, version

_CONFIRMED_SETTING = "confirmed by audit"
_UNNAMED_CLIENT = "books"


class Evaluation:
    """Evaluating and auditing change nothing, and the same books always give the same result.

    `newest` bounds the work to that many lines, and 0 takes all. `workers` is the number of processes,
    by default one per core.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._quick: VersionedCache[EvaluationReport] = VersionedCache()

    def quick(self, progress: Progress = silent) -> EvaluationReport:
        """A replay of the newest lines in a few seconds, which is kept until the books change."""
        with self._store.reading() as connection:
            now = version(connection)
        return self._quick.get(now, lambda: self.run(quick=True, progress=progress))

    def run(
        self,
        *,
        quick: bool = False,
        ablation: bool = False,
        newest: int = FULL_LINES,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> EvaluationReport:
        """Replay the history day by day, and compare every method and enrichment level.

        `quick` leaves out the comparison, and replays fewer lines in longer steps. `ablation` adds that.
        """
        history, known = self._history(progress)
        lines = on_heirs(history[_start(history, newest) :], known)
        _refuse_too_few(lines)
        pace, replayers = (replay.QUICK, 1) if quick else (replay.DAILY, workers)
        outcomes = replay.replay(lines, known, pace, progress, replayers)
        judged = [(lines[each.row], each) for each in outcomes if can_judge(lines[each.row])]
        if not judged:
            raise InputError(
                "The accounts of all newer lines are only likely, so they cannot judge the suggestions.",
                "Decide some lines, or import some history.",
            )
        return EvaluationReport(
            len(lines),
            len(history),
            *figures.dates(lines),
            known.precision,
            figures.summarise(judged, known),
            None if quick else protocol.compare(lines, known, progress, workers),
            self.ablation(workers=workers, progress=progress) if ablation else None,
        )

    def ablation(
        self, *, newest: int = ABLATION_LINES, workers: int | None = None, progress: Progress = silent
    ) -> Ablation:
        """What validated pseudo-labels are worth. Booked invoices without a journal get one by summing."""
        from kontier.evaluate.ablation import ablate  # loads scikit-learn

        progress(ProgressStep.READING_JOURNAL, 0, 0)
        with self._store.reading() as connection:
            pairings, known = _pairings(connection), knowledge(connection)
        lines = [line for each in pairings for line in each.lines]
        start, starts = _start(lines, newest), accumulate((len(each.lines) for each in pairings), initial=0)
        chosen = [each for each, first in zip(pairings, starts, strict=False) if first >= start]
        return replace(ablate(chosen, known, progress, workers), available=len(lines))

    def export(
        self,
        report: EvaluationReport,
        target: Target,
        language: Language | str = Language.EN,
        *,
        replace: bool = False,
    ) -> None:
        """Write a report with its charts as one HTML file, under the client's name."""
        from kontier.report.page import html

        client = "" if self._store.client == _UNNAMED_CLIENT else self._store.client
        save(target, [html(report, client, one_of(Language, language, "language")).encode()], replace)

    def save_case_weights(self, weights: CaseWeights) -> None:
        """Have the `cases` method use these weights, such as a report's `comparison.case_weights`."""
        with self._store.writing() as connection:
            put_setting(connection, CASE_WEIGHTS_SETTING, weights)

    def audit(
        self,
        *,
        newest: int = AUDITED_LINES,
        suspicion: float = SUSPICION,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> Audit:
        """The booked lines that disagree with the rest of the history, from this `suspicion` up."""
        if not 0.1 <= suspicion <= 1:
            raise InputError(f"A suspicion of {suspicion} cannot be asked for.", "Choose one from 0.1 to 1.")
        history, known = self._history(progress)
        checked = len(history) - _start(history, newest)
        lines = on_heirs(history[_start(history, checked + audit.CONTEXT_LINES) :], known)
        found = audit.findings(lines, len(lines) - checked, known, suspicion, progress, workers)
        with self._store.reading() as connection:
            confirmed = _confirmed(connection)
        booked = {line.id: line for line in history[-len(lines) :]}
        findings = tuple(
            replace(each, line=line)
            for each in found
            if confirmed.get((line := booked[each.line.id]).id) != line.account
        )
        evidence = [one for each in findings for one in each.evidence]
        numbers = {number for each in findings for number in (each.account, each.line.account)}
        return Audit(
            checked,
            len(history),
            findings,
            {each.line_id: booked[each.line_id] for each in evidence if isinstance(each, CaseEvidence)},
            {number: known.chart[number].name for number in sorted(numbers & known.chart.keys())},
        )

    def confirm(self, line_ids: Iterable[int]) -> None:
        """Say that these lines are right. Audits leave them out while they stay on their accounts."""
        wanted = list(line_ids)
        with self._store.writing() as connection:
            found = {line.id: line.account for line in stored.by_ids(connection, wanted) if line.account}
            if missing := [each for each in wanted if each not in found]:
                raise NotFoundError(
                    f"There is no booked line {missing[0]}.", "`kontier audit` shows the ids."
                )
            put_setting(connection, _CONFIRMED_SETTING, _confirmed(connection) | found)

    def _history(self, progress: Progress) -> tuple[list[Line], Knowledge]:
        progress(ProgressStep.READING_HISTORY, 0, 0)
        with self._store.reading() as connection:
            return splits.by_invoice(stored.training_lines(connection)), knowledge(connection)


def _start(lines: list[Line], newest: int) -> int:
    if newest < 0:
        raise InputError(
            f"The newest {newest} lines cannot be taken.", "Give a number of lines, or 0 for all."
        )
    return splits.newest_start(lines, newest or len(lines))


def _refuse_too_few(lines: list[Line]) -> None:
    if (count := len(splits.invoice_starts(lines))) < splits.FOLDS:
        raise InputError(
            f"An evaluation needs at least {splits.FOLDS} booked invoices, and has {count}.",
            "Import more history, or reconcile invoices with their journal first.",
        )


def _confirmed(connection: Connection) -> dict[int, str]:
    return get_setting(connection, _CONFIRMED_SETTING, dict[int, str]) or {}


def _pairings(connection: Connection) -> list[Pairing]:
    """Every invoice whose totals per account are known, in time order, with its lines as they are booked."""
    from kontier.evaluate.ablation import summed

    linked = load(connection)
    history = [
        line for line in splits.by_invoice(stored.training_lines(connection)) if line.invoice_id not in linked
    ]
    journalled = (
        replace(each.pairing, lines=tuple(one.line for one in each.invoice.lines)) for each in linked.values()
    )
    return sorted(
        (each for each in (*summed(history), *journalled) if each.lines),
        key=lambda each: (each.lines[0].date or datetime.date.max, each.lines[0].id),
    )
