"""The comparisons of linked invoices with their entries, from what format 0001 made of the journal."""

import json
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

_Values = dict[str, Any]

_LINKS = """
    SELECT invoice_id, entries.id FROM entries JOIN invoices ON invoices.id = invoice_id
    WHERE source <> 'history' ORDER BY entries.id
"""
_LINES = """
    SELECT id, invoice_id, amount, account, origin, tax_key, cost_centre, once FROM lines
    WHERE invoice_id IN (SELECT invoice_id FROM entries)
"""
_DECIDED_SINCE = """
    SELECT lines.invoice_id FROM trail JOIN lines ON lines.id = trail.line_id
    JOIN entries ON entries.invoice_id = lines.invoice_id
    JOIN files ON files.id = entries.file_id JOIN imports ON imports.id = files.import_id
    WHERE trail.at > imports.at
"""
_REBOOKINGS = """SELECT key, changes FROM overwritten WHERE "table" = 'lines' ORDER BY file_id DESC"""


def earlier_comparisons(connection: sa.Connection, parts: Sequence[_Values]) -> list[_Values]:
    """A row for each linked invoice. One without a basis is compared again, its rebookings taken back first.

    That is any invoice decided before its journal came. A later decision stays.
    """
    entry_ids, lines, rebookings = defaultdict(list), defaultdict(list), defaultdict(list)
    for invoice_id, entry_id in connection.execute(sa.text(_LINKS)):
        entry_ids[invoice_id].append(entry_id)
    for line in connection.execute(sa.text(_LINES)):
        lines[line.invoice_id].append(line)
    for key, changes in connection.execute(sa.text(_REBOOKINGS)):
        rebookings[int(key)].append(json.loads(changes))
    codings = defaultdict(list)
    for part in parts:
        codings[part["line_id"]].append(json.loads(part["details"]) | {"account": part["account"]})
    decided_since, rows = set(connection.scalars(sa.text(_DECIDED_SINCE))), []
    for invoice_id, ids in entry_ids.items():
        own = lines[invoice_id]
        if invoice_id not in decided_since and any(line.origin in ("decision", "journal") for line in own):
            rebooked = (line for line in own if line.id in rebookings)
            basis, corrections = (
                "",
                [_correction(one, codings[one.id], rebookings[one.id]) for one in rebooked],
            )
        else:
            net = sum(Decimal(line.amount or 0) for line in own)
            basis, corrections = " ".join(map(str, (round(100 * net), *ids))), []
        rows.append({"invoice_id": invoice_id, "basis": basis, "corrections": json.dumps(corrections)})
    return rows


def _correction(
    line: sa.Row[Any], coding: list[_Values], rebookings: Sequence[_Values]
) -> tuple[_Values, _Values]:
    """A line's booking before these changes, of which the latest comes first, and as it is."""
    after = {name: getattr(line, name) for name in ("account", "tax_key", "cost_centre")}
    after |= {"line_id": line.id, "origin": line.origin, "once": bool(line.once), "parts": coding}
    before = dict(after)
    for changes in rebookings:
        if all(before.get(name) == new for name, (_, new) in changes.items()):
            before |= {name: old for name, (old, _) in changes.items()}
    return _as_booking(before), _as_booking(after)


def _as_booking(values: _Values) -> _Values:
    booking = values | {"origin": values["origin"] or None}
    booking["coding"] = booking.pop("parts")
    return booking
