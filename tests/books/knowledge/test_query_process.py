import pytest
from samples.knowledge import chimney_sweep

from kontier.books.knowledge.query_process import run_query
from kontier.domain.problems import InputError, StoreError
from kontier.i18n.localizer import Localizer, activated


def test_a_problem_of_the_child_process_is_worded_in_the_readers_language(tmp_path):
    with pytest.raises(StoreError) as refusal:
        run_query(tmp_path / "missing", "ASK {}", 60, 1)
    problem = refusal.value.problem
    assert (problem.code, problem.file) == ("query.cache_unreadable", str(tmp_path / "missing"))
    with activated(Localizer("de")):
        assert problem.remedy == "Löschen Sie diesen Ordner."


def test_a_problem_of_the_child_process_keeps_its_location(books):
    chimney_sweep(books)
    with pytest.raises(InputError) as refusal:
        books.graph.query("SELECT WHERE")
    assert refusal.value.problem.place.startswith("line 1, column ")
