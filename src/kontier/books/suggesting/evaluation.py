"""How good the suggestions are on these books, and which bookings look wrong."""

import datetime
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from sqlalchemy import Connection

from kontier.books.atomic_files import Target, save
from kontier.books.reconciling.pairings import load_linked_invoices
from kontier.books.reviewing import confirmations
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.audit import AUDITED_LINES, SUSPICION, Audit
from kontier.domain.choices import one_of
from kontier.domain.evaluation import ABLATION_LINES, FULL_LINES, Ablation, EvaluationReport
from kontier.domain.firm import UNNAMED_CLIENT
from kontier.domain.knowledge import CaseWeights, Knowledge
from kontier.domain.lines import Line
from kontier.domain.problems import InputError
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.reconciliation import Pairing
from kontier.domain.suggestions import CaseEvidence
from kontier.evaluate import audit, comparison, metrics, replay, splits
from kontier.evaluate.point_in_time import has_ground_truth, with_successor_accounts
from kontier.i18n.languages import Language
from kontier.store import lines as stored
from kontier.store.database import Store
from kontier.store.knowledge import CASE_WEIGHTS_SETTING, knowledge
from kontier.store.state import put_setting, version


class Evaluation:
    """Evaluates the suggestions and audits the bookings.

    Neither changes the books, and the same books always give the same result.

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
        history, current_knowledge = self._read_history(progress)
        lines = with_successor_accounts(history[_first_row(history, newest) :], current_knowledge)
        _require_enough_invoices(lines)
        schedule, replay_workers = (replay.QUICK, 1) if quick else (replay.DAILY, workers)
        outcomes = replay.replay(lines, current_knowledge, schedule, progress, replay_workers)
        replayed = [
            (lines[outcome.row], outcome) for outcome in outcomes if has_ground_truth(lines[outcome.row])
        ]
        if not replayed:
            raise InputError("evaluation.no_ground_truth")
        return EvaluationReport(
            len(lines),
            len(history),
            *metrics.date_range(lines),
            current_knowledge.precision,
            metrics.summarise(replayed, current_knowledge),
            None if quick else comparison.compare(lines, current_knowledge, progress, workers),
            self.ablation(workers=workers, progress=progress) if ablation else None,
        )

    def ablation(
        self, *, newest: int = ABLATION_LINES, workers: int | None = None, progress: Progress = silent
    ) -> Ablation:
        """What validated pseudo-labels are worth. Booked invoices without a journal get one by summing."""
        from kontier.evaluate.ablation import ablate  # loads scikit-learn

        progress(ProgressStep.READING_JOURNAL, 0, 0)
        with self._store.reading() as connection:
            pairings, current_knowledge = _ablation_pairings(connection), knowledge(connection)
        lines = [line for pairing in pairings for line in pairing.lines]
        start, starts = (
            _first_row(lines, newest),
            accumulate((len(pairing.lines) for pairing in pairings), initial=0),
        )
        chosen = [pairing for pairing, first in zip(pairings, starts, strict=False) if first >= start]
        return replace(ablate(chosen, current_knowledge, progress, workers), available=len(lines))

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

        client = "" if self._store.client == UNNAMED_CLIENT else self._store.client
        save(target, [html(report, client, one_of(Language, language)).encode()], replace)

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
            raise InputError("evaluation.suspicion_out_of_range", suspicion=suspicion)
        history, current_knowledge = self._read_history(progress)
        checked = len(history) - _first_row(history, newest)
        lines = with_successor_accounts(
            history[_first_row(history, checked + audit.CONTEXT_LINES) :], current_knowledge
        )
        suspects = audit.find_suspicious_lines(
            lines, len(lines) - checked, current_knowledge, suspicion, progress, workers
        )
        with self._store.reading() as connection:
            confirmed = confirmations.confirmed_accounts(connection)
        booked = {line.id: line for line in history[-len(lines) :]}
        findings = tuple(
            replace(finding, line=line)
            for finding in suspects
            if confirmed.get((line := booked[finding.line.id]).id) != line.account
        )
        evidence = [reason for finding in findings for reason in finding.evidence]
        numbers = {number for finding in findings for number in (finding.account, finding.line.account)}
        return Audit(
            checked,
            len(history),
            findings,
            {
                reason.line_id: booked[reason.line_id]
                for reason in evidence
                if isinstance(reason, CaseEvidence)
            },
            {
                number: current_knowledge.chart[number].name
                for number in sorted(numbers & current_knowledge.chart.keys())
            },
        )

    def confirm(self, line_ids: Iterable[int], *, user: str = "") -> None:
        """Say on the trail that these lines are right. Audits skip them while they stay on their accounts."""
        with self._store.writing() as connection:
            confirmations.confirm(connection, line_ids, user)

    def _read_history(self, progress: Progress) -> tuple[list[Line], Knowledge]:
        progress(ProgressStep.READING_HISTORY, 0, 0)
        with self._store.reading() as connection:
            return splits.group_by_invoice(stored.training_lines(connection)), knowledge(connection)


def _first_row(lines: list[Line], newest: int) -> int:
    """The row at which the newest lines begin; 0 asks for all of them."""
    if newest < 0:
        raise InputError("evaluation.negative_newest", newest=newest)
    return splits.newest_start(lines, newest or len(lines))


def _require_enough_invoices(lines: list[Line]) -> None:
    if (count := len(splits.invoice_starts(lines))) < splits.FOLDS:
        raise InputError("evaluation.too_few_invoices", minimum=splits.FOLDS, invoices=count)


def _ablation_pairings(connection: Connection) -> list[Pairing]:
    """Every invoice whose totals per account are known, in time order, with its lines as they are booked."""
    from kontier.evaluate.ablation import pair_with_summed_entries

    linked = load_linked_invoices(connection)
    history = [
        line
        for line in splits.group_by_invoice(stored.training_lines(connection))
        if line.invoice_id not in linked
    ]
    journalled = (
        replace(
            linked_invoice.pairing,
            lines=tuple(stored_line.line for stored_line in linked_invoice.invoice.lines),
        )
        for linked_invoice in linked.values()
    )
    return sorted(
        (pairing for pairing in (*pair_with_summed_entries(history), *journalled) if pairing.lines),
        key=lambda pairing: (pairing.lines[0].date or datetime.date.max, pairing.lines[0].id),
    )
