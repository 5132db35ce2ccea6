import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples.knowledge import chimney_sweep

from kontier import Books
from kontier.domain.problems import InputError

ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


BOOKED = "SELECT (COUNT(*) AS ?n) { ?line k:hasAccount ?account }"


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    with Books(tmp_path_factory.mktemp("sweep") / "books") as books:
        chimney_sweep(books)
        yield books


def test_the_time_limit_ends_the_work_from_any_thread(sweep, monkeypatch):
    started = []

    class Watched(subprocess.Popen):
        def __enter__(self):
            started.append(self)
            return self

    monkeypatch.setattr(subprocess, "Popen", Watched)
    with ThreadPoolExecutor() as pool, pytest.raises(InputError, match=r"stopped after 0\.7 seconds"):
        pool.submit(sweep.graph.query, ENDLESS, 0.7).result()
    assert [process.poll() is None for process in started] == [False]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("ASK " + "{" * 40_000 + "}" * 40_000,), "too deeply nested"),
        ((" " * 100_001,), "longer than 100,000 characters"),
        ((BOOKED, float("nan")), "cannot be given nan seconds"),
        ((BOOKED, 1, 0), "0 rows cannot be given"),
        (("SELECT (<urn:f>(1) AS ?x) {}",), "cannot be answered"),
        (("ASK { ?s ?p '\ud800' }",), "not valid"),
    ],
)
def test_excess_is_refused(sweep, arguments, message):
    with pytest.raises(InputError, match=message):
        sweep.graph.query(*arguments)


def test_the_graph_is_built_once_per_state_of_the_books(books, tmp_path):
    line, steps = chimney_sweep(books), []

    def booked():
        steps.clear()
        with Books(books.location) as again:
            return again.graph.query(BOOKED, progress=lambda *step: steps.append(step)).rows[0][0], bool(
                steps
            )

    assert [booked(), booked()] == [(22, True), (22, False)]
    books.review.decide(line.id, "5912")
    assert booked() == (23, True)
    (folder,) = tmp_path.glob("*.cache/*/graph-*")
    (folder / "CURRENT").write_text("damaged")
    assert booked() == (23, True)
