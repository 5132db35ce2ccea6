"""Splits, assets, deposits, credit notes and flags in suggestions, through the whole product."""

import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from samples import datev
from samples.documents import document, line
from samples.ledger import HISTORY, INVOICES, add, history, open_invoices, small_firm, table

from kontier import Line
from kontier.books.suggesting.unstored_lines import as_lines
from kontier.domain.coding import Part
from kontier.domain.invoice_details import DocumentKind, InvoiceReference
from kontier.domain.invoices import Party
from kontier.domain.knowledge import ExpertRule
from kontier.domain.periods import ServicePeriod
from kontier.domain.tax import TaxKind, TaxTreatment
from kontier.wording.reasons import Wording

ACCOUNTS = {
    "0480": "GWG",
    "0490": "Sonstige Ausstattung",
    "0320": "Pkw",
    "0980": "Aktive Rechnungsabgrenzung",
    "1200": "Bank",
    "1518": "Geleistete Anzahlungen",
    "4930": "Bürobedarf",
    "4260": "Instandhaltung",
    "8400": "Erlöse",
}


def advice_for(books, supplier, text, amount="200", **fields):
    return books.suggestions.for_lines([Line(supplier, text, Decimal(amount), **fields)])[0]


def shares(suggestion):
    return [(part.account, part.percent, part.cost_centre) for part in suggestion.coding]


def meals(books, texts=("Bewirtung", "Bewirtung"), totals=range(100, 160, 10)):
    rows = (
        f"M{month};2025-0{month}-03;Gasthof;{text};{total * share // 10}.00;{account}"
        for month, total in enumerate(totals, 1)
        for text, share, account in zip(texts, (7, 3), ("4650", "4654"), strict=True)
    )
    add(books, history(*rows, "P1;2025-01-02;Papier;Toner;9.00;4930", "T1;2025-01-02;Tank;Diesel;9.00;4530"))


@pytest.mark.parametrize("supplier", ["Gasthof", "Trattoria Nuova"])
@pytest.mark.parametrize("texts", [("Bewirtung", "Bewirtung"), ("Bewirtung", "Bewirtung, nicht abziehbar")])
def test_a_recurring_split_is_one_suggestion(books, supplier, texts):
    meals(books, texts)
    first, *others = advice_for(books, supplier, "Bewirtung", "30").suggestions
    assert (first.account, shares(first)) == ("4650", [("4650", 70, None), ("4654", 30, None)])
    assert {other.account for other in others} == {"4930", "4530"}
    assert Wording().reason(first).endswith("last 6 purchases on the account were split this way")


def test_two_fixed_charges_on_one_invoice_are_no_split(books):
    meals(books, ("Miete", "Strom"), [100] * 6)
    assert not any(suggestion.coding for suggestion in advice_for(books, "Gasthof", "Miete").suggestions)


def test_rows_that_are_split_already_are_not_split_again(books):
    meals(books)
    add(books, open_invoices("N;2025-08-01;Gasthof;Bewirtung;70.00", "N;2025-08-01;Gasthof;Bewirtung;30.00"))
    assert not any(advice.suggestions[0].coding for advice in books.suggestions.for_open_lines())


def test_a_rent_is_shared_by_cost_centres_for_its_landlord_only(books):
    rows = (
        f"M{month};2025-0{month}-03;Haus;Miete;{amount};4210;{centre}"
        for month in range(1, 7)
        for amount, centre in (("400.00", "A"), ("600.00", "B"))
    )
    add(books, table(f"{HISTORY};cost_centre", *rows))
    assert shares(advice_for(books, "Haus", "Miete").suggestions[0]) == [("4210", 60, "B"), ("4210", 40, "A")]
    assert not advice_for(books, "Lager", "Miete").suggestions[0].coding


def test_a_persons_split_counts_at_once_and_until_it_is_undone(books):
    meals(books)
    add(books, open_invoices("N;2025-08-01;Papier;Toner;100.00"))
    (toner,) = books.suggestions.open_lines()
    step = books.review.split(toner.id, [Part("4530", Decimal(5)), Part("4930")])
    first, *others = advice_for(books, "Papier", "Toner").suggestions
    assert shares(first) == [("4930", 95, None), ("4530", 5, None)]
    assert "4530" not in [other.account for other in others]
    books.review.undo(step.id)
    assert not advice_for(books, "Papier", "Toner").suggestions[0].coding


def test_an_unusual_amount_or_a_flag_only_takes_sure_away(books):
    small_firm(books)
    paper = "Papier Beispiel GmbH", "Kopierpapier"
    assert advice_for(books, *paper, "60").sure
    large = advice_for(books, *paper, "6000")
    assert (large.sure, large.suggestions[0].account) == (False, "4930")
    assert Wording().reason(large.suggestions[0]).endswith("largest line so far was 139.00")
    pro_forma = printed(books, line("60", text=paper[1]), supplier=paper[0], kind=DocumentKind.PRO_FORMA)
    assert not pro_forma.sure
    assert "pro_forma" in pro_forma.suggestions[0].evidence[-1].codes


def test_excluded_lines_leave_the_queue(books):
    small_firm(books)
    books.entries.exclude(books.suggestions.open_lines()[0].invoice_id, "private")
    assert [advice.invoice for advice in books.suggestions.for_open_lines()] == ["N2"]
    assert books.review.queue().total == 1


@pytest.fixture
def german(books):
    add(books, table("account;account_name", *map(";".join, ACCOUNTS.items())), role="accounts")
    add(books, datev.creditors(("70001", "Händler")))
    bought = [("595,00", "0480", "Laptop"), ("119,00", "4930", "Toner"), ("238,00", "4260", "Dach")] * 4
    rows = (
        datev.row(gross, "S", account, "70001", "9", number=f"H-{number}", text=text)
        for number, (gross, account, text) in enumerate([*bought, ("1190,00", "1518", "Dach Abschlag")])
    )
    add(books, datev.bookings(*rows))
    return books


def printed(books, item, supplier="Händler", **details):
    """The advice for the line of an invoice that is not stored."""
    invoice = document(item).invoice
    invoice = replace(invoice, supplier=Party(supplier), details=replace(invoice.details, **details))
    lines = as_lines(books.suggestions._spellings, {-1: invoice})
    return books.suggestions.for_lines(lines, invoices={-1: invoice})[0]


def accounts(advice):
    return [suggestion.account for suggestion in advice.suggestions]


def test_bank_and_revenue_accounts_are_not_suggested(german):
    (advice,) = german.suggestions.for_lines([Line("Sparkasse", "Bank Erlöse", Decimal(5))], top=20)
    assert set(accounts(advice)) == ACCOUNTS.keys() - {"1200", "8400"}


def test_the_unit_price_chooses_between_low_value_and_fixed_assets(german):
    dear = printed(german, line("1349.00", text="Laptop"))
    assert (accounts(dear)[0], len(dear.suggestions), dear.suggestions[0].tax_key) == ("0490", 3, "9")
    assert "0480" not in accounts(dear)
    assert (
        Wording().reason(dear.suggestions[0]).startswith("At 1,349.00 a piece, it is above the limit of 800")
    )
    assert accounts(printed(german, line("1349.00", text="Laptop", quantity=Decimal(2))))[0] == "0480"
    german.expert.add(ExpertRule("0490", ("Stuhl",)))
    assert accounts(printed(german, line("300.00", text="Stuhl")))[:2] == ["0490", "0480"]


def test_only_the_deposit_goes_to_the_advance_account(german):
    assert accounts(printed(german, line("900", text="Dach"), kind=DocumentKind.DEPOSIT))[0] == "1518"
    final = accounts(printed(german, line("1000", text="Dach Abschlag"), kind=DocumentKind.FINAL))
    assert (final[0], len(final), "1518" in final) == ("4260", 3, False)


def test_a_credit_note_takes_the_coding_of_its_invoice(german):
    advice = printed(german, line("-20", text="Toner"), references=(InvoiceReference("H-2"),))
    assert (accounts(advice)[0], advice.suggestions[0].evidence[0].number) == ("4260", "H-2")


def test_next_years_service_is_suggested_with_its_accrual(german):
    period = ServicePeriod(datetime.date(2026, 1, 1), datetime.date(2026, 12, 31))
    item = line("2400", text="Dach", period=period)
    assert printed(german, item).suggestions[0].coding == (Part("4260", accrual=period),)


def test_a_rules_amount_is_in_the_ledgers_currency(german):
    rule = german.expert.add(ExpertRule("0320", min_amount=Decimal(800)))
    add(german, table(f"{INVOICES};currency", "Y;2025-08-01;Händler;Toner;5000;JPY"))
    assert accounts(german.suggestions.for_open_lines()[0])[0] == "4930"
    assert german.expert.preview(rule).open == 0
    assert accounts(advice_for(german, "Händler", "Toner", "5000", currency="EUR"))[0] == "0320"


@pytest.mark.parametrize(
    ("price", "text", "amount", "account"), [(790, "Versand", 40, "0490"), (850, "Rabatt", -85, "0480")]
)
def test_the_unit_price_counts_freight_and_discounts(german, price, text, amount, account):
    german.expert.add(ExpertRule("0480", (text,)))
    rows = f"N;2025-08-01;Händler;Laptop;{price}", f"N;2025-08-01;Händler;{text};{amount}"
    add(german, open_invoices(*rows))
    assert [accounts(advice)[0] for advice in german.suggestions.for_open_lines()] == [account, account]


@pytest.mark.parametrize(("rate", "forgone"), [(19, 19), (7, 7), (0, None)])
def test_a_private_share_is_weighed_by_gross_and_deducts_nothing(german, rate, forgone):
    rows = (
        datev.row(gross, "S", account, "70001", key, number=f"M-{number}", text="Mobilfunk")
        for number in range(4)
        for gross, account, key in (("95,20", "4920", "9"), ("23,80", "4654", ""))
    )
    add(german, datev.bookings(*rows, name="EXTF_Mobilfunk.csv"))
    first = printed(german, line("100", rate=rate, text="Mobilfunk")).suggestions[0]
    assert shares(first) == [("4920", 80, None), ("4654", 20, None)]
    undeducted = forgone and TaxTreatment(TaxKind.DOMESTIC, Decimal(forgone), Decimal(0))
    assert [part.treatment for part in first.coding] == [None, undeducted]


def test_a_persons_split_keeps_its_lack_of_deduction(german):
    add(german, table(f"{INVOICES};vat_rate", "N;2025-08-01;Händler;Toner;100.00;19"))
    undeducted = TaxTreatment(TaxKind.DOMESTIC, Decimal(19), Decimal(0))
    parts = [Part("4930"), Part("4260", Decimal(20), treatment=undeducted)]
    german.review.split(german.suggestions.open_lines()[0].id, parts)
    assert printed(german, line("50")).suggestions[0].coding[1].treatment == undeducted
