import csv
import io
import re
from dataclasses import replace

import pytest
from lxml import etree
from samples.ledger import long_history, reading
from samples.purchases import load, purchases

from kontier import Books, KontierError
from kontier.domain.evaluation import RANKS, Approach
from kontier.domain.suggestions import Enrichment
from kontier.i18n.languages import Language
from kontier.report.charts import charts, stylesheet
from kontier.report.localizer import ReportLocalizer
from kontier.report.page import html
from kontier.store.knowledge import knowledge

HOSTILE = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    with Books(tmp_path_factory.mktemp("noisy") / "books.kontier") as books:
        load(books, purchases(noise=0.15)).accounts.rename("4930", HOSTILE)
        yield books


@pytest.fixture(scope="module")
def report(noisy):
    return noisy.evaluation.run(workers=1)


def test_every_method_is_scored_at_every_level(report):
    scores = {(score.approach, score.enrichment): score for score in report.comparison.scores}
    approaches = set(Approach) - {Approach.RULES_OWN}
    assert set(scores) == {(approach, level) for approach in approaches for level in Enrichment}
    assert {score.approach for score in report.comparison.shuffled_optimistic} == approaches
    for score in scores.values():
        assert tuple(score.hits) == tuple(score.deviations) == RANKS
        assert list(score.hits.values()) == sorted(score.hits.values())
    ours, habit, cases, top = (
        scores[approach, Enrichment.FULL]
        for approach in (Approach.COMBINED, Approach.LAST_ACCOUNT, Approach.CASES, Approach.TOP_CASES)
    )
    assert 0.95 > ours.hits[1] > 0.75 > habit.hits[1]
    assert ours.deviations[1] > 0
    assert cases.hits[1] == top.hits[1]
    assert cases.hits[10] > top.hits[10]


def test_the_parts_of_a_replay_add_up(report):
    replay = report.replay
    total = replay.overall.lines
    assert replay.steps == (replay.last - replay.first).days + 1
    assert replay.known_suppliers.lines + replay.new_suppliers.lines == total
    assert sum(band.lines for band in replay.bands) == total
    assert sum(period.figures.lines for period in replay.periods) == total
    assert sum(result.figures.lines for result in replay.accounts) == total
    assert sum(confusion.lines for confusion in replay.confusions) == round(
        total * (1 - replay.overall.hits_at_1)
    )
    assert replay.thresholds[-1].precision == pytest.approx(replay.overall.hits_at_1)


def test_several_processes_give_the_same_report(noisy, report):
    steps = []
    assert noisy.evaluation.run(workers=2, progress=lambda *step: steps.append(step)) == report
    assert steps[-1] == ("Comparing the methods", 40, 40)


def test_new_suppliers_are_counted_apart(books):
    lines = purchases()
    lines[-1] = replace(lines[-1], supplier="Neu GmbH", invoice="N1")
    assert load(books, lines).evaluation.quick().replay.new_suppliers.lines == 1


def test_a_closed_account_and_its_successor_count_as_one(books):
    lines = purchases()
    load(
        books,
        [
            replace(line, account="4531") if line.account == "4530" and line.id > 220 else line
            for line in lines
        ],
    )
    books.accounts.close("4530", "4531")
    replay = books.evaluation.quick().replay
    assert replay.overall.hits_at_1 == 1
    assert "4530" not in replay.names


def test_the_quick_report_is_kept_until_the_books_change(books):
    first = load(books, purchases(40)).evaluation.quick()
    assert first.comparison is None
    assert books.evaluation.quick() is first
    books.suggestions.set_precision(0.9)
    assert books.evaluation.quick().precision == 0.9


@pytest.mark.parametrize("change", [{}, {"date": None}, {"account": "4930"}, {"description": ""}])
def test_the_smallest_books_get_a_whole_report(books, change):
    load(books, [replace(line, **change) for line in purchases(17)])
    assert "nan" not in re.findall(
        r"[a-z]+", html(books.evaluation.run(quick=bool(change), workers=1)).lower()
    )


def test_too_short_a_history_is_explained(books):
    with pytest.raises(KontierError, match="needs at least 17 booked invoices, and has 16"):
        load(books, purchases(16)).evaluation.quick()


def test_saving_weights_creates_no_books(books, report):
    with pytest.raises(KontierError, match="There are no books here"):
        books.evaluation.save_case_weights(report.comparison.case_weights)


def test_the_report_needs_nothing_else_and_keeps_text_as_text(report):
    page = html(report, HOSTILE)
    assert page.count("<svg") == 4
    assert not re.search(r"<script|<link|<img|url\(|@import|https?:", page)
    assert page.count("&lt;script&gt;") > 2
    assert "Shuffled invoices (optimistic)" in page
    assert "Beispiel" not in page, "suppliers are not named"


@pytest.mark.parametrize("language", Language)
def test_charts_are_labelled_and_styled_only_by_classes(report, language):
    for chart in charts(report, language):
        svg = etree.fromstring(chart.svg)
        assert svg.get("role") == "img"
        assert chart.title in svg.get("aria-label")
        assert not svg.xpath("//@style | //style | //script")
        assert {name for name in svg.xpath("//@class") if f".{name}" not in stylesheet()} == set()
        assert all(0 <= float(y) <= 300 for y in svg.xpath("//@cy | //@y1"))


def test_numbers_follow_the_language():
    spelled = [
        (ReportLocalizer(language).number(12345.6, 1), ReportLocalizer(language).percent(0.975))
        for language in Language
    ]
    assert spelled == [("12,345.6", "97.5%"), ("12.345,6", "97,5\xa0%"), ("12.345,6", "97,5%")]


def test_the_command_prints_saves_and_writes(books, kontier, tmp_path):
    load(books, purchases(60, noise=0.3))
    done = kontier("evaluate", "--save-weights", "--html", "r.html", "--language", "de", "--workers", 1)
    assert "Die Verfahren im Vergleich" in done.stdout
    assert '<html lang="de">' in (tmp_path / "r.html").read_text("utf-8")
    with reading(books) as connection:
        saved = knowledge(connection).case_weights
    assert " · ".join(f"{weight:.2f}" for weight in saved.values()).replace(".", ",") in done.stdout


def test_the_command_says_when_it_takes_only_the_newest(books, kontier):
    load(books, purchases())
    done = kontier("evaluate", "--quick", "--newest", 100, "--format", "jsonl")
    (found,) = done.records
    assert 97 < found["lines"] <= 100 < found["available"]
    assert f"Only the newest {found['lines']} of {found['available']} lines" in done.stderr
    rows = csv.reader(io.StringIO(kontier("evaluate", "--quick", "--newest", 100, "--format", "csv").stdout))
    assert ["replay", "overall", "hits_at_1", str(found["replay"]["overall"]["hits_at_1"])] in rows


def test_wrong_usage_is_refused_before_any_work(kontier):
    assert "ends in .html" in kontier("evaluate", "--html", "books.kontier", status=2).stderr
    assert "searches no case weights" in kontier("evaluate", "--quick", "--save-weights", status=2).stderr


@pytest.mark.parametrize("file, client", [("books.kontier", ""), ("Muster GmbH.kontier", "Muster GmbH")])
def test_an_exported_report_bears_the_name_of_the_books(tmp_path, file, client):
    with Books(tmp_path / file) as books:
        books.imports.add(long_history(60))
        report = books.evaluation.quick()
        books.evaluation.export(report, tmp_path / "report.html", "it")
    assert (tmp_path / "report.html").read_bytes() == html(report, client, "it").encode()
