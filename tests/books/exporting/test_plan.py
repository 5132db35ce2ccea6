"""Which documents go out, which are held, and which are only counted."""

import datetime
from decimal import Decimal

import pytest
from samples.exports import NEWCOMER, confirm, confirm_line, exported_rows, invoice

from kontier.domain.coding import Part
from kontier.domain.exports import ExportOptions
from kontier.domain.files import DecimalMark
from kontier.domain.problems import ConflictError, InputError
from kontier.domain.profile_findings import ProfileCorrections
from kontier.domain.tax import TaxKind

FINAL = {"number": "S-1", "code": "877", "prepaid": "357.00", "refers_to": "A-1", "date": "2025-04-01"}


def test_the_check_names_the_ledger_and_the_treatments(client):
    confirm(client, invoice(("Toner", "100.00"), ("Porto", "5.00", "0")), "4930", "4910")
    check = client.exports.check()
    assert (check.ledger.adviser, check.ledger.client) == (1001, 42)
    assert check.treatments == {TaxKind.DOMESTIC: 1, TaxKind.EXEMPT: 1}


def test_flagged_documents_are_listed_and_excluded_ones_are_counted(client):
    confirm_line(client, code="325")
    confirm(client, invoice(number="P-2", code="325"))
    confirm(client, invoice(number="RE-3"))
    client.entries.exclude(3, "Privat")
    check = client.exports.check()
    assert (check.invoices, check.unreviewed, check.excluded) == (0, 1, 1)
    listed = [(entry.number, entry.flags[0].code) for entry in (*check.held, *check.flagged)]
    assert listed == [("RE-1", "pro_forma"), ("P-2", "pro_forma")]
    assert len(check.held) == 1


def test_a_reason_names_the_lines_position_and_carries_its_id(client):
    confirm_line(client)
    lines = confirm(client, invoice(("a", "1.00"), ("b", "2.00"), number="RE-2"), "4930", "Büro")
    (only,) = client.exports.check().held
    assert (only.problem.place, only.line_id, lines) == ("Line 2", 3, [2, 3])


def test_an_invoice_of_nothing_makes_no_batch_and_leaves_with_the_next(client):
    confirm_line(client, amount="0.00", **NEWCOMER)
    export = client.exports.write()
    assert (export.batch, export.check.invoices, export.check.empty) == (None, 0, 1)
    confirm_line(client, number="RE-2")
    batch = client.exports.write().batch
    assert (batch.invoices, batch.files) == (1, ("EXTF_Buchungsstapel_2025.csv",))
    assert client.entries.get(1).state == "exported"


def test_a_final_invoice_goes_out_only_with_or_after_its_deposit(client):
    deposit = confirm_line(client, [Part("1518", cost_centre="1.1")], "300.00", number="A-1", code="875")
    confirm_line(client, [Part("4260", cost_centre="")], "1000.00", **FINAL)
    assert (client.exports.check().invoices, len(client.exports.check().held)) == (0, 2)
    client.review.decide(deposit, "1518", cost_centre="")
    assert exported_rows(client, columns=(1, 2, 8, 11)) == [
        ("357,00", "H", "1518", "A-1"),
        ("1190,00", "H", "4260", "S-1"),
        ("357,00", "S", "1518", "S-1"),
    ]


def test_a_final_invoice_waits_for_a_deposit_that_only_the_export_holds(client):
    confirm_line(client, "1518", "300.00", text="Abschlag", number="A-1", code="875")
    confirm_line(client, "4260", "1000.00", **FINAL)
    client.accounts.close("1518")
    first, second = client.exports.check().held
    assert first.problem.code == "export.account_closed"
    assert second.problem.cause.startswith('It takes back "A-1 Abschlag", which has not gone out')


def test_a_batch_that_a_later_one_builds_on_stays(client):
    confirm_line(client, "1518", "300.00", number="A-1", code="875")
    confirm_line(client, "4260", "1000.00", **FINAL)
    assert client.exports.write(options=ExportOptions(until=datetime.date(2025, 3, 31))).check.later == 1
    client.exports.write()
    with pytest.raises(ConflictError, match="Batch 2 takes back an invoice of batch 1"):
        client.exports.withdraw(1)
    client.exports.withdraw(2)
    client.exports.withdraw(1)
    assert client.exports.write().batch.invoices == 2


def test_an_exported_entry_outlasts_a_change_of_the_profile(client):
    confirm_line(client)
    client.exports.write()
    client.client.correct(ProfileCorrections(deductible=Decimal(0)))
    assert [row.amount for row in client.entries.get(1).entry.rows] == [100, 19, -119]
    client.exports.withdraw(1)
    assert [row.amount for row in client.entries.get(1).entry.rows] == [119, -119]


def test_a_setting_given_to_an_export_replaces_the_profiles(client):
    client.client.correct(ProfileCorrections(chart="SKR03"))
    confirm_line(client, "6815")
    client.exports.write(options=ExportOptions(chart="04"))
    assert client.exports.check().ledger.chart == "04"


@pytest.mark.parametrize("mark", DecimalMark)
@pytest.mark.parametrize(
    ("text", "currency", "rate"),
    [("1.085", "USD", "1.085"), ("1,085", "USD", "1.085"), ("1.450", "KRW", "1450")],
)
def test_a_typed_rate_is_read_in_its_only_plausible_way(client, mark, text, currency, rate):
    assert str(client.exports.read_exchange_rate(text, currency, mark)) == rate


@pytest.mark.parametrize(
    ("text", "currency", "message"),
    [("1085", "USD", "not a plausible"), ("x", "USD", "not a plausible"), ("17.500", "IDR", "may mean")],
)
def test_an_implausible_or_unclear_rate_is_refused(client, text, currency, message):
    with pytest.raises(InputError, match=message):
        client.exports.read_exchange_rate(text, currency, DecimalMark.COMMA)
