"""Time every feature through the command line, Python and HTTP, at several sizes, with peak memory.

    python benchmarks/timings.py FOLDER [--sizes 2000 50000] [--features review pages] [--interfaces http]

FOLDER holds history.csv and later.csv, perhaps packed as .xz. The books of each size hold the history's
newest lines. Whatever is suggested for comes from later.csv, as do the invoices that are reconciled and
exported: a tenth as many lines as the books hold, or all that there are.

Every feature starts in a new process, on its own copy of the books. Memory is that of all the processes that
do the work, with whatever the feature's earlier steps left in them. On the larger books the long features go
through one interface only, unless --thorough is given. An empty cell was not run.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from folders import rows
from timed.features import FEATURES, Call, Feature, Step
from timed.inputs import Inputs
from timed.interfaces import BOOKS, INTERFACES, command
from timed.meter import measure
from timed.report import Result, show

_MOST_COMMAND_RUNS = 2  # each is a new process, so further runs would show nothing new


class Bench:
    """The input files of one size, and the books that are made from them."""

    def __init__(self, inputs: Inputs, clock: str) -> None:
        self._inputs, self._clock = inputs, clock
        self._prepared: dict[tuple[str, ...], Path] = {}

    def time(self, feature: Feature, interface: str) -> Iterator[tuple[Step, Result]]:
        """Take the feature's steps that this interface offers."""
        self._inputs.make(word for step in feature.steps for word in (step.cli or "").split())
        folder = self._copy(feature.setup)
        lines = count(self._inputs.lines + 1)  # the open lines' ids follow the history's
        calls = (Call(self._inputs.folder, folder / f"output-{line}", line) for line in lines)
        with INTERFACES[interface](folder) as take:
            for step in _offered(feature, interface):
                readings = []
                for _ in range(min(step.runs, _MOST_COMMAND_RUNS) if interface == "cli" else step.runs):
                    if step.after:
                        take(step.after, next(calls))
                    readings.append(measure(partial(take, step, next(calls))))
                seconds = [getattr(reading, self._clock) for reading in readings]
                yield step, Result(self._inputs.lines, seconds, max(reading.memory for reading in readings))
        shutil.rmtree(folder, ignore_errors=True)  # on Windows, an ended worker may still hold a file

    def _copy(self, setup: tuple[str, ...]) -> Path:
        """A new folder with the books that these commands make."""
        folder = Path(tempfile.mkdtemp(dir=self._inputs.folder))
        if not setup:
            return folder
        if setup not in self._prepared:
            self._inputs.make(setup[-1].split())
            self._prepared[setup] = prepared = self._copy(setup[:-1])
            command(setup[-1], prepared, Call(self._inputs.folder, prepared, 0))
        shutil.copytree(self._prepared[setup], folder, copy_function=_copy_file, dirs_exist_ok=True)
        return folder


def _copy_file(source: str, target: str) -> None:
    """A cached file is replaced and never changed, so copies may share it."""
    (shutil.copy2 if Path(source).name == BOOKS else os.link)(source, target)


def _offered(feature: Feature, interface: str) -> list[Step]:
    return [step for step in feature.steps if getattr(step, interface)]


def _plan(options: argparse.Namespace, sizes: Sequence[int]) -> Iterator[tuple[int, int, Feature, str]]:
    """For each run: the size that was asked for, the lines to use, the feature and the interface."""
    for smaller, size in zip([0, *sizes], sizes, strict=False):
        for feature in FEATURES:
            lines = min(size, feature.most_lines or size)
            interfaces = [
                interface_name for interface_name in options.interfaces if _offered(feature, interface_name)
            ]
            if lines > feature.thorough_up_to and not options.thorough:
                del interfaces[1:]
            if feature.name in options.features and lines > smaller:
                yield from ((size, lines, feature, interface) for interface in interfaces)


def _options() -> argparse.Namespace:
    features = list(dict.fromkeys(feature.name for feature in FEATURES))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=[2000, 50_000, 512_000], metavar="LINES")
    parser.add_argument("--features", nargs="+", choices=features, default=features)
    parser.add_argument("--interfaces", nargs="+", choices=list(INTERFACES), default=list(INTERFACES))
    parser.add_argument(
        "--clock", choices=["wall", "cpu"], default="wall", help="cpu is good to about 0.02 s"
    )
    parser.add_argument("--thorough", action="store_true", help="every interface at every size")
    return parser.parse_args()


def main() -> None:
    """Measure, and print the tables. A step that fails ends the run, after what was measured is printed."""
    options = _options()
    history, later = rows(options.folder, "history.csv"), rows(options.folder, "later.csv")
    sizes = sorted({min(size, len(history)) for size in options.sizes})
    tables: dict[str, dict[str, dict[int, Result]]] = defaultdict(lambda: defaultdict(dict))
    benches: dict[int, Bench] = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            for size, lines, feature, interface in _plan(options, sizes):
                if lines not in benches:
                    inputs = Inputs(Path(scratch, str(lines)), history[-lines:], later)
                    benches[lines] = Bench(inputs, options.clock)
                for step, result in benches[lines].time(feature, interface):
                    tables[interface][step.name][size] = result
                    times = " ".join(f"{seconds:.3f}" for seconds in result.seconds)
                    print(f"{lines:,} {interface} {step.name}: {times}", file=sys.stderr)
        finally:
            show(tables, sizes)


if __name__ == "__main__":
    main()
