"""Amounts that lie far above all that a supplier has billed before."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from kontier.domain.money import cents
from kontier.domain.suggestions import UnusualAmount
from kontier.graph.codes import Array
from kontier.predict.history import FORGOTTEN, History

_MIN_LINES = 5
_FACTOR = 8
"""Below ten, so that a slipped decimal point is noticed."""


def unusual_amounts(
    history: History, suppliers: Array, amounts: Sequence[Decimal | None]
) -> list[UnusualAmount | None]:
    """For each supplier's code and amount, the evidence that it is unusual, if it is."""
    columns = history.columns
    codes, places = np.unique(suppliers, return_inverse=True)
    rows = np.flatnonzero(np.isin(columns["supplier"], codes[codes != 0]))
    rows = rows[(history.labels[rows] != FORGOTTEN) & ~np.isnan(columns["amount"][rows])]
    booked = np.searchsorted(codes, columns["supplier"][rows])
    counts, largest = np.bincount(booked, minlength=len(codes)), np.zeros(len(codes))
    np.maximum.at(largest, booked, np.abs(columns["amount"][rows]))
    return [
        UnusualAmount(cents(Decimal(most)), count)
        if amount and count >= _MIN_LINES and abs(amount) > _FACTOR * most
        else None
        for amount, count, most in zip(
            amounts, counts[places].tolist(), largest[places].tolist(), strict=True
        )
    ]
