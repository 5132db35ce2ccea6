"""Holds uploaded files between their preview and their import.

Tables with the same headings share a *layout*. The user corrects how each layout is read, and sees the effect
in a dry run, before anything is stored.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from kontier.books.importing.imports import Imports
from kontier.books.importing.reading import read
from kontier.domain.files import FileRole, Source
from kontier.domain.imports import FileOutcome, FileReport
from kontier.domain.problems import InputError
from kontier.domain.progress import Progress, silent
from kontier.formats.sources import unpack
from kontier.formats.tables.vocabulary import CHART, CREDITORS, LINES

_TABLE_FORMATS = ("CSV", "spreadsheet")
_VOCABULARY_BY_ROLE = {FileRole.ACCOUNTS: CHART, FileRole.CREDITORS: CREDITORS}


@dataclass(frozen=True)
class LayoutChoices:
    """How the user wants the tables of one layout to be read. What is blank is detected from the table."""

    role: str = ""
    date_order: str = ""
    decimal_mark: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass
class StagedFiles:
    """Files that are read with the same choices, and the reports of their dry run.

    With `leave_unreadable`, the user has agreed to import without those that cannot be read yet.
    """

    sources: Sequence[Source]
    reports: Sequence[FileReport]
    choices: LayoutChoices = field(default_factory=LayoutChoices)
    leave_unreadable: bool = False

    @property
    def unreadable(self) -> Sequence[FileReport]:
        """The files that cannot be read with these choices."""
        return [report for report in self.reports if report.outcome is FileOutcome.UNREADABLE]

    @property
    def fields(self) -> Sequence[str]:
        """The fields that a column of these tables can be mapped to."""
        role = FileRole(self.choices.role) if self.choices.role else self.reports[0].role
        return (_VOCABULARY_BY_ROLE.get(role, LINES) if role else LINES).fields

    def apply_choices(self, imports: Imports, choices: LayoutChoices) -> None:
        """Repeat the dry run with these choices. A role with other fields drops the chosen columns."""
        if replace(self, choices=choices).fields != self.fields:
            choices = replace(choices, columns={})
        if choices != self.choices:
            self.reports = _import_files(imports, self.sources, choices, dry_run=True)
            self.choices = choices


@dataclass
class StagedImport:
    """An upload that waits for confirmation.

    `layouts` holds its tables by layout, and `other_files` everything without columns to map. `unopened`
    reports the archives, or members of archives, that gave no file.
    """

    layouts: Sequence[StagedFiles]
    other_files: StagedFiles
    unopened: Sequence[FileReport]
    lock: threading.Lock = field(default_factory=threading.Lock)

    def require_choices(self) -> None:
        """Refuse to go on while a table cannot be read, unless the user has said to leave it out."""
        for group in self.layouts:
            if group.unreadable and not group.leave_unreadable:
                raise InputError("unreadable.choice_needed", file=group.unreadable[0].file)

    def commit(self, imports: Imports, user: str, progress: Progress) -> Iterator[FileReport]:
        """Import the files: all without choices as one import, and each layout with choices as another."""
        yield from self.unopened
        groups, no_choices = [self.other_files, *self.layouts], LayoutChoices()
        without_choices = [
            source for group in groups if group.choices == no_choices for source in group.sources
        ]
        with_choices = [(group.sources, group.choices) for group in groups if group.choices != no_choices]
        for sources, choices in [(without_choices, no_choices), *with_choices]:
            yield from _import_files(imports, sources, choices, user=user, progress=progress)


def contains_tables(uploads: Sequence[Source]) -> bool:
    """Whether any of the files is a table whose columns the user can map."""
    return any(file.report and file.format in _TABLE_FORMATS for file in read(*uploads))


def stage_import(imports: Imports, uploads: Sequence[Source], progress: Progress = silent) -> StagedImport:
    """Import the files in a dry run, and group them by layout."""
    reports = _import_files(imports, uploads, LayoutChoices(), dry_run=True, progress=progress)
    sources_by_layout: dict[str, list[Source]] = defaultdict(list)
    reports_by_layout: dict[str, list[FileReport]] = defaultdict(list)
    unopened = []
    for source, report in zip(unpack(uploads), reports, strict=True):
        if not isinstance(source, Source):
            unopened.append(report)
            continue
        is_new_table = report.format in _TABLE_FORMATS and report.outcome is not FileOutcome.DUPLICATE
        layout = report.table.layout if report.table and is_new_table else ""
        sources_by_layout[layout].append(source)
        reports_by_layout[layout].append(report)
    other_files = StagedFiles(sources_by_layout.pop("", []), reports_by_layout[""])
    layouts = [
        StagedFiles(sources, reports_by_layout[layout]) for layout, sources in sources_by_layout.items()
    ]
    return StagedImport(layouts, other_files, unopened)


def _import_files(
    imports: Imports, sources: Sequence[Source], choices: LayoutChoices, **options: Any
) -> Sequence[FileReport]:
    report = imports.add(
        sources,
        choices.role,
        columns=choices.columns,
        date_order=choices.date_order,
        decimal_mark=choices.decimal_mark,
        keep_scans=True,
        **options,
    )
    return report.files
