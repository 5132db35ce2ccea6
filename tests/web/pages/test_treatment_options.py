"""DATEV's number of a reverse charge's case, on every page that takes a treatment."""

from dataclasses import replace
from decimal import Decimal

import pytest
from playwright.sync_api import expect
from samples.awkward import german_client, received
from samples.workbench import CLIENT, expect_notice, open_dialog, press, review, step

from kontier.domain.coding import Part
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment

NUMBER = "Sachverhalt L+L"
SCRAP = TaxTreatment(TaxKind.REVERSE_CHARGE, case=ReverseChargeCase.SCRAP)


@pytest.fixture
def line(books):
    german_client(books)
    note = "<cbc:Note>Reverse charge</cbc:Note>"
    return received(books, rate="0", supplier="Altmetall KG", vat_id="DE136695976", extra=note)


def cases(books, line):
    return [(part.treatment.case, part.treatment.case_number) for part in books.lines.get(line.id).parts]


def test_the_question_leads_to_the_number_and_later_edits_keep_it(books, page, line, accessible):
    review(page, line.id)
    expect(page.get_by_label(NUMBER)).to_be_hidden()
    page.keyboard.type("4930")
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_be_focused()
    page.get_by_role("button", name="(scrap)").click()
    expect(page.get_by_label(NUMBER)).to_be_focused()
    accessible(page)
    step(page, "8", "Enter")
    assert (cases(books, line), books.entries.get(line.invoice_id).state) == ([("scrap", "8")], "ready")

    review(page, line.id)
    page.get_by_label("Deductible %").fill("0")
    step(page, "Enter")
    assert cases(books, line) == [("scrap", "8")]

    review(page, line.id)
    page.get_by_label("Tax treatment").select_option("reverse-charge:construction")
    page.get_by_label("Booking text").focus()
    step(page, "Enter")
    assert cases(books, line) == [("construction", "")]


def test_the_document_page_takes_a_missing_number(books, page, line):
    books.review.decide(line.id, "4930", changes=Part(treatment=SCRAP))
    page.goto(f"{CLIENT}/entries/{line.invoice_id}")
    page.get_by_label(NUMBER).fill("acht")
    page.keyboard.press("Enter")
    expect(page.get_by_text('"acht" is not the number of a case.')).to_be_visible()
    page.get_by_label(NUMBER).fill("008")
    page.keyboard.press("Enter")
    expect_notice(page, "is ready")
    assert cases(books, line) == [("scrap", "8")]


def test_each_part_of_a_split_has_its_own_number(books, page, line):
    books.review.decide(line.id, "4930", changes=Part(treatment=replace(SCRAP, case_number="8")))
    review(page, line.id)
    dialog = open_dialog(page, "s")
    first, second = dialog.locator(".part").all()
    first.get_by_label("Amount or %").fill("60")
    second.locator('[name="account"]').fill("4654")
    second.get_by_label("Tax treatment").select_option("reverse-charge:metals")
    second.get_by_label(NUMBER).fill("12")
    press(dialog, "Split and book")
    expect(page.locator("#done")).to_contain_text("2 parts")
    assert cases(books, line) == [("scrap", "8"), ("metals", "12")]


def test_a_rule_takes_its_treatment_from_a_list(books, page, line, accessible):
    review(page, line.id)
    dialog = open_dialog(page, "r")
    dialog.get_by_label("Book to account").fill("4930")
    dialog.get_by_text("Split, cost centre and tax treatment").click()
    dialog.get_by_label("Tax treatment").first.select_option(label="reverse charge (scrap)")
    dialog.get_by_label(NUMBER).first.fill("8")
    dialog.get_by_label("Deductible %").first.fill("40")
    accessible(page)
    press(dialog, "Save the rule")
    expect_notice(page, "was saved")
    (listed,) = books.expert.list()
    assert listed.rule.coding[0].treatment == replace(SCRAP, case_number="8", deductible=Decimal("0.4"))
