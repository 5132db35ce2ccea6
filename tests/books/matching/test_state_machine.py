"""Random months of work count each invoice once. tools/state_machine.py runs many more of them."""

from contextlib import closing

from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test
from samples.machine.books import ReusedBooks
from samples.machine.steps import STEPS, Month

from kontier.domain.firm import is_url


def test_each_invoice_counts_once_whatever_happens(location, tmp_path, request):
    is_postgres = is_url(location)
    other = request.getfixturevalue("postgres_clients")() if is_postgres else str(tmp_path / "spare.kontier")
    with closing(ReusedBooks(location)) as main, closing(ReusedBooks(other)) as spare:
        run_state_machine_as_test(
            lambda: Month(main, spare),
            settings=settings(max_examples=15 if is_postgres else 50, stateful_step_count=STEPS),
        )
