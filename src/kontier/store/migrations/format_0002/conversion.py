"""Replacing pieces by whole lines in every table that knows of them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, text

from kontier.store.migrations.format_0002.line_history import LineHistory
from kontier.store.migrations.format_0002.pieces import Values

# Only a step of review or a later import can have split a line or given it a tax key of its own.
_CHANGED_LINES = """
    SELECT * FROM lines WHERE id IN (
        SELECT line_id FROM trail
        UNION SELECT CAST(key AS INTEGER) FROM overwritten WHERE "table" = 'lines'
    ) OR split_from <> 0 OR whole_amount IS NOT NULL
"""
_TRAIL = """
    SELECT id, step, action, line_id, amount, account, tax_key, cost_centre, once, "before",
        action <> 'undo' AND NOT EXISTS (SELECT 1 FROM trail later WHERE later.undoes = trail.step)
        AS is_in_effect
    FROM trail ORDER BY id DESC
"""
_OVERWRITTEN = (
    """SELECT file_id, key, changes FROM overwritten WHERE "table" = 'lines' ORDER BY file_id DESC"""
)
_UPDATE_LINE = """
    UPDATE lines SET amount = :amount, account = :account, origin = :origin, tax_key = :tax_key,
        cost_centre = :cost_centre, once = :once, postponed = :postponed, batch = :batch,
        printed_key = :printed_key
    WHERE id = :id
"""
_UPDATE_TRAIL = 'UPDATE trail SET line_id = :line_id, "before" = :before, coding = :coding WHERE id = :id'
_INSERT_OVERWRITTEN = """
    INSERT INTO overwritten (file_id, "table", key, changes) VALUES (:file_id, 'lines', :key, :changes)
"""
_SPLIT_INVOICES = "SELECT invoice_id FROM lines WHERE split_from <> 0"
_PIECES = "SELECT id FROM lines WHERE split_from <> 0"


def join_pieces(connection: Connection) -> list[Values]:
    """Make one line of each split line's pieces, and return the rows for `parts`."""
    histories = _read_histories(connection)
    lines = [history.joined() for history in histories]
    connection.execute(text("UPDATE lines SET printed_key = tax_key WHERE account = '' AND tax_key <> ''"))
    _write(connection, _UPDATE_LINE, lines)
    _write(connection, _UPDATE_TRAIL, (row for history in histories for row in history.trail_changes()))
    connection.execute(text("""DELETE FROM overwritten WHERE "table" = 'lines'"""))
    overwritten = (row for history in histories for row in history.overwritten_rows())
    _write(connection, _INSERT_OVERWRITTEN, overwritten)
    _close_up_positions(connection)
    _move_questions(connection)
    connection.execute(text(f"DELETE FROM repeats WHERE line_id IN ({_PIECES})"))
    connection.execute(text("DELETE FROM lines WHERE split_from <> 0"))
    return [
        {
            "line_id": line["id"],
            "position": position,
            "account": part["account"],
            "details": json.dumps(part | {"account": ""}),
        }
        for line in lines
        for position, part in enumerate(line["parts"], 1)
    ]


def _read_histories(connection: Connection) -> list[LineHistory]:
    by_line: dict[int, LineHistory] = defaultdict(LineHistory)
    by_piece = {}
    for row in _read(connection, _CHANGED_LINES):
        history = by_piece[row["id"]] = by_line[row["split_from"] or row["id"]]
        history.pieces[row["id"]] = row | {name: bool(row[name]) for name in ("once", "postponed")}
    for row in _read(connection, _TRAIL):
        if row["line_id"] in by_piece:
            by_piece[row["line_id"]].trail.append(row)
    for row in _read(connection, _OVERWRITTEN):
        if int(row["key"]) in by_piece:
            by_piece[int(row["key"])].overwritten.append(row)
    return list(by_line.values())


def _close_up_positions(connection: Connection) -> None:
    """Number the lines that were appended after a split as if it had taken no position."""
    query = f"SELECT * FROM lines WHERE invoice_id IN ({_SPLIT_INVOICES}) ORDER BY position"
    new_positions: dict[int, dict[int, int]] = defaultdict(dict)  # by invoice and old position
    by_line: dict[int, dict[int, int]] = defaultdict(dict)  # by invoice and line id
    for row in _read(connection, query):
        positions = by_line[row["invoice_id"]]
        position = positions.setdefault(row["split_from"] or row["id"], len(positions) + 1)
        new_positions[row["invoice_id"]][row["position"]] = position
    moved = [
        {"id": line_id, "position": position}
        for positions in by_line.values()
        for line_id, position in positions.items()
    ]
    _write(connection, "UPDATE lines SET position = :position WHERE id = :id", moved)
    _write(connection, "UPDATE trail SET position = :position WHERE line_id = :id", moved)
    _renumber_readings(connection, new_positions)


def _renumber_readings(connection: Connection, new_positions: Mapping[int, Mapping[int, int]]) -> None:
    query = (
        f"SELECT invoice_id, reading FROM outcomes WHERE reading <> '' AND invoice_id IN ({_SPLIT_INVOICES})"
    )
    rows = _read(connection, query)
    for row in rows:
        reading, positions = json.loads(row["reading"]), new_positions[row["invoice_id"]]
        reading["lines"] = [positions[old] for old in reading["lines"] if old in positions]
        row["reading"] = json.dumps(reading)
    _write(connection, "UPDATE outcomes SET reading = :reading WHERE invoice_id = :invoice_id", rows)


def _move_questions(connection: Connection) -> None:
    """Give a line the question on its first open piece."""
    query = """
        SELECT lines.id, split_from FROM questions JOIN lines ON lines.id = line_id
        WHERE split_from <> 0 AND split_from NOT IN (SELECT line_id FROM questions) ORDER BY lines.id DESC
    """
    first_pieces = {row["split_from"]: row for row in _read(connection, query)}
    _write(
        connection, "UPDATE questions SET line_id = :split_from WHERE line_id = :id", first_pieces.values()
    )


def _read(connection: Connection, query: str) -> list[Values]:
    return [dict(row) for row in connection.execute(text(query)).mappings()]


def _write(connection: Connection, statement: str, rows: Iterable[Values]) -> None:
    if parameters := list(rows):
        connection.execute(text(statement), parameters)
