"""Writing a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from kontier.domain.problems import ConflictError, InputError

Target = str | os.PathLike[str]

_SQLITE_START = b"SQLite format 3\0"


def save(target: Target, content: Iterable[bytes], replace: bool) -> None:
    """Write beside the target, and give the file its name once it is complete."""
    path = Path(target)
    try:
        if path.exists():
            _refuse_to_overwrite(path, replace)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".kontier-") as scratch:
            draft = Path(scratch, "draft")
            with draft.open("wb") as file:
                file.writelines(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        remedy = "Check the folder and your permissions, and close the file in other programs."
        raise InputError(f"It cannot be written: {error.strerror}.", remedy, str(path)) from None


def _refuse_to_overwrite(path: Path, replace: bool) -> None:
    if not path.is_file():
        raise InputError("This is not a file.", "Name the file to write.", str(path))
    with path.open("rb") as file:
        if file.read(len(_SQLITE_START)) == _SQLITE_START:
            raise ConflictError(
                "These are books, which no export overwrites.", "Name another file.", str(path)
            )
    if not replace:
        raise ConflictError(
            "The file exists already.", "Name another, or add --replace to overwrite it.", str(path)
        )
