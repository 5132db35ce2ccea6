"""Where a document came from, and where it went."""

import datetime
from dataclasses import dataclass

from kontier.domain.entries import DocumentState
from kontier.domain.exports import Batch
from kontier.domain.journal import JournalEntry


@dataclass(frozen=True, slots=True)
class Arrival:
    """A file, and the import that brought it."""

    file_id: int
    file: str
    has_original: bool
    import_id: int
    at: datetime.datetime
    user: str


@dataclass(frozen=True, slots=True)
class Decider:
    """A person whose decisions stand on so many of a document's lines, and when the last was made."""

    user: str
    at: datetime.datetime
    lines: int


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    """A journal entry that books a document, and the file that it was read from."""

    entry: JournalEntry
    arrival: Arrival | None


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """A document's way: the files that hold it, who decided, its batch, and the ledger's entries.

    `exclusion` says why it posts nothing.
    """

    state: DocumentState
    arrivals: tuple[Arrival, ...]
    deciders: tuple[Decider, ...]
    batch: Batch | None
    ledger: tuple[LedgerEntry, ...]
    exclusion: str
