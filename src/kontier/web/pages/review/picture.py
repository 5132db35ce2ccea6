"""The layout of the small picture: from the line, through its values in the graph, to the account."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_ROW = 42
_LEAST_ROWS = 1.4


@dataclass(frozen=True, slots=True)
class Stop:
    """A node between line and account. `kind` is a path of the graph, or the kind of other evidence."""

    kind: str
    value: str


@dataclass(frozen=True, slots=True)
class Route:
    """Stops that together speak for the account, with a `strength` from 0 to 1."""

    stops: tuple[Stop, ...]
    label: str
    strength: float
    url: str = ""


@dataclass(frozen=True, slots=True)
class Picture:
    """How high each stop and each route's label stands."""

    height: float
    stops: Mapping[Stop, float]
    routes: Mapping[Route, float]


def draw(routes: Sequence[Route]) -> Picture:
    """Routes share the stops that they have in common, and are ordered so that few edges cross."""
    stops = list(dict.fromkeys(stop for route in routes for stop in route.stops))
    ordered = sorted(routes, key=lambda route: sum(map(stops.index, route.stops)) / len(route.stops))
    height = _ROW * max(len(stops), len(routes) * 0.7, _LEAST_ROWS)
    return Picture(
        height,
        {stop: height * (row + 0.5) / len(stops) for row, stop in enumerate(stops)},
        {route: height * (row + 0.5) / len(routes) for row, route in enumerate(ordered)},
    )
