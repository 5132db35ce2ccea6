import datetime
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal

import pytest
from samples.ledger import add, open_invoices, reading, small_firm, taught, totals

from kontier.domain.coding import part_amounts
from kontier.domain.lines import Line
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.review import Part
from kontier.domain.tax import TaxKind, TaxTreatment
from kontier.store import lines as stored_lines
from kontier.store.state import version
from kontier.store.tables.invoices import lines as lines_table

SEVENTY_THIRTY = [Part("4650", percent=Decimal(70)), Part("4930", percent=Decimal(30))]


@pytest.fixture
def ids(books):
    return small_firm(books)


def booking(books, line_id):
    line = books.lines.get(line_id).line
    return line.account, line.tax_key, line.cost_centre


def test_accepting_books_the_suggestion_and_records_what_was_shown(books, ids):
    shown = books.suggestions.for_open_lines()[0]
    books.review.decide(ids[0], user="anna")
    assert booking(books, ids[0]) == ("4930", "9", "K1")
    (entry,) = books.review.trail().items
    assert (entry.user, entry.action, entry.account, entry.advice) == ("anna", "accept", "4930", shown)
    assert abs(entry.at - datetime.datetime.now(datetime.UTC)) < datetime.timedelta(minutes=5)


@pytest.mark.parametrize("once", [False, True])
def test_a_correction_counts_at_once_unless_it_is_for_this_once(books, ids, once):
    books.accounts.add("4980", "Betriebsbedarf")
    with reading(books) as connection:
        before = version(connection)
    books.review.decide(ids[3], "4980", tax_key="8", cost_centre="K9", creditor="70042", once=once)
    assert (*booking(books, ids[3]), books.lines.get(ids[3]).creditor) == ("4980", "8", "K9", "70042")
    assert books.review.trail().items[0].action == "correct"
    (advice,) = books.suggestions.for_lines([Line("Zoohandlung Erfunden", "Aquarium", Decimal(900))])
    assert (advice.suggestions[0].account == "4980") is not once
    with reading(books) as connection:
        assert [line.account for line in stored_lines.changed_since(connection, before.revision)] == [
            "" if once else "4980"
        ]
        assert version(connection).epoch == before.epoch


def test_suggestions_that_nobody_confirmed_are_not_learned(books, ids):
    books.review.queue()
    assert not {line.id for line in taught(books)} & set(ids)


def test_the_whole_invoice_spares_confirmed_lines_and_other_invoices(books, ids):
    books.review.decide(ids[1], "4650")
    step = books.review.decide(ids[0], "4920", whole_invoice=True)
    assert [stored.line.id for stored in step.lines] == [ids[0], ids[2]]
    assert [booking(books, line_id)[0] for line_id in ids] == ["4920", "4650", "4920", ""]


def test_closed_and_unknown_accounts_are_refused(books, ids):
    books.accounts.close("4650", successor="4920")
    with pytest.raises(InputError, match=r"Account 4650 is closed\. Its successor is 4920\."):
        books.review.decide(ids[0], "4650")
    with pytest.raises(InputError, match='There is no account "9999"'):
        books.review.split(ids[0], [Part("9999", Decimal(1)), Part("4930")])
    assert [entry.action for entry in books.review.trail().items] == ["account"]


def test_two_people_on_one_line_get_a_conflict(books, ids):
    seen = books.lines.get(ids[0]).line.revision
    step = books.review.decide(ids[0], "4930", revision=seen, user="anna")
    with pytest.raises(
        ConflictError, match=r"anna changed line 1 of invoice \S+ since you saw it; it is now booked to 4930"
    ):
        books.review.decide(ids[0], "4920", revision=seen, user="bruno")
    with pytest.raises(
        ConflictError, match=f"already booked to 4930, by anna. To overrule that, give the revision {step.id}"
    ):
        books.review.decide(ids[0], "4920", user="bruno")
    books.review.decide(ids[0], "4920", revision=step.lines[0].line.revision, user="bruno")
    with pytest.raises(ConflictError, match=r"bruno changed line \d+ afterwards"):
        books.review.undo(user="anna")


def test_an_exported_line_cannot_be_changed(books, ids):
    books.review.decide(ids[0])
    with books._store.writing() as connection:
        connection.execute(lines_table.update().where(lines_table.c.id == ids[0]).values(batch=3))
    review = books.review
    for attempt in (lambda: review.decide(ids[0], "4920"), lambda: review.reopen(ids[0]), review.undo):
        with pytest.raises(ConflictError, match="went out in export batch 3"):
            attempt()
    with pytest.raises(ConflictError, match="has been exported"):
        books.imports.undo(2, discard_decisions=True)
    books.accounts.renumber("4930", "6815")
    assert booking(books, ids[0])[0] == "4930"


def test_a_split_adds_up_and_its_invoice_is_still_recognised(books, ids):
    (stored,) = books.review.split(ids[2], SEVENTY_THIRTY).lines
    assert (stored.line.account, stored.line.amount) == ("4650", Decimal("100.01"))
    assert part_amounts(stored.line.amount, stored.coding) == [Decimal("70.01"), 30]
    assert books.lines.invoice(stored.line.invoice_id).net == Decimal("165.01")
    rows = (f"N1;2025-01-10;Papier Beispiel GmbH;Kopierpapier;{amount}" for amount in ("100.01", "25", "40"))
    assert add(books, open_invoices(*rows)).outcome == "duplicate"
    assert books.lines.get(ids[2]).coding == stored.coding


def test_undo_goes_back_step_by_step_and_the_trail_only_grows(books, ids):
    def state():
        found = books.lines.invoice(books.lines.get(ids[0]).line.invoice_id)
        return found.invoice, [(stored.postponed, stored.once, stored.line.origin) for stored in found.lines]

    review, states = books.review, []
    for act in (
        lambda: review.postpone(ids[0]),
        lambda: review.decide(ids[0], "4920", creditor="70001", once=True, whole_invoice=True),
        lambda: review.split(ids[0], SEVENTY_THIRTY),
        lambda: review.reopen(ids[1]),
    ):
        states.append(state())
        act()
    written = review.trail().items
    for expected in reversed(states):
        review.undo()
        assert state() == expected
    assert review.trail().items[-len(written) :] == tuple(replace(entry, undoable=False) for entry in written)
    with pytest.raises(NotFoundError, match="You have no step to undo"):
        review.undo()


def test_the_queue_starts_with_doubt_and_sure_lines_are_accepted_together(books, ids):
    books.review.postpone(ids[0])
    queue = books.review.queue()
    assert [queue.items[place].line.line.id for place in (0, -1)] == [ids[3], ids[0]]
    assert [stored.line.id for stored in books.review.accept_sure(user="anna").lines] == [ids[1], ids[2]]
    assert books.review.accept_sure().id == 0
    books.review.undo(user="anna")
    assert books.review.queue().total == 4


def test_acceptance_leaves_out_what_was_undone_and_keeps_the_unseen_apart(books, ids):
    books.review.decide(ids[0])
    books.review.decide(ids[3], "4650")
    books.review.undo()
    books.review.accept_sure()
    books.review.decide(ids[1], "4650")
    (month,) = books.review.acceptance()
    assert (month.start.day, month.reviewed, month.accepted, month.unseen) == (1, 2, 1, 2)


JOURNAL_OF_N1 = totals(
    "N1;2025-01-10;Papier Beispiel GmbH;4650;140.01", "N1;2025-01-10;Papier Beispiel GmbH;4920;25.00"
)


def test_splitting_an_inferred_line_opens_those_inferred_with_it(books, ids):
    add(books, JOURNAL_OF_N1)
    books.reconciliation.run()
    assert [booking(books, line_id)[0] for line_id in ids[:3]] == ["4650", "4920", "4650"]
    books.review.split(ids[0], SEVENTY_THIRTY)
    assert [booking(books, line_id)[0] for line_id in ids[:3]] == ["4650", "", ""]


@pytest.fixture
def twin_ids(books):
    """Two reconciled lines of equal amount, which the journal books to two accounts without telling which."""
    books.imports.create_books()
    add(
        books,
        open_invoices("Z1;2025-02-01;Zwilling GmbH;Eins;50.00", "Z1;2025-02-01;Zwilling GmbH;Zwei;50.00"),
    )
    add(books, totals("Z1;2025-02-01;Zwilling GmbH;4650;50.00", "Z1;2025-02-01;Zwilling GmbH;4920;50.00"))
    books.reconciliation.run()
    return [line.id for line in books.suggestions.open_lines()]


def accounts(books, line_ids):
    return [stored.line.account for stored in books.lines.by_ids(line_ids)]


def test_every_step_solves_an_invoice_of_the_journal_again(books, twin_ids):
    first = twin_ids[0]
    books.review.decide(first, "4650")
    assert accounts(books, twin_ids) == ["4650", "4920"]
    books.review.decide(first, "4920")
    assert accounts(books, twin_ids) == ["4920", "4650"]
    books.review.undo()
    assert accounts(books, twin_ids) == ["4650", "4920"]
    books.review.reopen(first)
    assert accounts(books, twin_ids) == ["", ""]
    assert books.reconciliation.questions().total > 0


def test_a_split_with_an_open_part_stays_open_until_that_has_an_account(books, ids):
    (stored,) = books.review.split(ids[3], [Part("4650", Decimal("10.0051")), Part()]).lines
    assert (stored.line.account, stored.coding[0].amount) == ("", Decimal("10.01"))
    (stored,) = books.review.decide(ids[3], "4920").lines
    assert (stored.line.account, [part.account for part in stored.coding]) == ("4920", ["4650", "4920"])
    books.review.undo()
    assert [part.account for part in books.lines.get(ids[3]).coding] == ["4650", ""]
    books.review.undo()
    assert books.lines.get(ids[3]).coding == ()


def test_a_split_is_on_the_trail_and_follows_a_renumbered_account(books, ids):
    books.review.split(ids[3], SEVENTY_THIRTY, once=True)
    books.accounts.renumber("4930", "6815")
    stored, (entry,) = books.lines.get(ids[3]), books.review.trail(line_id=ids[3]).items
    assert (stored.once, [part.account for part in stored.coding]) == (True, ["4650", "6815"])
    assert (entry.action, [part.percent for part in entry.coding]) == ("split", [70, 30])


def test_the_whole_invoice_takes_a_split_in_shares_and_every_line_its_cost_centre(books, ids):
    books.review.decide(ids[0], coding=[Part("4650", Decimal(10)), Part("4920")], whole_invoice=True)
    divided = [part_amounts(stored.line.amount, stored.coding) for stored in books.lines.by_ids(ids[:3])]
    assert divided == [[10, 30], [Decimal("6.25"), Decimal("18.75")], [25, Decimal("75.01")]]
    books.review.undo()
    books.accounts.add("4610")
    books.review.decide(ids[0], "4610", whole_invoice=True)
    assert [booking(books, line_id)[2] for line_id in ids[:3]] == ["K1"] * 3


def test_another_account_keeps_the_treatment_and_text_and_drops_the_tax_key(books, ids):
    changes = Part(treatment=TaxTreatment(TaxKind.EXEMPT), booking_text=" Fische ", second_cost_centre="P7")
    books.review.decide(ids[3], "4650", tax_key="40", changes=changes)
    (part,) = books.review.decide(ids[3], "4920").lines[0].coding
    assert (part.treatment, part.booking_text, part.second_cost_centre, part.tax_key) == (
        changes.treatment,
        "Fische",
        "P7",
        None,
    )


def test_an_answer_solves_its_invoice_only_once(books, twin_ids, monkeypatch):
    refresh, calls = books.reconciliation.refresh, []
    monkeypatch.setattr(books.reconciliation, "refresh", lambda key: (calls.append(key), refresh(key))[1])
    books.reconciliation.answer(twin_ids[0], "4650")
    assert len(calls) == 1


def test_a_step_without_a_journal_entry_loads_no_solver(books, ids):
    script = (
        "import sys, kontier; kontier.Books(sys.argv[1]).review.decide(int(sys.argv[2]));"
        "sys.exit('kontier.books.reconciling.solving' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, books.location, str(ids[0])], check=True)


def meanwhile(monkeypatch, review, method, act):
    """Let something happen just after the review has looked at the books."""
    look = getattr(review, method)
    monkeypatch.setattr(review, method, lambda *arguments: (look(*arguments), act())[0])


def test_accepting_confirms_what_a_reconciliation_booked_meanwhile(books, ids, monkeypatch):
    add(books, JOURNAL_OF_N1)
    meanwhile(monkeypatch, books.review, "advice", books.reconciliation.run)
    books.review.decide(ids[0])
    assert booking(books, ids[0])[0] == "4650"


def test_sure_lines_are_not_accepted_against_a_journal_that_came_meanwhile(books, ids, monkeypatch):
    assert sum(item.advice.sure for item in books.review.queue().items) == 3
    meanwhile(monkeypatch, books.review, "queue", lambda: add(books, JOURNAL_OF_N1))
    assert books.review.accept_sure().lines == ()


def test_a_conflict_calls_a_postponed_line_postponed(books, ids):
    seen = books.lines.get(ids[0]).line.revision
    books.review.postpone(ids[0], user="anna")
    with pytest.raises(ConflictError, match="it is now postponed"):
        books.review.decide(ids[0], "4930", revision=seen)
