"""A file that an import could not read."""

import datetime
from dataclasses import dataclass

from kontier.domain.problems import Problem


@dataclass(frozen=True, slots=True)
class UnreadableFile:
    """A file that could not be read, with its import and its `problem`.

    `is_kept` says whether the books hold its bytes. `dismissal` is a person's reason for leaving it out.
    """

    id: int
    import_id: int
    imported_at: datetime.datetime
    name: str
    problem: Problem
    is_kept: bool
    dismissal: str = ""
    dismissed_by: str = ""
    dismissed_at: datetime.datetime | None = None
