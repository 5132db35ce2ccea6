"""Turning what the user gave, be it files, folders or ZIP archives, into single files."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from kontier.domain.files import Source
from kontier.domain.problems import InputError, Problem
from kontier.formats import limits
from kontier.i18n.messages import Message

Given = str | os.PathLike[str] | Source

_ZIP_START = (b"PK\x03\x04", b"PK\x05\x06")
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_CLUTTER_STARTS = (".", "~$", "__MACOSX")
_CLUTTER_NAMES = {"thumbs.db", "desktop.ini"}
_BOOKS_SUFFIXES = (
    ".kontier",
    ".kontier-wal",
    ".kontier-shm",
    ".kontier.cache",
)  # books in the client's folder
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_ENCRYPTED = 0x1
# Python unpacks the other methods without a bound, whatever size the archive declares.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def unpack(given: Given | Iterable[Given]) -> Iterator[Source | Problem]:
    """Each single file, or why it cannot be read. Nothing is ever written to disk.

    Folders are taken in the order of their names, without the hidden files that systems leave in them.
    A file from an archive is named `archive.zip/inner/name.xml`.
    """
    for item in [given] if isinstance(given, str | os.PathLike | Source) else given:
        if isinstance(item, Source):
            name, files = item.name, _unpack_source(item, _UnpackBudget(), depth=0)
        else:
            name, files = _storable_name(os.fspath(item)), _unpack_path(os.fspath(item))
        yield next(files, None) or Problem("file.no_files", file=name)
        yield from files


@dataclass(slots=True)
class _UnpackBudget:
    """The files and bytes that an archive has unpacked to so far, with the archives inside it."""

    files: int = 0
    size: int = 0

    def charge(self, members: list[zipfile.ZipInfo]) -> None:
        """Count these members, and refuse them if that passes a limit."""
        files = self.files + len(members)
        size = self.size + sum(member.file_size for member in members)
        if files > limits.ZIP_FILES:
            raise InputError("limit.zip_files", limit=limits.ZIP_FILES)
        limits.check_size(size, limits.UNPACKED_BYTES, Message("limit.unpacked_zip"))
        self.files, self.size = files, size


def _unpack_path(path: str) -> Iterator[Source | Problem]:
    try:
        if Path(path).is_dir():
            yield from _unpack_folder(path)
        else:
            yield from _unpack_file(path)
    except (OSError, ValueError) as error:
        yield _access_problem(path, error)


def _unpack_folder(path: str) -> Iterator[Source | Problem]:
    with os.scandir(path) as listing:
        entries = sorted(
            (entry for entry in listing if not _is_clutter(entry.name)), key=lambda entry: entry.name
        )
    for entry in entries:
        try:
            if entry.is_dir(follow_symlinks=False):
                yield from _unpack_folder(entry.path)
            elif entry.is_file():
                yield from _unpack_file(entry.path)
        except OSError as error:
            yield _access_problem(entry.path, error)


def _unpack_file(path: str) -> Iterator[Source | Problem]:
    name = _storable_name(path)
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (a Path costs as much as reading a small invoice)
            content = _read_bounded(file, os.fstat(file.fileno()).st_size)
    except InputError as error:
        yield error.problem.at(name)
    else:
        yield from _unpack_source(Source(name, content), _UnpackBudget(), depth=0)


def _read_bounded(file: IO[bytes], declared_size: int) -> bytes:
    limits.check_size(declared_size, limits.FILE_BYTES)
    return file.read(declared_size or limits.FILE_BYTES + 1)  # a pipe declares no size


def _unpack_source(source: Source, budget: _UnpackBudget, depth: int) -> Iterator[Source | Problem]:
    """The source itself, or its members if it is an archive and no spreadsheet."""
    try:
        limits.check_size(len(source.content), limits.FILE_BYTES)
        archive = _open_archive(source, budget, depth)
    except InputError as error:
        yield error.problem.at(source.name)
        return
    if archive is None:
        yield source
        return
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        parts = [part for part in PurePosixPath(member.filename.replace("\\", "/")).parts if part.strip("./")]
        if not parts or member.is_dir() or any(map(_is_clutter, parts)):
            continue
        name = "/".join([source.name, *parts])
        try:
            content = _read_member(archive, member)
        except InputError as error:
            yield error.problem.at(name)
        else:
            yield from _unpack_source(Source(name, content), budget, depth + 1)


def _open_archive(source: Source, budget: _UnpackBudget, depth: int) -> zipfile.ZipFile | None:
    """The source as a ZIP archive, or None if it is no archive or is a spreadsheet."""
    if not source.content.startswith(_ZIP_START):
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.content))
    except _ZIP_ERRORS:
        raise InputError("file.zip_damaged") from None
    budget.charge(archive.infolist())
    if _OFFICE_PARTS.intersection(archive.namelist()):
        return None
    if depth >= limits.ZIP_DEPTH:
        raise InputError("limit.zip_depth", limit=limits.ZIP_DEPTH)
    return archive


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise InputError("file.zip_encrypted")
    if member.compress_type not in _BOUNDED_METHODS:
        raise InputError("file.zip_unusual_method")
    try:
        with archive.open(member) as file:
            return _read_bounded(file, member.file_size or 1)
    except _ZIP_ERRORS:
        raise InputError("file.zip_member_damaged") from None


def _is_clutter(name: str) -> bool:
    """Whether a file is one that systems, office programs or Kontier itself leave in a folder."""
    return (
        name.startswith(_CLUTTER_STARTS) or name.lower() in _CLUTTER_NAMES or name.endswith(_BOOKS_SUFFIXES)
    )


def _storable_name(path: str) -> str:
    """The path as valid Unicode. Names from old systems may hold bytes that no database takes as text."""
    return path.encode(errors="replace").decode()


def _access_problem(path: str, error: OSError | ValueError) -> Problem:
    if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
        return Problem("file.cannot_open", file=_storable_name(path), detail=error.strerror)
    return Problem("file.not_found", file=_storable_name(path))
