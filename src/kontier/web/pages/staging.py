"""Uploaded files between their preview and their import, with the choices made for each layout of table."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from kontier import Books, Source
from kontier.domain.files import FileRole
from kontier.domain.imports import FileOutcome, FileReport
from kontier.domain.progress import Progress, silent
from kontier.formats.sources import unpack
from kontier.formats.tables.vocabulary import CHART, CREDITORS, LINES

MAPPED_FORMATS = ("CSV", "spreadsheet")
_LISTS = {FileRole.ACCOUNTS: CHART, FileRole.CREDITORS: CREDITORS}


@dataclass(frozen=True)
class Choices:
    """What the user has settled about a layout. Blanks are left to recognition."""

    role: str = ""
    date_order: str = ""
    decimal_mark: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Group:
    """Files that are read alike, and what would become of them."""

    sources: Sequence[Source]
    reports: Sequence[FileReport]
    choices: Choices = field(default_factory=Choices)

    @property
    def fields(self) -> Sequence[str]:
        """What a column of these tables can be."""
        role = FileRole(self.choices.role) if self.choices.role else self.reports[0].role
        return (_LISTS.get(role, LINES) if role else LINES).fields

    def choose(self, books: Books, choices: Choices) -> None:
        """Another kind of table has other fields, so the columns chosen for the last one are dropped."""
        if replace(self, choices=choices).fields != self.fields:
            choices = replace(choices, columns={})
        if choices != self.choices:
            self.reports = _add(books, self.sources, choices, dry_run=True)
            self.choices = choices


@dataclass
class Staged:
    """`layouts` can be mapped and the `rest` cannot. `unopened` are archives or parts that gave no file."""

    layouts: Sequence[Group]
    rest: Group
    unopened: Sequence[FileReport]
    lock: threading.Lock = field(default_factory=threading.Lock)

    def take_in(self, books: Books, user: str, progress: Progress) -> Iterator[FileReport]:
        """Whatever has no choices goes in together, as one import."""
        yield from self.unopened
        groups = [self.rest, *self.layouts]
        plain = [source for each in groups if each.choices == Choices() for source in each.sources]
        chosen = [(each.sources, each.choices) for each in groups if each.choices != Choices()]
        for sources, choices in [(plain, Choices()), *chosen]:
            yield from _add(books, sources, choices, user=user, progress=progress)


def stage(books: Books, uploads: Sequence[Source], progress: Progress = silent) -> Staged:
    """Try the import, and sort its files by layout."""
    reports = _add(books, uploads, Choices(), dry_run=True, progress=progress)
    sources: dict[str, list[Source]] = defaultdict(list)
    results: dict[str, list[FileReport]] = defaultdict(list)
    unopened = []
    for source, report in zip(unpack(uploads), reports, strict=True):
        if not isinstance(source, Source):
            unopened.append(report)
            continue
        mapped = report.format in MAPPED_FORMATS and report.outcome is not FileOutcome.DUPLICATE
        layout = report.table.layout if report.table and mapped else ""
        sources[layout].append(source)
        results[layout].append(report)
    rest = Group(sources.pop("", []), results[""])
    return Staged([Group(each, results[layout]) for layout, each in sources.items()], rest, unopened)


def _add(books: Books, sources: Sequence[Source], choices: Choices, **how: Any) -> Sequence[FileReport]:
    report = books.imports.add(
        sources,
        choices.role,
        columns=choices.columns,
        date_order=choices.date_order,
        decimal_mark=choices.decimal_mark,
        keep_scans=True,
        **how,
    )
    return report.files
