"""Joining the pieces of a line into one line with a coding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

Values = dict[str, Any]
"""A piece's or a line's columns by name, with amounts as text."""

BOOKING_COLUMNS = ("account", "origin", "tax_key", "cost_centre", "once")

_ORIGINS_BY_RANK = ("journal", "decision", "history", "likely", "certain", "")
_INPUT_VAT_RATES = {"9": 19, "401": 19, "8": 7, "402": 7, "7": 16}
_RATES_OF_LATE_2020 = {19: 16, 7: 5}


@dataclass(frozen=True, slots=True)
class PrintedLine:
    """What a line's file gave it. `day` is an ISO date, or blank."""

    vat_rate: str | None
    day: str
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
        """A piece's tax key, or None where that says no more than the file did."""
        key = "" if self._follows_from_rate(piece["tax_key"]) else piece["tax_key"]
        overrules_file = piece["account"] and self.tax_key not in ("", piece["tax_key"])
        return key if key or overrules_file else None

    def _follows_from_rate(self, key: str) -> bool:
        rate = _INPUT_VAT_RATES.get(key)
        if rate is None or self.vat_rate is None:
            return False
        is_lowered = "2020-07" <= self.day < "2021"
        return Decimal(self.vat_rate) == (_RATES_OF_LATE_2020.get(rate, rate) if is_lowered else rate)


def _own_key(piece: Mapping[str, Any]) -> str | None:
    return str(piece["tax_key"])


def _part(piece: Mapping[str, Any], amount: str | None, tax_key: str | None) -> Values:
    return {
        "account": piece["account"],
        "amount": amount,
        "tax_key": tax_key,
        "cost_centre": piece["cost_centre"] or None,
    }
