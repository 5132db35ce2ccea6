"""SVG drawing primitives. Only CSS classes style them, as a strict content security policy demands."""

import math
from collections.abc import Callable, Iterable, Sequence

from markupsafe import Markup

WIDTH, HEIGHT = 480, 300
Point = tuple[float, float]

_LEFT, _RIGHT, _TOP, _BOTTOM = 64, WIDTH - 22, 36, HEIGHT - 46
_LETTER_WIDTH = 6.3
"""The mean width of a letter, for laying out what the server cannot measure."""


def element(name: str, css_class: str, content: str = "", **attributes: float | str) -> Markup:
    """An element of the class `chart-<css_class>`. Its content is escaped unless it is markup already."""
    rendered_attributes = (
        Markup(' {}="{}"').format(
            key.replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else value
        )
        for key, value in attributes.items()
    )
    return Markup('<{0} class="chart-{1}"{2}>{3}</{0}>').format(
        name, css_class, Markup().join(rendered_attributes), content
    )


def tooltip(text: str) -> Markup:
    """The tooltip that the browser shows while the pointer rests on the enclosing element."""
    return Markup("<title>{}</title>").format(text)


def svg_image(label: str, elements: Iterable[Markup]) -> Markup:
    """The `<svg>` element, which screen readers announce by its label."""
    frame = Markup('<svg class="chart" viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>')
    return frame.format(WIDTH, HEIGHT, label, Markup().join(elements))


def share_ticks(lowest: float) -> list[float]:
    """Axis ticks at round shares, from just below `lowest` up to 1."""
    step = next(size for size in (0.01, 0.02, 0.05, 0.1, 0.2) if (1 - lowest) / size <= 5.001)
    return [1 - count * step for count in range(max(math.ceil((1 - lowest) / step - 1e-6), 2), -1, -1)]


class Plot:
    """A line plot in which x runs from 0 to 1, and y over the `ticks`."""

    def __init__(self, ticks: Sequence[float], format_tick: Callable[[float], str], title: str) -> None:
        self._low, self._high, self._legend_x = ticks[0], ticks[-1], float(_LEFT)
        middle = (_TOP + _BOTTOM) / 2
        self.elements = [element("text", "axis", title, x=-middle, y=12, transform="rotate(-90)")]
        for tick in ticks:
            y = self._to_pixels((0, tick))[1]
            self.elements.append(element("line", "grid", x1=_LEFT, x2=_RIGHT, y1=y, y2=y))
            self.elements.append(element("text", "tick-y", format_tick(tick), x=_LEFT - 8, y=y + 4))

    def add_x_axis(self, labels: Iterable[tuple[float, str]], title: str) -> None:
        """Label the x axis at these positions."""
        for position, label in labels:
            x = self._to_pixels((position, 0))[0]
            self.elements.append(element("line", "grid", x1=x, x2=x, y1=_BOTTOM, y2=_BOTTOM + 5))
            self.elements.append(element("text", "tick-x", label, x=x, y=_BOTTOM + 19))
        self.elements.append(element("text", "axis", title, x=(_LEFT + _RIGHT) / 2, y=HEIGHT - 6))

    def add_line(self, points: Iterable[Point], css_class: str, name: str) -> None:
        """Join the points, and name the line in the legend."""
        coordinates = " ".join("{:.1f},{:.1f}".format(*self._to_pixels(point)) for point in points)
        self.elements.append(element("polyline", css_class, points=coordinates))
        self.elements.append(
            element("line", css_class, x1=self._legend_x, x2=self._legend_x + 18, y1=12, y2=12)
        )
        self._add_legend_label(name, 24)

    def add_dot(self, point: Point, css_class: str, radius: float, tip: str, name: str = "") -> None:
        """Mark a point. With a name, it goes into the legend too."""
        x, y = self._to_pixels(point)
        self.elements.append(element("circle", css_class, tooltip(tip), cx=x, cy=y, r=radius))
        if name:
            self.elements.append(element("circle", css_class, cx=self._legend_x + radius, cy=12, r=radius))
            self._add_legend_label(name, 2 * radius + 6)

    def _add_legend_label(self, name: str, symbol_width: float) -> None:
        self.elements.append(element("text", "legend", name, x=self._legend_x + symbol_width, y=16))
        self._legend_x += symbol_width + len(name) * _LETTER_WIDTH + 16

    def _to_pixels(self, point: Point) -> Point:
        height = (point[1] - self._low) / (self._high - self._low)
        return _LEFT + float(point[0]) * (_RIGHT - _LEFT), _BOTTOM - height * (_BOTTOM - _TOP)
