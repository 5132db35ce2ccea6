"""Reading files without importing them."""

from collections.abc import Iterator
from os import PathLike

from kontier.domain.files import Contents, ReadOptions, Source
from kontier.domain.progress import Progress, silent


def read(
    *files: str | PathLike[str] | Source, options: ReadOptions | None = None, progress: Progress = silent
) -> Iterator[Contents]:
    """What each file in these files, folders and ZIP archives holds, in order. Nothing is stored.

    A file that cannot be read is not an error here: it comes back with its `problem`.
    """
    from kontier.formats.reading import read_all

    for _, contents in read_all(files, options or ReadOptions(), progress):
        yield contents
