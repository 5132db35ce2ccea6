from dataclasses import replace

import pytest
from samples.einvoices import contents

from kontier.demo import einvoices
from kontier.demo.company import load_company
from kontier.demo.scenario import build_scenario

COMPANY = load_company()


@pytest.fixture(scope="module")
def scenario():
    return build_scenario(COMPANY)


@pytest.mark.parametrize("syntax", ["ubl", "cii", "fatturapa"])
def test_what_is_written_reads_back(scenario, syntax):
    def essence(invoice):
        lines = [(line.description, line.amount, line.vat_rate, line.area) for line in invoice.lines]
        supplier = replace(invoice.supplier, creditor="", iban="", country="")
        return (
            invoice.number,
            invoice.date,
            supplier,
            invoice.credit_note,
            lines,
            invoice.taxes,
            invoice.gross,
        )

    assert any(invoice.credit_note for invoice in scenario.november)
    for invoice in scenario.november:
        parsed = contents(einvoices.xml(invoice, syntax))
        assert ([*map(essence, parsed.invoices)], parsed.warnings) == ([essence(invoice)], ())
