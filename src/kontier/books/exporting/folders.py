"""Putting a batch's files on the disk: all of them, or none."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kontier.domain.files import Source
from kontier.domain.problems import ConflictError, InputError


class AtomicFolder:
    """A folder that appears in one step, once all its files are safely written under a hidden name."""

    def __init__(self, parent: str | os.PathLike[str], name: str, files: Sequence[Source]) -> None:
        self.folder = Path(parent, name)
        self._draft = Path(parent, f".{name}.partial")
        self._files = files

    def prepare(self) -> None:
        """Write the files into the hidden folder. The books must be locked meanwhile."""
        with self._reporting_os_errors():
            if self._is_published():
                return
            if self.folder.exists():
                raise ConflictError("export.folder_in_use", file=str(self.folder))
            self.discard()
            self._draft.parent.mkdir(parents=True, exist_ok=True)
            self._draft.mkdir()
            for file in self._files:
                with (self._draft / file.name).open("xb") as written:
                    written.write(file.content)
                    written.flush()
                    os.fsync(written.fileno())

    def publish(self) -> None:
        """Rename the hidden folder to its final name."""
        with self._reporting_os_errors():
            if not self._is_published():
                self._draft.rename(self.folder)

    def discard(self) -> None:
        """Remove the hidden folder."""
        shutil.rmtree(self._draft, ignore_errors=True)

    def _is_published(self) -> bool:
        """Whether the final folder already holds these very files."""
        paths = {self.folder / file.name: file.content for file in self._files}
        return self.folder.is_dir() and all(
            path.is_file() and path.read_bytes() == content for path, content in paths.items()
        )

    @contextmanager
    def _reporting_os_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.discard()
            raise InputError("export.cannot_write", file=str(self.folder), reason=error.strerror) from error
