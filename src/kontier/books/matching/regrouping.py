"""Grouping records into documents anew, after records, verdicts or suppliers have changed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from kontier.books.matching import candidates
from kontier.books.matching.projection import Projection, is_decided
from kontier.books.matching.resemblance import Resemblance
from kontier.domain.documents import UNHANDLED, Handling
from kontier.domain.progress import Progress, silent
from kontier.domain.records import Record
from kontier.domain.stored import InvoiceSource
from kontier.matching.composition import Composition, compose
from kontier.matching.grouping import group
from kontier.store import accounts, documents, history_entries, invoices, matches, records, verdicts
from kontier.store.records import NO_WORK, RecordedDocument, Work


@dataclass(slots=True)
class Regrouped:
    """What regrouping did.

    `groups` has, by record id, the records of each document that was regrouped, and `invoice_ids` its id.
    `undecided` counts by invoice id the decisions that no line took over. `exported` counts the exported
    lines that the remaining records do not bear out. `excluded` are the ids of the excluded documents.
    """

    groups: dict[int, list[Record]] = field(default_factory=dict)
    invoice_ids: dict[int, int] = field(default_factory=dict)
    undecided: Counter[int] = field(default_factory=Counter)
    exported: int = 0
    excluded: set[int] = field(default_factory=set)


def regroup(
    connection: Connection,
    invoice_ids: Iterable[int],
    without_files: Collection[int] = (),
    prevailing: int = 0,
) -> Regrouped:
    """Group these documents' records anew with all that they may match, without some files' records.

    Where decided documents become one, the one with the id `prevailing` keeps its decisions.
    """
    stored = records.load(connection, invoice_ids)
    own = [record for document in stored for record in document.records]
    rivals = candidates.numbered_rivals(connection, own).invoice_ids | candidates.partners(connection, own)
    stored += records.load(connection, rivals - {document.stored.id for document in stored})
    members = [
        record for document in stored for record in document.records if record.file_id not in without_files
    ]
    return _Writer(connection, stored, prevailing).write(_groups(connection, stored, members), [], silent)


def regroup_suppliers(connection: Connection, supplier_ids: Collection[int]) -> None:
    """Group anew the records of suppliers that have been merged or parted."""
    if concerned := candidates.after_supplier_change(connection, supplier_ids):
        regroup(connection, concerned)


def add_records(connection: Connection, incoming: Sequence[Record], progress: Progress = silent) -> Regrouped:
    """Store new records, each in the document that it is proved to belong to or else in one of its own.

    A record that nothing resembles is stored as it is, and is not in the result.
    """
    rivals = candidates.of_incoming(connection, incoming)
    if not rivals.record_ids:
        invoices.add(connection, incoming, progress)
        return Regrouped()
    stored = records.load(connection, rivals.invoice_ids)
    members = [record for document in stored for record in document.records]
    members += [record for record in incoming if record.id in rivals.record_ids]
    alone = [record for record in incoming if record.id not in rivals.record_ids]
    return _Writer(connection, stored).write(_groups(connection, stored, members), alone, progress)


def _groups(
    connection: Connection, stored: Sequence[RecordedDocument], members: Sequence[Record]
) -> list[list[Record]]:
    return group(
        members,
        matches.overlapping_records(connection, {record.file_id for record in members}),
        verdicts.on_records(connection),
        Resemblance(connection).kinship,
        {document.lead.id for document in stored if document.is_exported},
    )


class _Writer:
    """Makes the stored documents agree with new groups of their records."""

    def __init__(
        self, connection: Connection, stored: Sequence[RecordedDocument], prevailing: int = 0
    ) -> None:
        self._connection, self._stored, self._prevailing = connection, stored, prevailing
        self._projection = Projection(connection, accounts.chart(connection))
        self._handling = documents.handling(connection, [document.stored.id for document in stored])
        self._work = {record_id: work for document in stored for record_id, work in document.work.items()}
        self._members: dict[int, list[Record]] = {}  # by invoice id, like the next two
        self._new_handling: dict[int, Handling] = {}
        self._bookings: dict[int, Record | None] = {}
        self._result = Regrouped(
            excluded={key for key, handling in self._handling.items() if handling.exclusion}
        )

    def write(self, groups: Sequence[list[Record]], alone: list[Record], progress: Progress) -> Regrouped:
        """Write a document for each group, and one for each record that stands `alone`."""
        self._result.groups = {record.id: members for members in groups for record in members}
        claims = self._claims()
        staying = {rivals[0] for rivals in claims.values()}
        self._dissolve([document for document in self._stored if document not in staying])
        for first_id, (document, *absorbed) in claims.items():
            self._update(document, self._result.groups[first_id])
            self._adopt_handling(document, absorbed)
        new = self._create([members for members in groups if members[0].id not in claims])
        self._projection.flush()
        invoices.add(self._connection, new + alone, progress)
        for invoice_id, handling in self._new_handling.items():
            documents.put_handling(self._connection, invoice_id, handling)
        decided = {one.stored.id for one in self._stored if any(map(is_decided, one.stored.lines))}
        records.put(self._connection, self._members, self._work, decided | self._projection.decided_ids)
        history_entries.put(self._connection, self._bookings)
        self._result.invoice_ids = {
            record.id: key for key, members in self._members.items() for record in members
        }
        return self._result

    def _heir(self, document: RecordedDocument) -> int:
        """The first record's id of the group that a document lives on in, or 0 if it has no record left.

        A record that is parted from it takes back the id that it gave. One that joins others takes nothing.
        """
        lead, own_ids = document.lead, {record.id for record in document.records}

        def claim(record: Record) -> tuple[bool, ...]:
            is_first = record.id == document.stored.id
            is_parted = is_first and all(other.id in own_ids for other in self._result.groups[record.id])
            return document.is_exported and record is lead, is_parted, record is lead, is_first

        remaining = [record for record in document.records if record.id in self._result.groups]
        if remaining:
            return self._result.groups[max(remaining, key=claim).id][0].id
        first = self._result.groups.get(document.stored.id, [])  # a history that it began as may be back
        is_history = first and all(record.source is InvoiceSource.HISTORY for record in first)
        return first[0].id if is_history and not document.is_exported else 0

    def _claims(self) -> dict[int, list[RecordedDocument]]:
        """By a group's first record id, the documents that live on in it. The first one keeps its id."""

        def weight(document: RecordedDocument) -> tuple[int, ...]:
            stored = document.stored
            return (
                document.is_exported,
                document.lead.id in self._result.groups,
                stored.id not in self._result.excluded,
                any(map(is_decided, stored.lines)),
                stored.id == self._prevailing,
                -stored.id,
            )

        claims = defaultdict(list)
        for document in self._stored:
            if heir := self._heir(document):
                claims[heir].append(document)
        return {
            key: sorted(rivals, key=weight, reverse=True) if rivals[1:] else rivals
            for key, rivals in claims.items()
        }

    def _dissolve(self, dissolved: Sequence[RecordedDocument]) -> None:
        """Remove documents that have no record left, or that another one absorbs."""
        for document in dissolved:
            stored = document.stored
            self._work[document.lead.id] = Work(stored.lines, self._handling.get(stored.id, UNHANDLED))
            self._result.exported += sum(bool(line.batch) for line in stored.lines)
            if document.lead.id not in self._result.groups:
                self._result.undecided[stored.id] += sum(map(is_decided, stored.lines))
        history_entries.put(self._connection, dict.fromkeys(document.stored.id for document in dissolved))
        invoices.remove(self._connection, [document.stored.id for document in dissolved])

    def _update(self, document: RecordedDocument, members: list[Record]) -> None:
        """An exported document stays as it went out, until its batch is withdrawn."""
        stored, lead = document.stored, document.lead
        composed = self._compose(
            stored.id, members, lead if document.is_exported and lead in members else None
        )
        if document.is_exported and _amounts(composed.lead) != _amounts(lead):
            self._result.exported += len(stored.lines)
        work = self._work.get(composed.lead.id, NO_WORK)
        # Overruled lines stay with their record, for the day that it is parted again.
        regainable = () if stored.id == self._prevailing else work.lines
        rewritten = self._projection.update(stored, composed, regainable)
        if work.lines:
            waiting = tuple(line for line in work.lines if line.line.id not in rewritten.line_ids)
            self._work[composed.lead.id] = replace(work, lines=waiting)
        if rewritten.displaced and composed.lead.id != lead.id:
            earlier = self._work.get(lead.id, NO_WORK)
            self._work[lead.id] = replace(earlier, lines=rewritten.displaced + earlier.lines)
        self._result.undecided[stored.id] += rewritten.undecided

    def _compose(self, invoice_id: int, members: list[Record], lead: Record | None = None) -> Composition:
        composed = compose(members, lead)
        self._members[invoice_id], self._bookings[invoice_id] = members, composed.booking
        return composed

    def _adopt_handling(self, document: RecordedDocument, absorbed: Sequence[RecordedDocument]) -> None:
        """A note or a question on an absorbed document must not be lost."""
        own = merged = self._handling.get(document.stored.id, UNHANDLED)
        for other in absorbed:
            merged = _combined(merged, self._handling.get(other.stored.id, UNHANDLED))
        if merged != own:
            self._new_handling[document.stored.id] = merged

    def _create(self, groups: Sequence[list[Record]]) -> list[Record]:
        """Store the documents that once existed, and return the others, each under a free id."""
        taken = invoices.existing_ids(self._connection, [members[0].id for members in groups])
        new = []
        for members in groups:
            is_taken = members[0].id in taken
            invoice_id = invoices.new_ids(self._connection, 1)[0] if is_taken else members[0].id
            composed = self._compose(invoice_id, members)
            if (work := self._work.pop(composed.lead.id, NO_WORK)) == NO_WORK:
                new.append(composed.lead._replace(invoice=composed.invoice, id=invoice_id))
            else:
                own_first = sorted(work.lines, key=lambda stored: stored.line.id)
                self._projection.create(invoice_id, composed, own_first)
                self._new_handling[invoice_id] = work.handling
        return new


def _amounts(record: Record) -> object:
    invoice = record.invoice
    return Counter((line.amount, line.vat_rate) for line in invoice.lines), invoice.gross


def _combined(own: Handling, other: Handling) -> Handling:
    return replace(own, note=own.note or other.note, question=own.question or other.question)
