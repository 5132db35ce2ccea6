"""The readings as Markdown tables."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from folders import markdown

_TENFOLD_COST = 12
_TITLES = {"cli": "Command line", "python": "Python", "http": "HTTP"}


@dataclass(frozen=True)
class Result:
    """A step's runs on this many lines."""

    lines: int
    seconds: Sequence[float]
    memory: int

    @property
    def figures(self) -> dict[str, float]:
        """What must not grow much faster than the lines."""
        later = {"time of later runs": median(self.seconds[1:])} if self.seconds[1:] else {}
        return {"time": self.seconds[0], **later, "memory": self.memory}


Table = Mapping[str, Mapping[int, Result]]
"""One interface's results, by step and then by the size that was asked for."""


def show(tables: Mapping[str, Table], sizes: Sequence[int]) -> None:
    """Print a table per interface, and then every step that grows too fast."""
    print("Seconds, and peak resident MB. Where two times stand: the first run / the median of later runs.\n")
    headings = ["Step", *(f"{size:,} lines" for size in sizes), *(f"MB at {size:,}" for size in sizes)]
    for interface, table in tables.items():
        print(f"### {_TITLES[interface]}\n")
        markdown(headings, (_row(step, results, sizes) for step, results in table.items()))
    steep = [
        f"- {_TITLES[interface]}, {step}: {remark}"
        for interface, table in tables.items()
        for step, results in table.items()
        for remark in too_steep(list(results.values()))
    ]
    print(f"Steps where ten times the lines cost over {_TENFOLD_COST} times the time or memory: {len(steep)}")
    print("", *steep, sep="\n")


def too_steep(results: Sequence[Result]) -> Iterator[str]:
    """Where a figure grows faster than is allowed from one size to the next."""
    for small, large in pairwise(results):
        allowed = _TENFOLD_COST ** math.log10(large.lines / small.lines)
        for name, figure in small.figures.items():
            if figure and (growth := large.figures[name] / figure) > allowed:
                span = f"from {small.lines:,} to {large.lines:,} lines"
                yield f"{growth:.1f} times the {name} {span}, where {allowed:.1f} is allowed"


def _row(step: str, results: Mapping[int, Result], sizes: Sequence[int]) -> list[str]:
    times = [_times(results[size], size) if size in results else "" for size in sizes]
    memory = [f"{results[size].memory / 2**20:,.0f}" if size in results else "" for size in sizes]
    return [step + " ⚠" * any(too_steep(list(results.values()))), *times, *memory]


def _times(result: Result, size: int) -> str:
    *times, _ = result.figures.values()
    text = " / ".join(f"{seconds:.3f}" if seconds < 0.1 else f"{seconds:.2f}" for seconds in times)
    return text if result.lines == size else f"{text} (only {result.lines:,})"
