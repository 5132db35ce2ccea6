from dataclasses import replace
from decimal import Decimal

from samples.documents import by_role, document, line
from samples.related import CREDIT_NOTE, EARLIER, exported, flags, in_ledger

from kontier.domain.coding import Part
from kontier.domain.documents import Handling
from kontier.domain.tax import TaxKind, TaxTreatment


def note(*lines, number="G-1", currency="EUR", **fields):
    printed = CREDIT_NOTE | {"currency": currency}
    return document(*lines, number=number, refers_to=["R-1"], printed=printed, **fields)


def test_a_credit_note_is_taxed_as_its_invoice_was():
    goods = Part("4930", treatment=TaxTreatment(TaxKind.EU_ACQUISITION, Decimal(7)))
    original = exported(document(line(100, goods, 0, "AE"), country="IE"))
    assert by_role(*in_ledger(original, note(line(-100, rate=0, category="AE"), country="IE"))) == {}


def test_a_credit_note_gives_back_no_vat_that_was_not_deducted():
    gross = Part("4930", treatment=TaxTreatment(TaxKind.DOMESTIC, Decimal(19), Decimal(0)))
    assert by_role(*in_ledger(exported(document(line(100, gross))), note(line(-100)))) == {}


def test_a_credit_note_is_converted_as_its_invoice_was():
    original = document(
        line(100), printed={"currency": "USD"}, handling=Handling(exchange_rate=Decimal("1.25"))
    )
    assert by_role(*in_ledger(original, note(line(-100), currency="USD"))) == {}
    own_rate = replace(note(line(-100), currency="USD"), handling=Handling(exchange_rate=Decimal(1)))
    assert by_role(*in_ledger(original, own_rate))["cost"] == "-20.00"


def test_the_credit_note_that_exceeds_its_invoice_is_flagged():
    original, first, second = document(line(100), day=EARLIER), note(line(-60)), note(line(-60), number="G-2")
    assert (flags(first, original, second), flags(second, original, first)) == ([], ["credit_exceeds"])


def test_a_credit_note_waits_while_its_invoice_may_not_be_booked():
    asked = document(line(100), handling=Handling(question="Is it ours?"))
    note = document(line(-100), number="C-1", refers_to=["R-1"], printed=CREDIT_NOTE)
    assert flags(note, asked) == ["waits_for"]
