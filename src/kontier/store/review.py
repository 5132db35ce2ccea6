"""The changes to lines that only people make: postponing, splitting, and taking both back."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from sqlalchemy import Connection, bindparam, exists, func, select

from kontier.store.lines import set_amount
from kontier.store.state import allocate_ids, start_new_epoch, version
from kontier.store.tables.invoices import lines


def postpone(connection: Connection, line_ids: Iterable[int]) -> None:
    """Send open lines to the end of the queue."""
    change = lines.update().values(postponed=True, revision=version(connection).revision)
    if rows := [{"line": line_id} for line_id in line_ids]:
        connection.execute(change.where(lines.c.id == bindparam("line")), rows)


def split_line(connection: Connection, line_id: int, amounts: Sequence[Decimal]) -> list[int]:
    """Split a line into these amounts, and return the ids of all parts.

    The line keeps the first amount. Each other amount becomes a copy of it at the end of its invoice.
    """
    line = connection.execute(select(lines).where(lines.c.id == line_id)).one()
    last_position = connection.execute(
        select(func.max(lines.c.position)).where(lines.c.invoice_id == line.invoice_id)
    )
    ids = allocate_ids(connection, lines, len(amounts) - 1)
    template = {
        **line._asdict(),
        "split_from": line.split_from or line_id,
        "whole_amount": None,
        "quantity": None,
    }
    parts = enumerate(zip(ids, amounts[1:], strict=True), last_position.scalar_one() + 1)
    rows = [
        template | {"id": part_id, "amount": amount, "position": position}
        for position, (part_id, amount) in parts
    ]
    connection.execute(lines.insert(), rows)
    change = lines.update().values(amount=amounts[0], whole_amount=line.whole_amount or line.amount)
    connection.execute(change.where(lines.c.id == line_id))
    return [line_id, *ids]


def undo_split(connection: Connection, line_id: int, amount: Decimal | None, part_ids: Sequence[int]) -> None:
    """Undo a split: delete the parts, and give the line its earlier amount."""
    connection.execute(lines.delete().where(lines.c.id.in_(part_ids)))
    set_amount(connection, line_id, amount)
    if not connection.scalar(select(exists().where(lines.c.split_from == line_id))):
        connection.execute(lines.update().where(lines.c.id == line_id).values(whole_amount=None))
    start_new_epoch(connection)
