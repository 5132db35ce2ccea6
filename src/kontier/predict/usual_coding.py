"""The tax key and cost centre that go with an account."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from kontier.domain.suggestions import Path
from kontier.graph.codes import Array
from kontier.graph.paths import ColumnarGraph
from kontier.predict.history import History

_NEWEST = 300
_DECAY = 0.7
# The paths on which a booked line should match the query line, most important first.
_MATCH_PATHS = {"tax_key": (Path.VAT_RATE, Path.SUPPLIER), "cost_centre": (Path.AREA, Path.SUPPLIER)}


def usual_coding(
    history: History, graph: ColumnarGraph, pairs: Iterable[tuple[int, str]]
) -> dict[tuple[int, str], list[str]]:
    """For each row and account: the tax key and cost centre lately usual on the lines most like it."""
    rows_by_account = defaultdict(list)
    for row, account in pairs:
        rows_by_account[account].append(row)
    codings: dict[tuple[int, str], list[str]] = {}
    for label, account in enumerate(history.accounts):
        if rows := rows_by_account.get(account):
            booked = np.flatnonzero(history.labels == label)[: -_NEWEST - 1 : -1]
            if len(booked):
                usual = [_usual(history, graph, name, rows, booked) for name in _MATCH_PATHS]
                codings |= {(row, account): list(coding) for row, *coding in zip(rows, *usual, strict=True)}
    return codings


def _usual(history: History, graph: ColumnarGraph, name: str, rows: list[int], booked: Array) -> list[str]:
    """The usual value in one column for each row: a vote among the most similar lines, newest first."""
    values, places = np.unique(history.columns[name][booked], return_inverse=True)
    if len(values) == 1:
        return [history.texts[values[0]]] * len(rows)
    match_rank = np.zeros((len(rows), len(booked)), np.int8)
    for path in _MATCH_PATHS[name]:
        query_codes = graph.values[path].codes[rows, None]
        match_rank = 2 * match_rank + ((history.columns[path][booked] == query_codes) & (query_codes != 0))
    closest = match_rank == match_rank.max(axis=1, keepdims=True)
    votes = (closest * _DECAY ** np.cumsum(closest, axis=1) * history.columns["weight"][booked]) @ np.eye(
        len(values)
    )[places]
    return [history.texts[value] for value in values[votes.argmax(axis=1)]]
