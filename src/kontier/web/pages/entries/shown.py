"""A posted document with what its templates need beside it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from kontier import Books
from kontier.domain.documents import PostedDocument
from kontier.domain.entries import DocumentState
from kontier.domain.flags import Flag
from kontier.domain.match_summary import DocumentMatches
from kontier.domain.problems import NotFoundError
from kontier.domain.stored import InvoiceSource, StoredLine
from kontier.domain.tax import TaxTreatment
from kontier.wording.comparison import Side, sides_of


@dataclass(frozen=True)
class ShownDocument:
    """A document for a page. The books are asked only for what the page shows."""

    books: Books
    document: PostedDocument

    @property
    def has_left(self) -> bool:
        """Whether it is exported or in the ledger, so that only its note can change."""
        return self.document.state in (DocumentState.EXPORTED, DocumentState.IN_LEDGER)

    @property
    def flags(self) -> Sequence[Flag]:
        """The flags that people can still act on."""
        return self.document.entry.flags

    @cached_property
    def lines(self) -> Mapping[int, StoredLine]:
        return {stored.line.id: stored for stored in self.document.stored.lines}

    @cached_property
    def account_names(self) -> Mapping[str, str]:
        """The names of the entry's accounts, as far as the chart has them."""
        entry, names = self.document.entry, {}
        for number in {row.account for row in entry.rows} | {release.account for release in entry.releases}:
            with suppress(NotFoundError):
                names[number] = self.books.accounts.get(number).name
        return names

    @cached_property
    def deposit_candidates(self) -> Sequence[PostedDocument]:
        return self.books.entries.deposit_candidates(self.document.stored.id)

    @cached_property
    def matches(self) -> DocumentMatches | None:
        """Its records and the ledger's entries. A journal's stand-in has none."""
        stored = self.document.stored
        return None if stored.source is InvoiceSource.JOURNAL else self.books.matches.of(stored.id)

    @property
    def keyed_flag(self) -> Flag | None:
        """The flag that the keys answer: the first that compares two documents and has answers."""
        return next((flag for flag in self.flags if flag.other_id and flag.answers), None)

    def sides(self, flag: Flag) -> tuple[Side, ...]:
        """This document and the other that a flag names, or nothing if it names none."""
        for other in self.books.entries.by_ids([flag.other_id]) if flag.other_id else ():
            return sides_of(self.document, other)
        return ()

    def sole_treatment(self, line_id: int) -> TaxTreatment | None:
        """The treatment of a whole line, as stated or else as concluded. None if its parts differ."""
        treatments = {part.treatment for part in self.lines[line_id].coding}
        if not any(treatments):
            posted = (
                item.allocation.treatment for item in self.document.entry.items if item.line_id == line_id
            )
            treatments = {treatment and treatment.deducting(None) for treatment in posted}
        return treatments.pop() if len(treatments) == 1 else None

    def is_answerable(self, flag: Flag) -> bool:
        """Whether a flag can be answered yet. One on an open line stems from a mere trial."""
        return not flag.line_id or bool(self.lines[flag.line_id].line.account)
