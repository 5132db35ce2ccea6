import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from samples.documents import by_account, codes, document, line
from samples.exports import datev_client

from kontier.domain.coding import Part
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Party
from kontier.domain.problems import ConflictError, InputError, NotFoundError

SUPPLIER = Party("Funk AG")
FIRST_IBAN, SECOND_IBAN = "DE89370400440532013000", "DE75512108001245126199"


@pytest.fixture
def client(books):
    datev_client(books)
    for account in ("4930", "4260", "1518", "1000"):
        books.accounts.add(account)
    return books


def enter(books, *lines, supplier=SUPPLIER, **fields):
    """Type an invoice in, book the lines that name an account, and return its id."""
    subject = document(*lines, **fields)
    stored = books.lines.enter(replace(subject.invoice, supplier=supplier))
    for stored_line, coding in zip(stored.lines, subject.codings, strict=True):
        if coding:
            books.review.decide(stored_line.line.id, coding=coding)
    return stored.id


def standing(books, invoice_id):
    posted = books.entries.get(invoice_id)
    return posted.state.value, codes(posted.entry)


def test_every_document_has_one_state(client):
    enter(client, line(100), number="1")
    client.exports.write()
    enter(client, line(200), number="2")
    enter(client, line(300, ""), number="3")
    enter(client, line(400), number="4", details={"kind": DocumentKind.PRO_FORMA})
    client.entries.exclude(enter(client, line(500), number="5"), "Privat")
    states = ["exported", "ready", "open", "held", "excluded"]
    assert [posted.state for posted in client.entries.list().items] == states
    assert client.entries.counts() == dict.fromkeys(states, 1) | {"in ledger": 0}
    assert [
        [posted.stored.invoice.number for posted in client.entries.list(state).items] for state in states
    ] == [[number] for number in "12345"]


def test_documents_are_found_by_their_exact_number(client):
    first = enter(client, line(100), number="R-1")
    enter(client, line(200), number="R-10")
    second = enter(client, line(300), supplier=Party("Draht KG"), number="R-1")
    assert [posted.stored.id for posted in client.entries.by_number("R-1")] == [first, second]
    assert client.entries.by_number("R") == client.entries.by_number("") == []


def test_a_changed_iban_is_confirmed_once_and_choosing_an_account_does_not_do_that(client):
    enter(client, line(100), number="1", supplier=replace(SUPPLIER, iban=FIRST_IBAN))
    second, third = (
        enter(client, line(200), number=number, supplier=replace(SUPPLIER, iban=SECOND_IBAN))
        for number in "23"
    )
    assert standing(client, second) == standing(client, third) == ("held", ["changed_iban"])
    client.entries.settle(second, "changed_iban", user="anna")
    assert standing(client, second) == standing(client, third) == ("ready", [])
    step = client.review.trail().items[0]
    assert (step.action, step.user, step.handling.settlements[0].subject) == ("settle", "anna", SECOND_IBAN)
    client.review.undo(user="anna")
    assert standing(client, third) == ("held", ["changed_iban"])


def test_a_treatment_is_asked_once_and_remembered_for_the_supplier(client):
    first, second = (enter(client, line(100, "4260", 0, "AE"), number=number) for number in "12")
    (flag,) = client.entries.get(first).entry.flags
    with pytest.raises(InputError, match="leaves open how line 1 is taxed"):
        client.entries.settle(first, flag.code)
    (construction,) = (choice for choice in flag.treatments if choice.case == "construction")
    client.review.decide(flag.line_id, changes=Part(treatment=construction))
    assert standing(client, first) == standing(client, second) == ("ready", [])
    assert client.entries.get(second).entry.items[0].allocation.treatment.case == "construction"


def test_a_correction_needs_its_answer_and_reverses_what_was_exported(client):
    enter(client, line(1000))
    client.exports.write()
    later = enter(
        client, line(900), number="K-1", refers_to=["R-1"], details={"kind": DocumentKind.CORRECTION}
    )
    with pytest.raises(InputError, match="Answer with replaces or adds"):
        client.entries.settle(later, "correction")
    assert by_account(client.entries.settle(later, "correction", "replaces").entry)["70010"] == "119.00"
    assert by_account(client.entries.unsettle(later).entry)["70010"] == "119.00"
    assert standing(client, later) == ("held", ["correction"])


def test_a_person_names_the_deposit(client):
    deposit = enter(client, line(3000, "1518"), number="A-1", day=datetime.date(2025, 11, 1))
    final = enter(client, line(10000, "4260"), number="S-1", details={"prepaid": Decimal(3000)})
    assert standing(client, final) == ("held", ["deposit_not_found"])
    assert [candidate.stored.id for candidate in client.entries.deposit_candidates(final)] == [deposit]
    with pytest.raises(InputError, match="no earlier invoice"):
        client.entries.set_deposits(deposit, [final])
    assert by_account(client.entries.set_deposits(final, [deposit]).entry)["70010"] == "-8330.00"


def test_a_question_holds_and_a_note_does_not(client):
    invoice_id = enter(client, line(100))
    assert client.entries.set_note(invoice_id, " Lager ").state == "ready"
    assert client.entries.set_question(invoice_id, "Privat?").state == "held"
    assert client.entries.set_question(invoice_id, "").handling.note == "Lager"
    with pytest.raises(InputError, match="needs its reason"):
        client.entries.exclude(invoice_id, " ")
    with pytest.raises(NotFoundError):
        client.entries.get(invoice_id + 1)


def test_an_exchange_rate_must_be_plausible(client):
    invoice_id = enter(client, line(1085, rate=0, category="E"), printed={"currency": "USD"})
    with pytest.raises(InputError, match="no plausible rate"):
        client.entries.set_exchange_rate(invoice_id, Decimal(1085))
    assert (
        by_account(client.entries.set_exchange_rate(invoice_id, Decimal("1.085")).entry)["4930"] == "1000.00"
    )


def test_an_exported_entry_no_longer_changes(client):
    invoice_id = enter(client, line(100))
    exported = client.entries.set_paid_from(invoice_id, "1000").entry
    client.exports.write()
    with pytest.raises(ConflictError, match="has left"):
        client.entries.exclude(invoice_id, "Zu spät")
    assert client.entries.set_note(invoice_id, "Bar bezahlt").entry == exported
    assert by_account(exported)["1000"] == "-119.00"


def test_a_preview_shows_the_entry_and_stores_nothing(client):
    invoice_id = enter(client, line(100, ""))
    line_id = client.entries.get(invoice_id).stored.lines[0].line.id
    preview = client.review.preview(line_id, "4260")
    assert (by_account(preview.document.entry)["4260"], [option.kind for option in preview.treatments]) == (
        "100.00",
        ["domestic"],
    )
    assert standing(client, invoice_id) == ("open", [])
