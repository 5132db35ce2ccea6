"""Rewriting what the trail and the imports remember of a line's pieces, so that both can still be undone."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from kontier.store.migrations.format_0002.pieces import BOOKING_COLUMNS, PrintedLine, Values


@dataclass(slots=True)
class LineHistory:
    """One line's pieces by id, with their rows of `trail` and `overwritten`, the latest first."""

    pieces: dict[int, Values] = field(default_factory=dict)
    trail: list[Values] = field(default_factory=list)
    overwritten: list[Values] = field(default_factory=list)

    @property
    def first_piece(self) -> Values:
        """The row that stays."""
        return self.pieces[min(self.pieces)]

    @property
    def printed(self) -> PrintedLine:
        """Its file's tax key is the one that it had while it was open, before any step."""
        first = self.first_piece
        own_rows = [row for row in self.trail if row["line_id"] == first["id"] and row["before"]]
        earliest = json.loads(own_rows[-1]["before"])["booking"] if own_rows else first
        key = "" if earliest["account"] else earliest["tax_key"]
        return PrintedLine(key)

    def trail_changes(self) -> Iterator[Values]:
        """The trail's rows with the whole line's state before and after each step that is in effect."""
        printed, pieces, line_id = self.printed, dict(self.pieces), self.first_piece["id"]
        for _, step in groupby(self.trail, itemgetter("step")):
            rows, changes = list(step), {"line_id": line_id}
            if rows[0]["is_in_effect"]:
                pieces |= {row["line_id"]: _after(row, pieces.get(row["line_id"], {})) for row in rows}
                parts = printed.joined(_in_order(pieces))["parts"]
                pieces = _before(pieces, rows)
                line = printed.joined(_in_order(pieces))
                earlier = next(json.loads(row["before"]) for row in rows if row["before"])
                booking = {name: line[name] for name in BOOKING_COLUMNS}
                booking |= {"line_id": line_id, "origin": line["origin"] or None, "coding": line["parts"]}
                earlier |= {"booking": booking, "amount": line["amount"], "postponed": line["postponed"]}
                changes |= {"before": json.dumps(earlier), "coding": json.dumps(parts) if parts else ""}
            yield from ({"coding": ""} | row | changes for row in rows)

    def overwritten_rows(self) -> Iterator[Values]:
        """One row for each file's changes to the pieces. The first piece keeps its overruled ones."""
        printed, pieces, line_id = self.printed, dict(self.pieces), self.first_piece["id"]
        for file_id, rows in groupby(self.overwritten, itemgetter("file_id")):
            after = printed.joined(_in_order(pieces))
            for row in rows:
                piece, changes = pieces[int(row["key"])], json.loads(row["changes"])
                if "amount" not in changes and all(piece[name] == new for name, (_, new) in changes.items()):
                    pieces[piece["id"]] = piece | {name: old for name, (old, _) in changes.items()}
                elif piece["id"] == line_id:
                    yield row
            before = printed.joined(_in_order(pieces))
            names = [name for name in (*BOOKING_COLUMNS, "parts") if before[name] != after[name]]
            if changed := {name: (before[name], after[name]) for name in names}:
                yield {"file_id": file_id, "key": str(line_id), "changes": json.dumps(changed)}

    def joined(self) -> Values:
        """The line as it is now."""
        pieces, printed = _in_order(self.pieces), self.printed
        return printed.joined(pieces) | {
            "id": self.first_piece["id"],
            "batch": max(piece["batch"] for piece in pieces),
            "printed_key": printed.tax_key,
        }


def _in_order(pieces: dict[int, Values]) -> list[Values]:
    return [pieces[piece_id] for piece_id in sorted(pieces)]


def _after(row: Values, later: Values) -> Values:
    """A piece as a step left it."""
    recorded = {name: row[name] for name in ("account", "tax_key", "cost_centre", "amount")}
    state = {"origin": "decision" if row["account"] else "", "postponed": row["action"] == "postpone"}
    return later | recorded | state | {"once": bool(row["once"])}


def _before(pieces: dict[int, Values], step: list[Values]) -> dict[int, Values]:
    """The pieces before a step, without those that it made."""
    earlier = dict(pieces)
    for row in step:
        if not row["before"]:
            del earlier[row["line_id"]]
            continue
        before = json.loads(row["before"])
        state = {"origin": before["booking"]["origin"] or "", "postponed": before["postponed"]}
        earlier[row["line_id"]] = before["booking"] | state | {"amount": before["amount"]}
    return earlier
