"""Storing and removing files' journal entries, and deriving which of them count."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from kontier.domain.accounts import current_account
from kontier.domain.files import Contents
from kontier.domain.stored import StoredEntry
from kontier.matching import versions
from kontier.store import accounts, journal, verdicts
from kontier.store.state import start_new_epoch


class EntryCounts(NamedTuple):
    """How many of a file's entries are new, known and later versions, and a file that has the known ones."""

    added: int
    known: int
    replaced: int
    first_file: int


def store_entries(
    connection: Connection, contents: Contents, supplier_ids: Sequence[int], file_id: int, is_own_export: bool
) -> EntryCounts:
    """Store all of a file's entries. `is_own_export` says that these books exported the very file."""
    ids = journal.new_ids(connection, len(contents.entries))
    new = [StoredEntry(*fields, file_id) for fields in zip(ids, supplier_ids, contents.entries, strict=True)]
    journal.add(connection, new, made=[contents.made] * len(new), own_export=[is_own_export] * len(new))
    replaced_by = choose_versions(connection).replaced_by
    known = [replaced_by[entry_id] for entry_id in ids if entry_id in replaced_by]
    replacing = {entry_id for entry_id in replaced_by.values() if entry_id in ids}
    first_file = journal.by_ids(connection, known[:1])[0].file_id if known else 0
    return EntryCounts(len(ids) - len(known) - len(replacing), len(known), len(replacing), first_file)


def remove_entries(connection: Connection, file_ids: Collection[int]) -> int:
    """Remove these files' entries, and return of how many no other file has a version."""
    ids, replaced_by = set(journal.ids_of_files(connection, file_ids)), journal.replacements(connection)
    outlived = {counting for entry_id, counting in replaced_by.items() if entry_id not in ids}
    parts = {part.id for part in journal.parts(connection)}
    journal.remove(connection, ids)
    choose_versions(connection)
    return len(ids - replaced_by.keys() - outlived - parts)


def choose_versions(connection: Connection) -> versions.Choice:
    """Mark the entries that another file's version replaces."""

    def postings_of(ids: Iterable[int]) -> versions.Postings:
        chart = accounts.chart(connection)
        moved = {old: new for old in chart if (new := current_account(old, chart)) and new != old}
        return {
            entry_id: [
                replace(row, account=moved[row.account]) if row.account in moved else row for row in rows
            ]
            for entry_id, rows in journal.postings_of(connection, ids).items()
        }

    choice = versions.choose(journal.versions(connection), postings_of, verdicts.on_files(connection))
    before = journal.replacements(connection)
    changed = {entry_id for entry_id, _ in before.items() ^ choice.replaced_by.items()}
    journal.update(connection, "replaced_by", {key: choice.replaced_by.get(key, 0) for key in changed})
    if changed:
        start_new_epoch(connection)
    return choice
