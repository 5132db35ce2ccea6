"""Ranked accounts with their reasons."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from sqlalchemy import Connection

from kontier.books.changes import Change
from kontier.books.importing.layouts import remembered_layouts
from kontier.books.master_data.supplier_names import SupplierNames
from kontier.books.paging import page_slice
from kontier.books.posting.poster import Poster
from kontier.books.suggesting.document_advice import DocumentAdviser
from kontier.books.suggesting.excluded_lines import excluded_line_ids
from kontier.books.suggesting.predictor_cache import PredictorCache
from kontier.books.suggesting.unstored_lines import as_lines, by_unstored_id, with_invoice_ids
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.choices import one_of
from kontier.domain.files import Contents, ReadOptions, TableOptions
from kontier.domain.invoices import Invoice, Party
from kontier.domain.lines import Line
from kontier.domain.problems import InputError, Problem
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.review import Action
from kontier.domain.stored import Page
from kontier.domain.suggestions import (
    Advice,
    CaseEvidence,
    Condition,
    DecisionEvidence,
    Enrichment,
    Explanation,
    Method,
    RuleEvidence,
    TracedRule,
)
from kontier.formats.reading import read_all
from kontier.formats.sources import Given
from kontier.i18n.messages import Message
from kontier.predict.history import row_chunks
from kontier.predict.predictor import Predictor
from kontier.store import advised_documents
from kontier.store import lines as stored_lines
from kontier.store.database import Store
from kontier.store.knowledge import PRECISION_SETTING, knowledge
from kontier.store.state import put_setting, version

MAX_ACCOUNTS = 100
_NO_INVOICES: Mapping[int, Invoice] = {}


@dataclass(frozen=True, slots=True)
class FileLines:
    """The lines of some files in input order, why any file gave none, and the invoices by `invoice_id`."""

    lines: tuple[Line, ...]
    unreadable: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    invoices: Mapping[int, Invoice] = field(default_factory=dict)

    def complete(self) -> tuple[Line, ...]:
        """The lines, provided that every file could be read."""
        if self.unreadable:
            raise InputError(self.unreadable[0])
        return self.lines


class Suggestions:
    """Suggested accounts for lines. Nothing is stored, or learned, until someone confirms a suggestion."""

    def __init__(self, store: Store, learning: PredictorCache, spellings: SupplierNames) -> None:
        self._store, self._learning, self._spellings = store, learning, spellings
        self._excluded: VersionedCache[frozenset[int]] = VersionedCache()

    def for_lines(
        self,
        lines: Sequence[Line],
        top: int = 3,
        *,
        method: Method | str = Method.COMBINED,
        enrich: Enrichment | str = Enrichment.FULL,
        invoices: Mapping[int, Invoice] = _NO_INVOICES,
        progress: Progress = silent,
    ) -> list[Advice]:
        """Advice for each line, stored or not. Lines that share an `invoice_id` are evidence for each other.

        Args:
            lines: The lines. Any account that they carry is ignored.
            top: How many accounts each gets at most.
            method: `combined`, or the first paper's `rules` or `cases`.
            enrich: Which topics to use: `none`, `issuer`, `description` or `full`.
            invoices: The invoices of lines that `read` gave, whose printed facts then count too.
            progress: Told how far the work has come.
        """
        if not 1 <= top <= MAX_ACCOUNTS:
            raise InputError("suggestion.top_out_of_range", top=top, maximum=MAX_ACCOUNTS)
        predictor = self._predictor(method, enrich, progress)
        advice_by_row: dict[int, Advice] = {}
        placed = with_invoice_ids(lines, invoices)
        with self._store.reading() as connection:
            client, accounts = self._learning.client(connection)
            find_supplier = self._supplier_finder(connection)
            adviser = DocumentAdviser(
                connection, Poster(connection, client), accounts, invoices, find_supplier
            )
            for rows in row_chunks(placed):
                progress(ProgressStep.SUGGESTING, len(advice_by_row), len(lines))
                advice = adviser.advise(predictor, [placed[row] for row in rows], top)
                advice_by_row.update(zip(rows, advice, strict=True))
        return [_at_position(advice_by_row[row], line) for row, line in enumerate(lines)]

    def for_files(self, files: Given | Iterable[Given], top: int = 3) -> list[Advice]:
        """Advice for every line of these tables, e-invoices, folders or archives. All must be readable."""
        read = self.read(files)
        return self.for_lines(read.complete(), top, invoices=read.invoices)

    def for_open_lines(self, top: int = 3) -> list[Advice]:
        """Advice for every stored line that still needs an account."""
        return self.for_lines(self.open_lines(), top)

    def open_lines(self) -> list[Line]:
        """The stored lines that have no account yet, as they arrived, but for those of excluded documents."""
        with self._store.reading() as connection:
            open_lines = stored_lines.open_lines(connection)
        excluded = self.excluded_line_ids()
        return [line for line in open_lines if line.id not in excluded]

    def excluded_line_ids(self) -> frozenset[int]:
        """The lines without an account whose documents are excluded."""
        with self._store.reading() as connection:
            return self._excluded.get(version(connection), lambda: excluded_line_ids(connection))

    def read(
        self, files: Given | Iterable[Given], table: TableOptions | None = None, progress: Progress = silent
    ) -> FileLines:
        """The lines of some files as an import would store them. A bad file stops no other."""
        with self._store.reading() as connection:
            options = ReadOptions(None, table or TableOptions(), remembered_layouts(connection))
        files_contents = [contents for _, contents in read_all(files, options, progress)]
        invoices = by_unstored_id([invoice for contents in files_contents for invoice in contents.invoices])
        return FileLines(
            tuple(as_lines(self._spellings, invoices)),
            tuple(contents.problem for contents in files_contents if contents.problem),
            tuple(warning for contents in files_contents for warning in _warnings(contents)),
            invoices,
        )

    def explain(
        self,
        line: Line | int,
        top: int = 3,
        *,
        method: Method | str = Method.COMBINED,
        enrich: Enrichment | str = Enrichment.FULL,
        siblings: Sequence[Line] = (),
        invoices: Mapping[int, Invoice] = _NO_INVOICES,
        limit: int | None = None,
    ) -> Explanation:
        """Everything behind the advice for a line, or for the stored line with this id.

        `siblings` are the other lines of an invoice that is not stored, and `invoices` is as in `for_lines`.
        `limit` caps the postings listed on each side of a rule.
        """
        if isinstance(line, int):
            line, siblings = self._with_siblings(line)
        advice = self.for_lines([line, *siblings], top, method=method, enrich=enrich, invoices=invoices)[0]
        predictor = self._predictor(method, enrich)
        rules = [
            evidence
            for suggestion in advice.suggestions
            for evidence in suggestion.evidence
            if isinstance(evidence, RuleEvidence)
        ]
        traced = []
        with self._store.reading() as connection:
            for rule in rules:
                supporting_and_opposing = predictor.trace(rule.conditions, rule.account)
                traced.append(
                    TracedRule(
                        rule,
                        *(
                            tuple(stored_lines.by_ids(connection, ids[page_slice(0, limit)]))
                            for ids in supporting_and_opposing
                        ),
                    )
                )
        return Explanation(line, advice, tuple(traced), self.cited([advice]))

    def postings(
        self,
        conditions: Sequence[Condition],
        account: str,
        *,
        opposing: bool = False,
        offset: int = 0,
        limit: int = 100,
    ) -> Page[Line]:
        """The lines behind a rule of the default method, newest first: on the account, or `opposing`."""
        ids = self._learning.predictor().trace(conditions, account)[opposing]
        with self._store.reading() as connection:
            return Page(
                tuple(stored_lines.by_ids(connection, ids[page_slice(offset, limit)])), len(ids), offset
            )

    def cited(self, advice: Iterable[Advice]) -> dict[int, Line]:
        """The booked lines that this advice names as cases or decisions, by id."""
        all_evidence = (
            evidence
            for line_advice in advice
            for suggestion in line_advice.suggestions
            for evidence in suggestion.evidence
        )
        ids = {
            evidence.line_id
            for evidence in all_evidence
            if isinstance(evidence, CaseEvidence | DecisionEvidence)
        }
        with self._store.reading() as connection:
            return {line.id: line for line in stored_lines.by_ids(connection, ids)}

    def precision(self) -> float:
        """The share of sure lines that must be right."""
        with self._store.reading() as connection:
            return knowledge(connection).precision

    def set_precision(self, precision: float, *, user: str = "") -> None:
        """Ask for this share of sure lines to be right, from 0.5 to 0.999."""
        if not 0.5 <= precision <= 0.999:
            raise InputError("suggestion.precision_out_of_range", precision=precision)
        with self._store.writing() as connection:
            change = Change(connection, Action.PROFILE)
            put_setting(connection, PRECISION_SETTING, precision)
            change.record(Message("suggestion.precision_set", percent=round(precision * 100, 1)), user)

    def _predictor(self, method: str, enrich: str, progress: Progress = silent) -> Predictor:
        chosen = one_of(Method, method), one_of(Enrichment, enrich)
        return self._learning.predictor(*chosen, progress)

    def _supplier_finder(self, connection: Connection) -> Callable[[Party], tuple[int, Party]]:
        """Gives a party's id and master data, or 0 and the party itself if it is new."""

        @cache
        def find(party: Party) -> tuple[int, Party]:
            name = self._spellings.names([party])[party]
            return advised_documents.supplier_named(connection, name) or (0, party)

        return find

    def _with_siblings(self, line_id: int) -> tuple[Line, list[Line]]:
        """A stored line, and the other open lines of its invoice."""
        from kontier.books.reviewing.decisions import get_line

        with self._store.reading() as connection:
            line = get_line(connection, line_id).line
            siblings = (
                stored_line.line for stored_line in stored_lines.of_invoices(connection, [line.invoice_id])
            )
            return line, [sibling for sibling in siblings if not sibling.account and sibling.id != line_id]


def _at_position(advice: Advice, line: Line) -> Advice:
    return advice if advice.line == line.position else replace(advice, line=line.position)


def _warnings(contents: Contents) -> tuple[Problem, ...]:
    if contents.invoices or contents.problem:
        return contents.warnings
    return (Problem("suggestion.no_invoice", file=contents.file),)
