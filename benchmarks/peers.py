"""Run Kontier beside its peers on folders that each hold a history.csv and a later.csv (or .csv.xz).

    python -m venv PEERS && PEERS/bin/pip install scikit-learn fasttext smart_importer
    python benchmarks/peers.py DATA/one DATA/two --python PEERS/bin/python --newest 0 2000 200

Each program learns the history and ranks ten accounts for the later lines, which it gets without their
accounts. They run one after the other as whole processes, so the seconds include start-up, and Kontier's also
its import and its reasons. cover@98 is the largest share of lines above one confidence threshold that is 98%
right.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
from folders import Row, as_csv, markdown, rows

from kontier.evaluate.metrics import coverage_at_precision, coverage_curve

# Each peer's adapter, the module that it needs, and the package that provides it.
PEERS = {
    "Linear SVM": ("linear_svm", "sklearn", "scikit-learn"),
    "Random forest": ("random_forest", "sklearn", "scikit-learn"),
    "fastText": ("fast_text", "fasttext", "fasttext"),
    "smart_importer": ("beancount_importer", "smart_importer", "smart_importer"),
}
FIGURES = ("hits@1", "hits@3", "cover@98", "seconds")

Answers = list[tuple[list[str], float]]
Program = Callable[[Path, float], Answers]
Figures = dict[str, float]


def run_for_json_lines(*command: object, timeout: float) -> list[dict]:
    """Run a process, and return the JSON lines that it printed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=timeout, check=True)
    return [json.loads(line) for line in done.stdout.split(b"\n") if line.startswith(b"{")]


def kontier(scratch: Path, timeout: float) -> Answers:
    """Import the history into new books, and suggest."""
    command, books = (sys.executable, "-m", "kontier"), ("--books", scratch / "books")
    run_for_json_lines(*command, "import", scratch / "history.csv", *books, timeout=timeout)
    answers = run_for_json_lines(
        *command, "suggest", scratch / "new.csv", *books, "--top=10", "--format=jsonl", timeout=timeout
    )
    ranked = (advice["suggestions"] for advice in answers)
    return [([suggestion["account"] for suggestion in best], best[0]["probability"]) for best in ranked]


def peer(python: str, adapter: str, scratch: Path, timeout: float) -> Answers:
    """Run a peer through its adapter."""
    script = Path(__file__).parent / "adapters" / f"{adapter}.py"
    answers = run_for_json_lines(
        python, script, scratch / "history.csv", scratch / "new.csv", timeout=timeout
    )
    return [(answer["accounts"], answer["confidence"]) for answer in answers]


def installed_peers(python: str, names: Sequence[str]) -> dict[str, Program]:
    """The named peers that this Python has installed. Missing ones are reported."""
    programs = {}
    for name in names:
        adapter, module, package = PEERS[name]
        check = f"import {module}, importlib.metadata as m; print(m.version({package!r}))"
        done = subprocess.run([python, "-c", check], capture_output=True, text=True)
        if done.returncode:
            print(f"{name} is not installed. Get it with: {python} -m pip install {package}\n")
        else:
            programs[f"{name} {done.stdout.strip()}"] = partial(peer, python, adapter)
    return programs


def measure(program: Program, history: list[Row], later: list[Row], timeout: float) -> Figures | str:
    """One program's figures on one book, or why there are none."""
    new = [{name: value for name, value in row.items() if not name.startswith("account")} for row in later]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "history.csv").write_bytes(as_csv(history))
        Path(scratch, "new.csv").write_bytes(as_csv(new))
        start = time.perf_counter()
        try:
            answers = program(Path(scratch), timeout)
        except subprocess.TimeoutExpired:
            return f"over {timeout:g} s"
        except subprocess.CalledProcessError as error:
            print(error.stderr.decode(errors="replace")[-500:], file=sys.stderr)
            return "failed"
        seconds = time.perf_counter() - start
    pairs = list(zip(later, answers, strict=True))
    first, three = (np.array([row["account"] in ranking[:k] for row, (ranking, _) in pairs]) for k in (1, 3))
    cover = coverage_at_precision(
        coverage_curve(np.array([confidence for _, confidence in answers]), first), 0.98
    )
    return dict(zip(FIGURES, (float(first.mean()), float(three.mean()), cover, seconds), strict=True))


def show(results: dict[str, list[Figures | str]], books: Sequence[str]) -> None:
    """Print a table per figure."""
    for figure in FIGURES:
        table = []
        for name, by_book in results.items():
            cells = [figures if isinstance(figures, str) else figures[figure] for figures in by_book]
            cells.append("" if any(isinstance(cell, str) for cell in cells) else fmean(cells))
            if figure == "seconds":
                cells = [cell if isinstance(cell, str) else f"{cell:.1f}" for cell in cells]
            table.append([name, *cells])
        markdown([figure, *books, "mean"], table)


def main() -> None:
    """Run everything, and print Markdown."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--python", default=sys.executable, help="the Python that has the peers")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--newest", nargs="+", type=int, default=[0], help="lines of history kept; 0 for all")
    parser.add_argument("--timeout", type=float, default=600, help="seconds allowed for each process")
    options = parser.parse_args()
    programs = {"Kontier": kontier, **installed_peers(options.python, options.peers)}
    for newest in options.newest:
        results = {name: [] for name in programs}
        for folder in options.folders:
            history, later = rows(folder, "history.csv")[-newest:], rows(folder, "later.csv")
            for name, program in programs.items():
                results[name].append(measure(program, history, later, options.timeout))
                print(f"{folder.name}, {name}: {results[name][-1]}", file=sys.stderr)
        print(f"With the newest {newest:,} lines of history:\n" if newest else "With the whole history:\n")
        show(results, [folder.name for folder in options.folders])


if __name__ == "__main__":
    main()
