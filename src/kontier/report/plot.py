"""Drawing in SVG. Classes do all the styling, so it works under a strict content security policy."""

import math
from collections.abc import Callable, Iterable, Sequence

from markupsafe import Markup

WIDTH, HEIGHT = 480, 300
Point = tuple[float, float]

_LEFT, _RIGHT, _TOP, _BOTTOM = 64, WIDTH - 22, 36, HEIGHT - 46
_LETTER = 6.3
"""The mean width of a letter, for laying out what the server cannot measure."""


def element(name: str, kind: str, content: str = "", **attributes: float | str) -> Markup:
    """An element of the class `chart-<kind>`. Its content is escaped unless it is markup already."""
    pairs = (
        Markup(' {}="{}"').format(
            key.replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else value
        )
        for key, value in attributes.items()
    )
    return Markup('<{0} class="chart-{1}"{2}>{3}</{0}>').format(name, kind, Markup().join(pairs), content)


def tooltip(text: str) -> Markup:
    """What the browser shows while the pointer rests on the enclosing element."""
    return Markup("<title>{}</title>").format(text)


def picture(label: str, parts: Iterable[Markup]) -> Markup:
    """The whole drawing, which screen readers announce by its label."""
    frame = Markup('<svg class="chart" viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>')
    return frame.format(WIDTH, HEIGHT, label, Markup().join(parts))


def share_ticks(lowest: float) -> list[float]:
    """Round shares from just below this one up to 1."""
    step = next(each for each in (0.01, 0.02, 0.05, 0.1, 0.2) if (1 - lowest) / each <= 5.001)
    return [1 - count * step for count in range(max(math.ceil((1 - lowest) / step - 1e-6), 2), -1, -1)]


class Plot:
    """Axes on which x runs from 0 to 1, and y over the `ticks`."""

    def __init__(self, ticks: Sequence[float], spell: Callable[[float], str], title: str) -> None:
        self._low, self._high, self._legend_at = ticks[0], ticks[-1], float(_LEFT)
        middle = (_TOP + _BOTTOM) / 2
        self.parts = [element("text", "axis", title, x=-middle, y=12, transform="rotate(-90)")]
        for tick in ticks:
            y = self._place((0, tick))[1]
            self.parts.append(element("line", "grid", x1=_LEFT, x2=_RIGHT, y1=y, y2=y))
            self.parts.append(element("text", "tick-y", spell(tick), x=_LEFT - 8, y=y + 4))

    def axis(self, labels: Iterable[tuple[float, str]], title: str) -> None:
        """Label the x axis at these places."""
        for place, label in labels:
            x = self._place((place, 0))[0]
            self.parts.append(element("line", "grid", x1=x, x2=x, y1=_BOTTOM, y2=_BOTTOM + 5))
            self.parts.append(element("text", "tick-x", label, x=x, y=_BOTTOM + 19))
        self.parts.append(element("text", "axis", title, x=(_LEFT + _RIGHT) / 2, y=HEIGHT - 6))

    def line(self, points: Iterable[Point], kind: str, name: str) -> None:
        """Join the points, and name the line in the legend."""
        places = " ".join("{:.1f},{:.1f}".format(*self._place(point)) for point in points)
        self.parts.append(element("polyline", kind, points=places))
        self.parts.append(element("line", kind, x1=self._legend_at, x2=self._legend_at + 18, y1=12, y2=12))
        self._name(name, 24)

    def dot(self, point: Point, kind: str, radius: float, tip: str, name: str = "") -> None:
        """Mark a point. With a name, it goes into the legend too."""
        x, y = self._place(point)
        self.parts.append(element("circle", kind, tooltip(tip), cx=x, cy=y, r=radius))
        if name:
            self.parts.append(element("circle", kind, cx=self._legend_at + radius, cy=12, r=radius))
            self._name(name, 2 * radius + 6)

    def _name(self, name: str, symbol: float) -> None:
        self.parts.append(element("text", "legend", name, x=self._legend_at + symbol, y=16))
        self._legend_at += symbol + len(name) * _LETTER + 16

    def _place(self, point: Point) -> Point:
        height = (point[1] - self._low) / (self._high - self._low)
        return _LEFT + float(point[0]) * (_RIGHT - _LEFT), _BOTTOM - height * (_BOTTOM - _TOP)
