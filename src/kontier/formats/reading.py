"""Reading any file by its content."""

from collections.abc import Iterable, Iterator

from kontier.domain.files import Contents, ReadOptions, Source
from kontier.domain.problems import InputError, Problem
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.formats.einvoices.wrappers import Wrapper, read_wrapped, recognise
from kontier.formats.sources import Given, unpack

SCAN_FORMATS = (Wrapper.PDF.value, Wrapper.IMAGE.value)
"""The formats of files that have a `problem` because only a person can read them."""

_DEFAULTS = ReadOptions()


def read(source: Source, options: ReadOptions = _DEFAULTS) -> Contents:
    """What the file holds. Bad input comes back as its `problem`, and is never raised."""
    if wrapper := recognise(source.content):
        return read_wrapped(source, wrapper)
    try:
        from kontier.formats.tables.reading import read_table

        return read_table(source, options)
    except InputError as error:
        return Contents(source.name, problem=error.problem.at(source.name))


def read_all(
    given: Given | Iterable[Given], options: ReadOptions = _DEFAULTS, progress: Progress = silent
) -> Iterator[tuple[Source, Contents]]:
    """Every file in these files, folders and archives, in order, with what it holds.

    A file that cannot be opened comes with empty bytes. All is read in this process: an XML invoice takes
    so little time that sending it to a worker and back costs about what the worker saves.
    """
    for done, source in enumerate(unpack(given), 1):
        if isinstance(source, Problem):
            yield Source(source.file, b""), Contents(source.file, problem=source)
        else:
            yield source, read(source, options)
        progress(ProgressStep.READING_FILES, done, 0)
