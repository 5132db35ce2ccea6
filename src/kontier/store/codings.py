"""Reading and writing the parts of codings, for lines and for expert rules.

A part's account has a column, so that it can be searched for and renumbered. The rest of it is JSON, so that
a new field needs no migration.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

import msgspec
from sqlalchemy import Column, Connection, select

from kontier.domain.coding import Coding, Part
from kontier.store import bulk
from kontier.store.state import as_json

_PART = msgspec.json.Decoder(Part)


def read(connection: Connection, owner: Column[int], ids: Iterable[int]) -> dict[int, Coding]:
    """The stored codings of these lines or rules. `owner` is the column of a parts table that names them."""
    table = owner.table
    query = select(owner, table.c.account, table.c.details).order_by(table.c.position)
    parts = defaultdict(list)
    for owner_id, account, details in bulk.select_where_in(connection, query, owner, ids):
        parts[owner_id].append(replace(_PART.decode(details), account=account))
    return {owner_id: tuple(own_parts) for owner_id, own_parts in parts.items()}


def write(connection: Connection, owner: Column[int], codings: Mapping[int, Coding]) -> None:
    """Replace the stored codings of these lines or rules. An empty one leaves none."""
    for chunk in bulk.chunks(codings):
        connection.execute(owner.table.delete().where(owner.in_(chunk)))
    rows = [
        {
            owner.name: owner_id,
            "position": position,
            "account": part.account,
            "details": as_json(replace(part, account="")),
        }
        for owner_id, coding in codings.items()
        for position, part in enumerate(coding, 1)
    ]
    if rows:
        connection.execute(owner.table.insert(), rows)
