"""Builds the demo's folder, and fills its books by the same calls that a user makes."""

import datetime
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files as package_files
from os import PathLike
from pathlib import Path

from kontier.books.api import Books
from kontier.demo.files import DemoFiles, demo_files
from kontier.demo.scenario import YEAR
from kontier.domain.exports import Export, ExportFormat, ExportOptions
from kontier.domain.files import Source
from kontier.domain.imports import ImportReport
from kontier.domain.problems import ConflictError, InputError, StoreError
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.reconciliation import ReconciliationReport
from kontier.domain.stored import LineFilter

BOOKS = "books.kontier"
EXPORT = "export"
USER = "demo"

_README = "README.txt"
_LAST_EXPORTED_DAY = datetime.date(YEAR, 12, 2)


@dataclass(frozen=True, slots=True)
class Demo:
    """The reports of the steps that filled the demo's books."""

    master_data: ImportReport
    history: ImportReport
    november: ImportReport
    reconciled: ReconciliationReport
    inbox: ImportReport
    export: Export


def fill(books: Books, progress: Progress = silent) -> Demo:
    """Fill new or empty books with the synthetic company. Nothing else is written."""
    books.imports.create_books()
    if books.imports.list(limit=1).total or any(books.lines.counts().values()):
        raise ConflictError("demo.books_not_empty")
    progress(ProgressStep.INVENTING_COMPANY, 0, 0)
    return _fill(books, demo_files(), None, progress)


def make(folder: str | PathLike[str], progress: Progress = silent) -> Demo | None:
    """Write the company's files and books into a folder, and overwrite nothing.

    Gives None where the folder already holds the demo's books, which then stay as the user left them.
    """
    target = Path(folder)
    readme = Source(_README, (package_files("kontier.demo") / "data" / _README).read_bytes())
    try:
        is_demo_folder = (target / _README).is_file() and _first_line(
            (target / _README).read_bytes()
        ) == _first_line(readme.content)
        if is_demo_folder and (target / BOOKS).exists():
            return None
        progress(ProgressStep.INVENTING_COMPANY, 0, 0)
        files = demo_files()
        if not is_demo_folder:
            _refuse_existing(target, [BOOKS, EXPORT, _README, *(file.name.split("/")[0] for file in files)])
        _write_missing(target, [readme, *files])
        return _make_books(target, files, progress)
    except OSError as error:
        raise StoreError("demo.not_writable", file=str(target), reason=error.strerror) from None


def _first_line(readme: bytes) -> list[bytes]:
    return readme.splitlines()[:1]


def _refuse_existing(folder: Path, names: Iterable[str]) -> None:
    for name in dict.fromkeys(names):
        if (folder / name).exists():
            raise ConflictError("demo.folder_in_use", file=str(folder), name=name)


def _write_missing(folder: Path, files: Iterable[Source]) -> None:
    for file in files:
        if not (path := folder / file.name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.content)


def _make_books(folder: Path, files: DemoFiles, progress: Progress) -> Demo:
    """Build the books in a scratch folder and move them in last, so that an aborted run can be repeated."""
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
        with Books(Path(scratch, BOOKS)) as books:
            demo = _fill(books, files, Path(scratch, EXPORT), progress)
        for created in sorted(Path(scratch).iterdir(), key=lambda path: path.name == BOOKS):
            if not (folder / created.name).exists():
                shutil.move(created, folder / created.name)
    return demo


def _fill(books: Books, files: DemoFiles, export_to: Path | None, progress: Progress) -> Demo:
    def import_files(sources: list[Source]) -> ImportReport:
        report = books.imports.add(sources, keep_scans=True, user=USER, progress=progress)
        for file in report.unreadable:
            if file.problem:
                raise InputError(file.problem)
        return report

    reports = [import_files(sources) for sources in (files.master_data, files.history, files.november)]
    reconciled = books.reconciliation.run(progress=progress)
    inbox = import_files(files.inbox)
    progress(ProgressStep.ACCEPTING_SURE, 0, 0)
    first_days = LineFilter(since=_LAST_EXPORTED_DAY.replace(day=1), until=_LAST_EXPORTED_DAY)
    books.review.accept_sure(first_days, user=USER)
    export = books.exports.write(export_to, ExportOptions(ExportFormat.DATEV), user=USER, progress=progress)
    return Demo(reports[0], reports[1], reports[2], reconciled, inbox, export)
