"""Putting a batch's files on the disk: all of them, or none."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kontier.domain.files import Source
from kontier.domain.problems import ConflictError, InputError


class Delivery:
    """A folder that appears in one step, once all its files are safely written under a hidden name."""

    def __init__(self, parent: str | os.PathLike[str], name: str, files: Sequence[Source]) -> None:
        self.folder = Path(parent, name)
        self._draft = Path(parent, f".{name}.partial")
        self._files = files

    def prepare(self) -> None:
        """Write the files where nobody takes them for an export. The books must be locked meanwhile."""
        with self._explained():
            if self._is_done():
                return
            if self.folder.exists():
                raise ConflictError(
                    "This folder exists and holds something else.",
                    "Move it away, or choose another place with --to.",
                    str(self.folder),
                )
            self.discard()
            self._draft.parent.mkdir(parents=True, exist_ok=True)
            self._draft.mkdir()
            for file in self._files:
                with (self._draft / file.name).open("xb") as written:
                    written.write(file.content)
                    written.flush()
                    os.fsync(written.fileno())

    def publish(self) -> None:
        """Give the prepared folder its name."""
        with self._explained():
            if not self._is_done():
                self._draft.rename(self.folder)

    def discard(self) -> None:
        """Remove what was prepared."""
        shutil.rmtree(self._draft, ignore_errors=True)

    def _is_done(self) -> bool:
        paths = {self.folder / file.name: file.content for file in self._files}
        return self.folder.is_dir() and all(
            path.is_file() and path.read_bytes() == content for path, content in paths.items()
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.discard()
            raise InputError(
                f"The export cannot be written: {error.strerror}.",
                "Make room, or choose another place with --to, and export again.",
                str(self.folder),
            ) from error
