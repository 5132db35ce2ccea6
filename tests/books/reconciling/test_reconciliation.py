import subprocess
import sys
import time
from collections import Counter
from decimal import Decimal

import pytest
from samples.ledger import add, everything, history, open_invoices, table, taught, totals
from samples.statements import add_statements, statements

from kontier import Books
from kontier.domain.lines import Line
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.reconcile import steps


def equal_amounts(books):
    """Two invoices that amounts cannot decide: ids 1 and 2 swap, and ids 3 to 6 hang together."""
    add(
        books,
        open_invoices(
            *(f"A;2025-03-04;Muster;;{amount}" for amount in (50, 50)),
            *(f"B;2025-03-05;Muster;;{amount}" for amount in (11, 19, 13, 17)),
        ),
    )
    rows = [
        "A;2025-03-04;Muster;1;50",
        "A;2025-03-04;Muster;2;50",
        "B;2025-03-05;Muster;3;30",
        "B;2025-03-05;Muster;4;30",
    ]
    add(books, totals(*rows), role="journal")


@pytest.mark.parametrize("solver", ["default", "astar"])
def test_invoices_and_a_journal_become_history_and_suggestions(books, solver):
    truth = add_statements(books, 60)
    findings = books.reconciliation.run(solver).findings
    assert [finding.account for finding in findings] == truth
    assert set(Counter(finding.status for finding in findings)) == {"certain", "likely"}
    assert {line.id: line.origin for line in taught(books)} == {
        finding.id: finding.status for finding in findings
    }
    (advice,) = books.suggestions.for_lines([Line("Großhandel Beispiel", "Toner schwarz", Decimal(30))])
    assert advice.suggestions[0].account == "4930"


def test_a_second_run_gives_the_same_and_changes_no_line(books):
    add_statements(books, 30, lines=(2, 30))
    first, lines = books.reconciliation.run(), taught(books)
    assert books.reconciliation.run() == first
    assert taught(books) == lines


def test_workers_give_the_same_outcomes_as_one_process(monkeypatch, tmp_path):
    with Books(tmp_path / "books.kontier") as books:
        add_statements(books, 8, lines=(40, 50))
        alone = books.reconciliation.run()
        monkeypatch.setattr(steps, "_MIN_SLOW_CALLS_FOR_WORKERS", 1)
        assert books.reconciliation.run() == alone


def test_the_history_decides_between_equal_amounts(books):
    rows = [
        f"H{n}{account};2024-05-{n + 1:02};Muster;{text};{n + 20};{account}"
        for n in range(12)
        for text, account in [("Toner", "4930"), ("Porto", "4910")]
    ]
    add(books, history(*rows))
    add(books, open_invoices("A;2025-03-04;Muster;Porto;50", "A;2025-03-04;Muster;Toner;50"))
    add(books, totals("A;2025-03-04;Muster;4930;50", "A;2025-03-04;Muster;4910;50"), role="journal")
    findings = books.reconciliation.run().findings
    assert [(finding.account, finding.status) for finding in findings] == [
        ("4910", "likely"),
        ("4930", "likely"),
    ]


def test_ambiguous_lines_stay_open_and_the_best_question_comes_first(books):
    equal_amounts(books)
    assert {finding.status for finding in books.reconciliation.run().findings} == {"ambiguous"}
    assert taught(books) == []
    asked = books.reconciliation.questions()
    assert [(question.line.id, question.settles) for question in asked.items] == [
        (3, 4),
        (4, 4),
        (5, 4),
        (6, 4),
        (1, 2),
        (2, 2),
    ]
    assert asked.items[0].chances == pytest.approx({"3": 0.5, "4": 0.5}, abs=0.1)


def test_an_answer_settles_its_invoice_stands_on_the_trail_and_can_be_undone(books):
    equal_amounts(books)
    books.reconciliation.run()
    answered = books.reconciliation.answer(3, "4", user="anna")
    booked = [(3, "4", "decision"), (4, "4", "certain"), (5, "3", "certain"), (6, "3", "certain")]
    assert [(line.id, line.account, line.origin) for line in taught(books)] == booked
    assert [(total.total, total.assigned, total.difference) for total in answered.state.totals] == [
        (30, 30, 0)
    ] * 2
    assert [question.line.id for question in books.reconciliation.questions().items] == [1, 2]
    (entry,) = books.review.trail().items
    assert (entry.step, entry.user, entry.line_id, entry.account) == (answered.step, "anna", 3, "4")
    books.reconciliation.run()
    assert [(line.id, line.account, line.origin) for line in taught(books)] == booked

    books.review.undo(answered.step, user="anna")
    assert taught(books) == []
    assert books.reconciliation.refresh(answered.state.invoice.id).outcome.status == "ambiguous"
    assert books.reconciliation.questions().total == 6


def test_a_decision_elsewhere_takes_back_what_was_inferred_against_it(books):
    equal_amounts(books)
    books.reconciliation.run()
    books.reconciliation.answer(1, "1")
    books.review.decide(1, "2")
    assert (2, "2") not in [(line.id, line.account) for line in taught(books)]


def test_answers_that_cannot_be_taken_say_why(books):
    equal_amounts(books)
    add(books, open_invoices("C;2025-06-01;Post Beispiel;Porto;8.50", name="more.csv"))
    with pytest.raises(
        InputError, match=r'The journal books nothing of this invoice to "3". Choose from 1, 2\.'
    ):
        books.reconciliation.answer(1, "3")
    assert books.reconciliation.in_journal([1, 3]) == {1}
    with pytest.raises(NotFoundError, match="No journal entry books invoice 3"):
        books.reconciliation.answer(7, "1")
    books.reconciliation.answer(1, "1", user="anna")
    with pytest.raises(ConflictError, match="already booked to 1, by anna"):
        books.reconciliation.answer(1, "2", user="ben")


def test_an_answer_that_leaves_no_way_to_add_up_is_shown_as_such(books):
    equal_amounts(books)
    books.reconciliation.answer(3, "3")
    state = books.reconciliation.answer(5, "3").state
    assert state.outcome.cause == "decision"
    assert [total.difference for total in state.totals] == [6, 30]
    assert [line.id for line in taught(books)] == [3, 5]


def test_a_decision_made_during_a_run_is_kept_and_taken_in(books):
    equal_amounts(books)

    def decide_meanwhile(step, done, total):
        if step.startswith("Learning") and not books.review.trail().total:
            with Books(books.location) as other:
                other.review.decide(1, "2", user="ben")

    findings = books.reconciliation.run(progress=decide_meanwhile).findings
    assert [(finding.account, finding.pinned) for finding in findings[:2]] == [("2", True), ("1", False)]
    assert [(line.account, line.origin) for line in taught(books)] == [("2", "decision"), ("1", "certain")]


def test_a_journal_undone_during_a_run_leaves_no_labels(books):
    add_statements(books, 6)

    def undo_meanwhile(step, done, total):
        if step.startswith("Booking"):
            books.imports.undo(2)

    assert books.reconciliation.run(progress=undo_meanwhile).findings == []
    assert taught(books) == []


def test_lines_take_the_tax_key_and_cost_centre_of_their_posting(books):
    add(books, open_invoices("A;2025-03-04;Muster;Buch;20", "A;2025-03-04;Muster;Toner;50"))
    rows = "A;2025-03-04;Muster;4940;20;8;K1", "A;2025-03-04;Muster;4930;50;9;K2"
    add(books, table("invoice_id;date;supplier;account;amount;tax_key;cost_centre", *rows), role="journal")
    books.reconciliation.run()
    assert [(line.tax_key, line.cost_centre) for line in taught(books)] == [("8", "K1"), ("9", "K2")]


def test_an_invoice_in_another_currency_is_converted(books):
    rows = "A;2025-03-04;Example Inc;Hosting;120.00;USD", "A;2025-03-04;Example Inc;Domain;14.99;USD"
    rows += ("B;2025-03-05;Büro Beispiel;Toner;50.00;EUR",)
    add(books, table("invoice_id;date;supplier;description;amount;currency", *rows))
    add(
        books,
        totals("A;2025-03-04;Example Inc;4806;110.08", "A;2025-03-04;Example Inc;4925;13.75"),
        role="journal",
    )
    outcome, _ = books.reconciliation.run().outcomes
    assert (outcome.reading.basis, [finding.account for finding in outcome.findings]) == (
        "converted",
        ["4806", "4925"],
    )
    assert [total.difference for total in books.reconciliation.invoice(1).totals] == [0, 0]


def test_both_parts_of_a_split_line_count_as_assigned(books):
    add(books, open_invoices("A;2025-03-04;Gasthof Fiktiv;Menü;86.40"))
    rows = "A;2025-03-04;Gasthof Fiktiv;4650;60.48", "A;2025-03-04;Gasthof Fiktiv;4654;25.92"
    add(books, totals(*rows), role="journal")
    books.reconciliation.run()
    assert [line.account for line in taught(books)] == ["4650"]
    assert [total.difference for total in books.reconciliation.invoice(1).totals] == [0, 0]


def test_lists_put_the_least_settled_first(books):
    equal_amounts(books)
    add(books, open_invoices("C;2025-06-01;Post;Porto;8.50", "D;2025-06-02;Post;Porto;4.00", name="more.csv"))
    add(
        books, totals("C;2025-06-01;Post;1;8.50", "D;2025-06-02;Post;1;4.37", name="june.csv"), role="journal"
    )
    assert books.reconciliation.overview().waiting == 4
    books.reconciliation.run()
    listed = [
        (summary.invoice.number, summary.status, summary.open_lines)
        for summary in books.reconciliation.invoices().items
    ]
    assert listed == [
        ("D", "unmatched", 1),
        ("A", "ambiguous", 2),
        ("B", "ambiguous", 4),
        ("C", "certain", 0),
    ]
    (unmatched,) = books.reconciliation.invoices("unmatched").items
    assert (unmatched.difference, unmatched.cause) == (Decimal("0.37"), "sums differ")
    overview = books.reconciliation.overview()
    assert (overview.waiting, overview.questions, overview.invoices["ambiguous"]) == (0, 6, 2)


def test_the_commands(kontier, tmp_path):
    with Books(tmp_path / "books.kontier") as books:
        equal_amounts(books)
        add(books, open_invoices("C;2025-06-01;Post Beispiel;Porto;8.50", name="more.csv"))
    records = kontier("reconcile", "--format", "jsonl").records
    assert [(record["invoice"], record["line"]) for record in records[:3]] == [("A", 1), ("A", 2), ("B", 1)]
    assert (records[0]["status"], records[0]["probability"]) == ("ambiguous", 0.5)
    assert [records[-1][key] for key in ("account", "probability", "status")] == [None, 0, "unmatched"]
    assert "0 certain, 0 likely, 6 ambiguous, 0 unmatched" in kontier("reconcile").stdout
    assert "(50%)" in kontier("reconcile", "questions").stdout
    assert "decided" in kontier("reconcile", "answer", 1, 2).stdout
    assert "A,2025-03-04,Muster,100,,certain" in kontier("reconcile", "invoices", "--format", "csv").stdout
    assert "booked net" in kontier("reconcile", "show", 2).stdout
    assert "Post Beispiel" in kontier("reconcile", "unlinked").stdout
    assert "Put the options after" in kontier("reconcile", "--books", "other", "questions", status=2).stderr


_RUN_AND_SAY_WHEN_BOOKING = """
import sys
from kontier import Books
say = lambda step, *_: step.startswith("Booking") and print(flush=True)
Books(sys.argv[1]).reconciliation.run(progress=say)
"""


def test_a_killed_run_leaves_all_of_its_labels_or_none(tmp_path):
    location = tmp_path / "books.kontier"
    with Books(location) as books:
        billed, booked, truth = statements(600, seed=1)
        add(books, billed)
        add(books, booked, role="journal")
        books.reconciliation.answer(1, truth[0])
        before = everything(books)
    interrupted = 0
    for delay in (0, 0.02, 0.05, 0.1):
        command = [sys.executable, "-c", _RUN_AND_SAY_WHEN_BOOKING, str(location)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline()
            time.sleep(delay)
            process.kill()
        with Books(location) as books:
            untouched = everything(books) == before
            assert untouched or (len(taught(books)), books.reconciliation.overview().waiting) == (
                len(truth),
                0,
            )
            interrupted += untouched
    assert interrupted
