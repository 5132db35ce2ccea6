"""Reading a deductible share back from an entry."""

import datetime
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st
from samples.documents import ITALIAN

from kontier.books.posting.booked_vat import BookedVatReader
from kontier.books.posting.vat_findings import PrintedAmounts
from kontier.charts.client import ClientChart
from kontier.domain.invoices import TaxTotal
from kontier.domain.journal import Posting, PostingRole
from kontier.domain.money import cents


@given(
    st.decimals(200, 99_999, places=2),
    st.sampled_from([10, 22]),
    st.integers(1, 100),
    st.sampled_from([1, -1]),
)
def test_the_share_that_was_booked_is_read_back(amount, rate, percent, sign):
    net, share = sign * amount, Decimal(percent) / 100
    vat = cents(net * rate / 100)
    deducted = cents(vat * share)
    postings = [
        Posting("Carburanti", net + vat - deducted, row=1),
        Posting("IVA a credito", deducted, PostingRole.VAT, row=2),
        Posting("Fornitori", -net - vat, PostingRole.PAYABLE, row=3),
    ]
    printed = PrintedAmounts([TaxTotal(Decimal(rate), net, vat)], [net])
    reader = BookedVatReader(postings, datetime.date(2025, 3, 1), printed, ClientChart(ITALIAN))
    (booked,) = reader.read(is_datev=False)
    assert (booked.treatment.rate, booked.treatment.deductible or 1) == (rate, share)
