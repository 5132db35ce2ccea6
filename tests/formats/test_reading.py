"""Whatever happens to a valid file, the result is data or a named problem."""

import base64
import copy

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from samples import einvoices as sample

from kontier.domain.files import Source
from kontier.formats.reading import read_all

ITALIAN_EXTRAS = """<DatiBollo><BolloVirtuale>SI</BolloVirtuale><ImportoBollo>2.00</ImportoBollo></DatiBollo>
<DatiCassaPrevidenziale><ImportoContributoCassa>4.82</ImportoContributoCassa></DatiCassaPrevidenziale>
<ScontoMaggiorazione><Tipo>MG</Tipo><Percentuale>5.00</Percentuale></ScontoMaggiorazione>"""
XML = {
    "ubl": sample.ubl(),
    "credit note": sample.ubl(root="CreditNote"),
    "cii": sample.cii(),
    "totals only": sample.cii([], bases={"19": "10.00"}),
    "zugferd 1": sample.zugferd_1(tax_type="ZF_INSURANCE_TAX"),
    "fatturapa": sample.fattura(extra=ITALIAN_EXTRAS, paid="10.00"),
    "simplified": sample.simplified_fattura("<Imposta>11.00</Imposta>"),
}
FILES = XML | {
    "p7m": sample.signed(sample.fattura()),
    "p7m in pieces": sample.signed_in_pieces(sample.simplified_fattura()),
    "base64": base64.encodebytes(sample.signed(sample.fattura())),
    "pdf": sample.pdf({"factur-x.xml": sample.cii([], bases={"19": "1"})}),
    "zip": sample.archive({"a.xml": sample.ubl(), "b.zip": sample.archive({"c.xml": sample.cii()})}),
}
ODD_VALUES = [
    "",
    "0",
    "-0",
    "-1",
    "100",
    "61.00",
    ".",
    "1e9",
    "9" * 13,
    "9" * 40,
    "0." + "0" * 29 + "1",
    "٣",
    "x",
]


def assert_data_or_problem(content):
    for _, result in read_all([Source("file", content)]):
        msgspec.json.encode(result)
        if result.problem:
            assert result.problem.cause
            assert result.problem.file.startswith("file")
            assert not result.invoices
        for invoice in result.invoices:
            assert invoice.lines
            assert all(line.amount.is_finite() for line in invoice.lines)


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=100)
@given(chance=st.randoms(use_true_random=True))
def test_changed_bytes(name, chance):
    content = bytearray(FILES[name])
    for _ in range(chance.randint(1, 3)):
        reach = chance.choice([80, len(content)])  # envelopes keep their structure at either end
        at = chance.choice([1, -1]) * chance.randrange(min(reach, len(content))) % len(content)
        size = chance.choice([1, 1, 2, 30])
        content[at : at + size] = chance.randbytes(chance.choice([0, size]))
    assert_data_or_problem(bytes(content))


@pytest.mark.parametrize("name", XML)
@settings(max_examples=100)
@given(chance=st.randoms(use_true_random=True))
def test_changed_elements(name, chance):
    root = etree.fromstring(XML[name])
    for element in chance.sample(list(root.iterdescendants()), chance.randint(1, 5)):
        if (change := chance.random()) < 0.2:
            element.getparent().remove(element)
        elif change < 0.3:
            element.addnext(copy.deepcopy(element))
        else:
            element.text = chance.choice(ODD_VALUES)
    assert_data_or_problem(etree.tostring(root))
