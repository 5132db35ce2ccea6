from collections import Counter
from dataclasses import replace

import pytest
from samples.einvoices import contents

from kontier.demo import einvoices
from kontier.demo.company import company
from kontier.demo.story import story

FIRM = company()


@pytest.fixture(scope="module")
def told():
    return story(FIRM)


def test_the_story_is_the_same_every_time(told):
    assert story(company()) == told


def test_the_books_are_long_tailed(told):
    invoices = told.history + told.november + told.inbox
    uses = Counter(line.account for invoice in invoices for line in invoice.lines)
    assert 6500 < len(invoices) < 7500
    assert len({(invoice.supplier.name, invoice.number) for invoice in invoices}) == len(invoices)
    assert len(FIRM.chart) == 160
    assert set(uses) <= set(FIRM.chart)
    assert sum(count for _, count in uses.most_common(32)) > 0.6 * uses.total()
    assert sum(count <= 10 for count in uses.values()) > 20


def test_a_closed_account_is_used_only_before_it_closed(told):
    used = [(line.account, each.date) for each in told.history for line in each.lines]
    closed = [(account, day) for account, day in used if account in FIRM.closed_on]
    assert {account for account, _ in closed} == set(FIRM.closed_on)
    assert all(day < FIRM.closed_on[account] for account, day in closed)


@pytest.mark.parametrize("syntax", ["ubl", "cii", "fatturapa"])
def test_what_is_written_reads_back(told, syntax):
    def essence(invoice):
        lines = [(line.description, line.amount, line.vat_rate, line.area) for line in invoice.lines]
        supplier = replace(invoice.supplier, creditor="", iban="")
        return (
            invoice.number,
            invoice.date,
            supplier,
            invoice.credit_note,
            lines,
            invoice.taxes,
            invoice.gross,
        )

    assert any(invoice.credit_note for invoice in told.november)
    for invoice in told.november:
        found = contents(einvoices.xml(invoice, syntax))
        assert ([*map(essence, found.invoices)], found.warnings) == ([essence(invoice)], ())
