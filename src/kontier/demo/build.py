"""Making the demo's books by the same calls that a user makes, and the folder around them."""

import datetime
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from importlib.resources import files as package_files
from os import PathLike
from pathlib import Path

from kontier.books.api import Books
from kontier.demo.files import DemoFiles, demo_files
from kontier.demo.story import YEAR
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
_MONTH_BEGUN = datetime.date(YEAR, 12, 2)
_ELSEWHERE = "Give another folder: `kontier demo FOLDER`."


@dataclass(frozen=True, slots=True)
class Demo:
    """What each step of filling the books gave."""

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
        raise ConflictError("These books are not empty.", "The demo needs books of its own.")
    progress(ProgressStep.INVENTING_COMPANY, 0, 0)
    return _fill(books, demo_files(), None, progress)


def make(folder: str | PathLike[str], progress: Progress = silent) -> Demo | None:
    """Write the company's files and books into a folder, and overwrite nothing.

    Gives None where the folder already holds the demo's books, which then stay as the user left them.
    """
    target = Path(folder)
    readme = Source(_README, (package_files("kontier.demo") / "data" / _README).read_bytes())
    try:
        ours = (target / _README).is_file() and _title((target / _README).read_bytes()) == _title(
            readme.content
        )
        if ours and (target / BOOKS).exists():
            return None
        progress(ProgressStep.INVENTING_COMPANY, 0, 0)
        files = demo_files()
        if not ours:
            _refuse_clashes(target, [BOOKS, EXPORT, _README, *(file.name.split("/")[0] for file in files)])
        _write_missing(target, [readme, *files])
        return _make_books(target, files, progress)
    except OSError as error:
        raise StoreError(f"The demo cannot be written: {error.strerror}.", _ELSEWHERE, str(target)) from None


def _title(readme: bytes) -> list[bytes]:
    return readme.splitlines()[:1]


def _refuse_clashes(folder: Path, names: Iterable[str]) -> None:
    for name in dict.fromkeys(names):
        if (folder / name).exists():
            raise ConflictError(f"It already holds {name}, which is not the demo's.", _ELSEWHERE, str(folder))


def _write_missing(folder: Path, files: Iterable[Source]) -> None:
    for file in files:
        if not (path := folder / file.name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.content)


def _make_books(folder: Path, files: DemoFiles, progress: Progress) -> Demo:
    """They appear last and whole, so that a run that was cut off can simply be repeated."""
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
        with Books(Path(scratch, BOOKS)) as books:
            demo = _fill(books, files, Path(scratch, EXPORT), progress)
        for made in sorted(Path(scratch).iterdir(), key=lambda path: path.name == BOOKS):
            if not (folder / made.name).exists():
                shutil.move(made, folder / made.name)
    return demo


def _fill(books: Books, files: DemoFiles, export_to: Path | None, progress: Progress) -> Demo:
    def imported(sources: list[Source]) -> ImportReport:
        report = books.imports.add(sources, keep_scans=True, user=USER, progress=progress)
        for file in report.unreadable:
            if file.problem:
                raise InputError(*astuple(file.problem))
        return report

    past = [imported(sources) for sources in (files.master_data, files.history, files.november)]
    reconciled = books.reconciliation.run(progress=progress)
    inbox = imported(files.inbox)
    progress(ProgressStep.ACCEPTING_SURE, 0, 0)
    begun = LineFilter(since=_MONTH_BEGUN.replace(day=1), until=_MONTH_BEGUN)
    books.review.accept_sure(begun, user=USER)
    export = books.exports.write(export_to, ExportOptions(ExportFormat.DATEV), user=USER, progress=progress)
    return Demo(past[0], past[1], past[2], reconciled, inbox, export)
