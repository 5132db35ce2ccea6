"""A checksum of the training lines, which tells whether a cached model fits the books."""

from sqlalchemy import BigInteger, Connection, cast, func, select

from kontier.store.tables.invoices import lines


def checksum(connection: Connection) -> tuple[int, int]:
    """The number of training lines, and the sum of id times revision over them."""
    products = func.sum(cast(lines.c.id, BigInteger) * lines.c.revision)
    count, total = connection.execute(
        select(func.count(), products).where(lines.c.account != "", ~lines.c.once)
    ).one()
    return count, int(total or 0)
