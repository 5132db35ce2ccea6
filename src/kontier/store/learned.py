"""Queries that only the predictor needs."""

from sqlalchemy import BigInteger, Connection, cast, func, select

from kontier.domain.lines import Line
from kontier.store.lines import stored_where
from kontier.store.tables.invoices import lines


def checksum(connection: Connection) -> tuple[int, int]:
    """How many lines teach, and the sum of id times revision over them."""
    products = func.sum(cast(lines.c.id, BigInteger) * lines.c.revision)
    count, total = connection.execute(
        select(func.count(), products).where(lines.c.account != "", ~lines.c.once)
    ).one()
    return count, int(total or 0)


def open_siblings(connection: Connection, line: Line) -> list[Line]:
    """The open lines of a line's invoice."""
    found = stored_where(connection, lines.c.invoice_id, [line.invoice_id])
    return [each.line for each in found if not each.line.account]
