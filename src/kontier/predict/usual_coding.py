"""The tax key and cost centre that go with an account."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from kontier.domain.suggestions import Path
from kontier.graph.codes import Array
from kontier.graph.paths import PathGraph
from kontier.predict.history import History

_NEWEST = 300
_FADING = 0.7
# What makes a booked line a precedent, most telling first.
_TELLS = {"tax_key": (Path.VAT_RATE, Path.SUPPLIER), "cost_centre": (Path.AREA, Path.SUPPLIER)}


def usual_coding(
    history: History, graph: PathGraph, wanted: Iterable[tuple[int, str]]
) -> dict[tuple[int, str], list[str]]:
    """For each row and account: the tax key and cost centre lately usual on the lines most like it."""
    rows_by_account = defaultdict(list)
    for row, account in wanted:
        rows_by_account[account].append(row)
    found: dict[tuple[int, str], list[str]] = {}
    for label, account in enumerate(history.accounts):
        if rows := rows_by_account.get(account):
            booked = np.flatnonzero(history.labels == label)[: -_NEWEST - 1 : -1]
            if len(booked):
                usual = [_usual(history, graph, name, rows, booked) for name in _TELLS]
                found |= {(row, account): list(each) for row, *each in zip(rows, *usual, strict=True)}
    return found


def _usual(history: History, graph: PathGraph, name: str, rows: list[int], booked: Array) -> list[str]:
    values, places = np.unique(history.columns[name][booked], return_inverse=True)
    if len(values) == 1:
        return [history.texts[values[0]]] * len(rows)
    likeness = np.zeros((len(rows), len(booked)), np.int8)
    for path in _TELLS[name]:
        own = graph.values[path].codes[rows, None]
        likeness = 2 * likeness + ((history.columns[path][booked] == own) & (own != 0))
    closest = likeness == likeness.max(axis=1, keepdims=True)
    votes = (closest * _FADING ** np.cumsum(closest, axis=1) * history.columns["weight"][booked]) @ np.eye(
        len(values)
    )[places]
    return [history.texts[value] for value in values[votes.argmax(axis=1)]]
