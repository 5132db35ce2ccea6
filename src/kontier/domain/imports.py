"""The results of importing files, and of undoing an import."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal

from kontier.domain.files import FileRole, TableReport
from kontier.domain.problems import Problem
from kontier.i18n.messages import Term


class FileOutcome(Term):
    """What an import did with a file. A `waiting` PDF or scan is kept until someone types its invoice in."""

    IMPORTED = "imported"
    DUPLICATE = "duplicate"
    NOT_AN_INVOICE = "not an invoice"
    UNREADABLE = "unreadable"
    WAITING = "waiting"


@dataclass(frozen=True, slots=True)
class ImportedFile:
    """A file that the books hold. One without a `role` waits for its invoice to be typed in.

    `added`, `known` and `replaced` count its lines, or by its role its entries, accounts or creditors.
    """

    id: int
    import_id: int
    name: str
    format: str
    role: FileRole | None
    added: int = 0
    known: int = 0
    replaced: int = 0


@dataclass(frozen=True, slots=True)
class FileReport:
    """What became of one file. The counts are those of `ImportedFile`, and `total` sums all its lines.

    `totals` keeps the currencies apart, and is the one to show. `first` is the file that a duplicate repeats.
    `in_history` counts the received invoices that a history's rows turn out to book through this file.
    """

    file: str
    outcome: FileOutcome
    format: str = ""
    role: FileRole | None = None
    file_id: int = 0
    added: int = 0
    known: int = 0
    replaced: int = 0
    total: Decimal | None = None
    first: ImportedFile | None = None
    problem: Problem | None = None
    warnings: tuple[Problem, ...] = ()
    table: TableReport | None = None
    totals: dict[str, Decimal] = field(default_factory=dict, hash=False)
    in_history: int = 0


@dataclass(frozen=True, slots=True)
class ImportReport:
    """What became of each file. `id` is 0 where nothing was stored."""

    id: int
    files: tuple[FileReport, ...]
    dry_run: bool = False

    @property
    def unreadable(self) -> tuple[FileReport, ...]:
        """The files that could not be read."""
        return tuple(report for report in self.files if report.outcome is FileOutcome.UNREADABLE)


@dataclass(frozen=True, slots=True)
class Import:
    """One past import: how many `files` it stored, and how many `unreadable` ones nobody has dealt with."""

    id: int
    at: datetime.datetime
    user: str
    files: int
    first_file: str
    added: int
    unreadable: int = 0


@dataclass(frozen=True, slots=True)
class Undone:
    """What undoing an import removed."""

    files: int
    lines: int
    entries: int
