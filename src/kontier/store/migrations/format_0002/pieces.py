"""Joining the pieces of a line into one line with a coding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

Values = dict[str, Any]
"""A piece's or a line's columns by name, with amounts as text."""

BOOKING_COLUMNS = ("account", "origin", "tax_key", "cost_centre", "once")

_ORIGINS_BY_RANK = ("journal", "decision", "history", "likely", "certain", "")


@dataclass(frozen=True, slots=True)
class PrintedLine:
    """A line with the tax key that its file gave it."""

    tax_key: str

    def joined(self, pieces: Sequence[Mapping[str, Any]]) -> Values:
        """The columns and the `parts` of the line that these pieces make up."""
        largest = max(pieces, key=lambda piece: abs(Decimal(piece["amount"] or 0)))
        line = {name: largest[name] for name in (*BOOKING_COLUMNS, "amount", "postponed")}
        if len(pieces) == 1:
            key = self._stated_key(largest) if largest["origin"] == "decision" else None
            return line | {"parts": [] if key is None else [_part(largest, None, key)]}
        line["amount"] = str(sum(Decimal(piece["amount"]) for piece in pieces))
        line["once"] = any(piece["once"] for piece in pieces)
        line["postponed"] = any(piece["postponed"] for piece in pieces)
        line["origin"] = min((piece["origin"] for piece in pieces), key=_ORIGINS_BY_RANK.index)
        if not all(piece["account"] for piece in pieces):
            line |= {"account": "", "origin": "", "tax_key": self.tax_key}
        key_of = self._stated_key if line["origin"] in ("decision", "") else _own_key
        return line | {"parts": [_part(piece, piece["amount"], key_of(piece)) for piece in pieces]}

    def _stated_key(self, piece: Mapping[str, Any]) -> str | None:
        """A piece's tax key. A blank one is None, unless it takes the place of the file's."""
        key: str = piece["tax_key"]
        return key if key or (piece["account"] and self.tax_key) else None


def _own_key(piece: Mapping[str, Any]) -> str | None:
    return str(piece["tax_key"])


def _part(piece: Mapping[str, Any], amount: str | None, tax_key: str | None) -> Values:
    return {
        "account": piece["account"],
        "amount": amount,
        "tax_key": tax_key,
        "cost_centre": piece["cost_centre"] or None,
    }
