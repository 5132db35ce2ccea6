"""Writing a file atomically: whole or not at all."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from kontier.domain.problems import ConflictError, InputError

Target = str | os.PathLike[str]

_SQLITE_HEADER = b"SQLite format 3\0"


def save(target: Target, content: Iterable[bytes], replace: bool) -> None:
    """Write a temporary file beside the target, and rename it once it is complete."""
    path = Path(target)
    try:
        if path.exists():
            _check_overwrite(path, replace)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".kontier-") as scratch:
            draft = Path(scratch, "draft")
            with draft.open("wb") as file:
                file.writelines(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError("saving.cannot_write", file=str(path), reason=error.strerror) from None


def _check_overwrite(path: Path, replace: bool) -> None:
    """Refuse to overwrite a folder or books, and any other file unless `replace` is set."""
    if not path.is_file():
        raise InputError("saving.not_a_file", file=str(path))
    with path.open("rb") as file:
        if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
            raise ConflictError("saving.would_overwrite_books", file=str(path))
    if not replace:
        raise ConflictError("saving.file_exists", file=str(path))
