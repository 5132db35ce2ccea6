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


def test_an_undone_history_leaves_a_confirmed_fare_as_doubtful_as_it_was(tmp_path):
    with closing(ReusedBooks(str(tmp_path / "books.kontier"))) as main:
        month = Month(main, None)
        fares = ("station", "airport", "fair")
        month.start(
            {"twin": "day", "april": "number", "toner": "day", "phone": "spelling"},
            [("table", ("toner~", *fares))],
            is_exported=True,
        )
        month.withdraw(0)
        month.import_files(
            [
                ("history", ("toner~", "station")),
                ("journal", ("toner", "airport", "fair")),
                ("journal", ("toner~", "station", "airport")),
            ]
        )
        month.each_invoice_counts_once()
        month.import_and_undo_changes_nothing(
            [
                ("history", ("toner~", "airport", "fair")),
                ("history", ("toner~", "station", "airport")),
                ("typed", ("toner~",)),
            ]
        )
        assert [one.state for one in month.documents if one.stored.net == 25] == ["held"]
