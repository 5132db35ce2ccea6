"""Undoing an import: removing what its files added, and restoring what they overwrote."""

from collections.abc import Collection, Sequence

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, exists, func, or_, select

from kontier.domain.coding import Coding
from kontier.domain.lines import Origin
from kontier.store import bulk, codings
from kontier.store.imports import remove_empty_imports
from kontier.store.state import get_setting, put_setting, start_new_epoch, version
from kontier.store.tables import all_tables
from kontier.store.tables.imports import files, overwritten
from kontier.store.tables.invoices import invoices, lines, parts
from kontier.store.tables.journal import entries
from kontier.store.tables.ledger import accounts, aliases, suppliers
from kontier.store.tables.matching import file_overlaps, records


class FileRemoval:
    """The removal of an import's files, or of one of them. Call `pass_to_copies` before the others."""

    def __init__(self, connection: Connection, import_id: int, file_id: int | None) -> None:
        self._connection = connection
        self._import_id = import_id
        chosen = select(files.c.id).where(files.c.import_id == import_id).correlate(None)
        self._files: Select[int] = chosen if file_id is None else chosen.where(files.c.id == file_id)
        self.file_ids = set(connection.scalars(self._files))

    def pass_to_copies(self) -> None:
        """Let each file whose bytes another import holds too live on as that one's, and remove the copy."""
        query = select(*files.c["id", "copy_of", "import_id", "name"]).where(files.c.copy_of.in_(self._files))
        copies = self._connection.execute(
            query.where(files.c.id.not_in(self._files)).order_by(files.c.id.desc())
        )
        for copy in {copy.copy_of: copy for copy in copies}.values():
            self._connection.execute(files.delete().where(files.c.id == copy.id))
            change = files.update().values(import_id=copy.import_id, name=copy.name)
            self._connection.execute(change.where(files.c.id == copy.copy_of))
            self.file_ids.remove(copy.copy_of)

    def count_lines(self) -> int:
        """How many lines the books have from files, which leaves out the stand-ins."""
        return self._connection.execute(select(func.count()).where(lines.c.file_id != 0)).scalar_one()

    def count_decided_and_exported(self) -> tuple[int, int]:
        """How many of the lines to be removed were decided by a person, and how many exported."""
        is_split_and_open = (lines.c.account == "") & lines.c.id.in_(select(parts.c.line_id))
        decided, exported = (lines.c.origin == Origin.DECISION.value) | is_split_and_open, lines.c.batch != 0
        query = select(func.count().filter(decided), func.count().filter(exported))
        row = self._connection.execute(query.where(lines.c.file_id.in_(self._files))).one()
        return row[0], row[1]

    def remove(self) -> None:
        """Remove what the files added besides journal entries, and restore what they changed."""
        execute = self._connection.execute
        execute(
            lines.delete().where(
                lines.c.invoice_id.in_(select(invoices.c.id).where(invoices.c.file_id.in_(self._files)))
            )
        )
        execute(invoices.delete().where(invoices.c.file_id.in_(self._files)))
        for column in file_overlaps.c["file_id", "other_file_id"]:
            execute(file_overlaps.delete().where(column.in_(self._files)))
        self._restore_overwritten()
        self._remove_aliases()
        self.remove_unused()
        execute(files.delete().where(files.c.id.in_(self._files)))
        remove_empty_imports(self._connection)
        start_new_epoch(self._connection)

    def _restore_overwritten(self) -> None:
        """Restore the values that the files overwrote, except where they have been changed again since."""
        query = select(overwritten).where(overwritten.c.file_id.in_(self._files))
        rows = self._connection.execute(query.order_by(overwritten.c.file_id.desc())).all()
        still_needed = self._suppliers_used_later(
            [int(row.key) for row in rows if row.table == suppliers.name]
        )
        for row in rows:
            changes = msgspec.json.decode(row.changes)
            if row.table == "settings":
                if get_setting(self._connection, row.key) == changes["value"][1]:
                    put_setting(self._connection, row.key, changes["value"][0])
            elif "parts" in changes:
                self._restore_coding(int(row.key), changes)
            elif row.table != suppliers.name or int(row.key) not in still_needed:
                self._restore_row(row.table, row.key, changes)

    def _remove_aliases(self) -> None:
        from_these_files = aliases.c.file_id.in_(self._files)
        ids = set(self._connection.scalars(select(aliases.c.supplier_id).where(from_these_files)))
        for chunk in bulk.chunks(ids - self._suppliers_used_later(ids)):
            self._connection.execute(
                aliases.delete().where(from_these_files, aliases.c.supplier_id.in_(chunk))
            )

    def _suppliers_used_later(self, ids: Collection[int]) -> set[int]:
        """The given suppliers that a later file uses, since it may rely on their identifiers and aliases."""
        return {
            row.supplier_id
            for table in (invoices, entries, records)
            for row in bulk.select_where_in(
                self._connection,
                select(table.c.supplier_id).where(table.c.file_id > max(self.file_ids, default=0)).distinct(),
                table.c.supplier_id,
                ids,
            )
        }

    def _restore_coding(self, line_id: int, changes: dict[str, Sequence[object]]) -> None:
        before, after = msgspec.convert(changes.pop("parts"), tuple[Coding, Coding])
        is_unchanged = codings.read(self._connection, parts.c.line_id, [line_id]).get(line_id, ()) == after
        if is_unchanged and self._restore_row(lines.name, str(line_id), changes):
            codings.write(self._connection, parts.c.line_id, {line_id: before})

    def _restore_row(self, name: str, key: str, changes: dict[str, Sequence[object]]) -> bool:
        """Restore a row's columns if they are as the file left them, and return whether they were."""
        table = all_tables().tables[name]
        (primary,) = table.primary_key
        unchanged_since = [table.c[column] == after for column, (_, after) in changes.items()]
        values = {column: before for column, (before, _) in changes.items()}
        if table is lines:
            values["revision"] = version(self._connection).revision
            if "amount" in changes:  # parts and exports made since must keep adding up
                unchanged_since.append(~exists().where(parts.c.line_id == lines.c.id) & (lines.c.batch == 0))
        is_the_row = primary == (key if table is accounts else int(key))
        change = table.update().where(is_the_row, *unchanged_since).values(values)
        return bool(self._connection.execute(change).rowcount)

    def remove_unused(self) -> None:
        """Drop the suppliers and accounts that undone files brought and that nothing refers to."""
        columns = [column for table in all_tables().sorted_tables for column in table.c]
        remaining = select(files.c.id).where(files.c.id.not_in(self._files))
        for table, holds, name in ((suppliers, "supplier", "name"), (accounts, "account", "number")):
            orphaned = (table.c.file_id != 0) & table.c.file_id.not_in(remaining)
            in_use: list[ColumnElement[bool]] = [
                table.c[name].in_(select(column).where(column.is_not(None)).correlate(None))
                for column in columns
                if column.info.get("holds") == holds and column.table is not table
            ]
            if table is suppliers:
                in_use += [
                    exists().where(referrer.c.supplier_id == table.c.id)
                    for referrer in (invoices, entries, records)
                ]
            else:
                in_use.append(table.c.number.in_(select(table.c.successor).where(~orphaned).correlate(None)))
            self._connection.execute(table.delete().where(orphaned, ~or_(*in_use)))
