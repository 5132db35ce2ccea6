"""Run the state machine of tests/samples/machine for long: `python tools/state_machine.py 20000 --seed 1`.

It goes on after a failure, prints the steps of each distinct one, and then ends with status 1. Only sequences
that ran to their end or failed are counted.
"""

import argparse
import gc
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test
from samples.machine.books import ReusedBooks
from samples.machine.steps import STEPS, Month

_ROUND = 100
_SHOWN = 3  # of the failures of one kind, which may have different causes
_MEMORY = Path("/dev/shm")


class Run:
    """Rounds of sequences, each with a seed of its own. A round ends at its first failure."""

    def __init__(self, main: ReusedBooks, spare: ReusedBooks, *, shrink: bool) -> None:
        self._books, self._shrink = (main, spare), shrink
        self.sequences = 0
        self.failures: Counter[str] = Counter()

    def round(self, round_seed: str, sequences: int) -> None:
        """Run up to so many sequences, and print a failure of a kind that is still rare."""
        run, failed = self, []

        class Counted(Month):
            def teardown(self) -> None:
                error = sys.exception()
                is_discarded = error and type(error).__module__.startswith("hypothesis")
                if not (failed or is_discarded):  # what follows a failure only repeats or shrinks it
                    run.sequences += 1
                    failed.extend(filter(None, [error]))

        options = settings(
            max_examples=sequences,
            stateful_step_count=STEPS,
            phases=[Phase.generate, Phase.shrink][: 1 + self._shrink],
            deadline=None,
            database=None,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        try:
            run_state_machine_as_test(seed(round_seed)(lambda: Counted(*self._books)), settings=options)
        except Exception as error:
            kind = f"{type(error).__name__}: {str(error).partition(':')[0][:80]}"
            self.failures[kind] += 1
            if self.failures[kind] <= _SHOWN:
                text = "".join(traceback.format_exception(error, limit=-1))
                print(f"FAILED in round {round_seed}\n{text}", flush=True)


def main() -> int:
    """Run as the command line says."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequences", type=int)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--shrink", action="store_true", help="shorten each failure, which takes minutes")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(dir=_MEMORY if _MEMORY.is_dir() else None) as folder,
        closing(ReusedBooks(f"{folder}/main.kontier")) as books,
        closing(ReusedBooks(f"{folder}/spare.kontier")) as spare,
    ):
        run, rounds = Run(books, spare, shrink=arguments.shrink), 0
        gc.set_threshold(100_000)  # the libraries' own objects make each collection slow
        while run.sequences < arguments.sequences:
            rounds, before = rounds + 1, run.sequences
            run.round(f"{arguments.seed}-{rounds}", min(_ROUND, arguments.sequences - before))
            if run.sequences == before:
                break
            cpu = time.process_time()
            print(f"{run.sequences} sequences, {run.failures.total()} failed, {cpu:.0f} s of CPU", flush=True)
    for kind, times in run.failures.most_common():
        print(f"{times} × {kind}")
    return int(bool(run.failures))


if __name__ == "__main__":
    sys.exit(main())
