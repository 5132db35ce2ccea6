from collections import Counter

import pytest

from kontier.demo.company import load_company
from kontier.demo.scenario import build_scenario

COMPANY = load_company()


@pytest.fixture(scope="module")
def scenario():
    return build_scenario(COMPANY)


def test_the_scenario_is_the_same_every_time(scenario):
    assert build_scenario(load_company()) == scenario


def test_the_books_are_long_tailed(scenario):
    invoices = scenario.history + scenario.november + scenario.inbox
    uses = Counter(line.account for invoice in invoices for line in invoice.lines)
    assert 6500 < len(invoices) < 7500
    assert len({(invoice.supplier.name, invoice.number) for invoice in invoices}) == len(invoices)
    assert len(COMPANY.chart) == 163
    assert set(uses) <= set(COMPANY.chart)
    assert sum(count for _, count in uses.most_common(32)) > 0.6 * uses.total()
    assert sum(count <= 10 for count in uses.values()) > 20


def test_a_closed_account_is_used_only_before_it_closed(scenario):
    used = [(line.account, invoice.date) for invoice in scenario.history for line in invoice.lines]
    closed = [(account, day) for account, day in used if account in COMPANY.closed_on]
    assert {account for account, _ in closed} == set(COMPANY.closed_on)
    assert all(day < COMPANY.closed_on[account] for account, day in closed)
