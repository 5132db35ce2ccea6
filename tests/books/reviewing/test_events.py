import datetime
from decimal import Decimal

import pytest

from kontier import Books
from kontier.domain.charts import AccountKind
from kontier.domain.problems import ConflictError
from kontier.domain.review import Action, Event
from kontier.i18n.localizer import Localizer
from kontier.i18n.messages import Message
from kontier.store import events
from kontier.store.messages import message_as_json, message_from_json

SAID = Message("review.state_booked", account="4930")


@pytest.fixture
def books(tmp_path):
    table = tmp_path / "lines.csv"
    table.write_text("date,supplier,invoice,description,amount,account\n2025-01-02,Viking,R1,Paper,10,4930\n")
    with Books(tmp_path / "books.kontier") as opened:
        opened.imports.add([table])
        yield opened


def test_a_stored_message_keeps_the_types_of_its_arguments():
    values = (Decimal("1874.80"), datetime.date(2025, 3, 1), next(iter(AccountKind)), SAID, 1200, "1.5")
    message, german = Message("review.state_booked", account=values), Localizer("de")
    assert german.message(message_from_json(message_as_json(message))) == german.message(message)


def test_events_show_in_their_documents_history_and_hinder_no_undo_of_a_decision(books):
    (stored,) = books.lines.find().items
    line, decision = stored.line, books.review.reopen(stored.line.id)
    with books._store.writing() as connection:
        first = events.record(connection, [Event(Action.LEDGER, SAID, line_id=line.id)], "")
        second = events.record(connection, [Event(Action.LEDGER, SAID, invoice_id=line.invoice_id)], "")
    history = books.review.trail(invoice_id=line.invoice_id).items
    assert [(entry.step, entry.invoice, entry.text, entry.undoable) for entry in history] == [
        (second, "R1", "booked to 4930", False),
        (first, "R1", "booked to 4930", False),
        (decision.id, "R1", "", True),
    ]
    with pytest.raises(ConflictError, match="cannot be undone"):
        books.review.undo(first)
    assert books.review.undo().lines[0].line.account == "4930"
    assert not any(entry.undoable for entry in books.review.trail().items)
    assert books.review.acceptance() == []
