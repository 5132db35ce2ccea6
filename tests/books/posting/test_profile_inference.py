"""What the books conclude about their client."""

from decimal import Decimal

import pytest
from samples import datev
from samples.client import OWN_VAT_ID, batch, invoice, monthly, prima_nota

from kontier.domain.files import Source
from kontier.domain.profile_findings import ProfileCorrections

OTHER_VAT_ID = "DE811569869"


def profile_of(books, *files):
    books.imports.add(list(files))
    return books.client.profile()


def test_the_client_is_the_recipient_that_most_invoices_name_in_any_spelling(books):
    profile = profile_of(
        books,
        invoice("1", "Probewerk GmbH", OWN_VAT_ID),
        invoice("2", "PROBEWERK G.m.b.H."),
        invoice("3", "Probewerk GmbH"),
        invoice("4", "Fremdbau AG", OTHER_VAT_ID),
        invoice("5", "Fremdbau AG", OTHER_VAT_ID),
        *(invoice(f"P{number}", "Fremdbau AG", OTHER_VAT_ID, code="325") for number in range(2)),
    )
    assert (profile.name, profile.vat_id, profile.identity_unclear) == ("Probewerk GmbH", OWN_VAT_ID, False)
    assert (profile.country, profile.currency, profile.chart, profile.deductible) == ("DE", "EUR", "", 1)


def test_a_tie_is_unclear_until_the_user_names_the_client(books):
    profile = profile_of(books, invoice("1", "Probewerk", OWN_VAT_ID), invoice("2", "Fremdbau", OTHER_VAT_ID))
    assert (profile.name, profile.identity_unclear, profile.country) == ("", True, "DE")
    assert [finding.field for finding in books.client.report().unanswered] == ["name"]
    profile = books.client.correct(ProfileCorrections(name="Probewerk GmbH")).profile
    assert (profile.vat_id, profile.identity_unclear) == (OWN_VAT_ID, False)


def test_a_creditor_is_not_the_client(books):
    own_sale = invoice("1", "Fremdbau AG", supplier="Probewerk GmbH", vat_id=OWN_VAT_ID)
    assert profile_of(books, datev.creditors((70001, "Fremdbau AG")), own_sale).name == ""


def test_many_own_sales_do_not_make_the_customer_the_client(books):
    sales = [invoice(f"S{n}", "Kundenwerk", supplier="Probewerk", vat_id=OWN_VAT_ID) for n in range(4)]
    purchases = [
        invoice(name, "Probewerk", OWN_VAT_ID, supplier=name, vat_id="") for name in ("Eins", "Zwei")
    ]
    assert profile_of(books, *sales, *purchases).name == "Probewerk"


def test_a_fec_means_france_and_its_chart(books):
    rows = [
        "JournalCode|EcritureNum|EcritureDate|CompteNum|CompteLib|PieceRef|EcritureLib|Debit|Credit",
        "AC|1|20250314|606400|Fournitures|F1|Papier|100,00|0,00",
        "AC|1|20250314|445660|TVA déductible|F1|Papier|20,00|0,00",
        "AC|1|20250314|401000|Fournisseurs|F1|Papier|0,00|120,00",
    ]
    content = "\n".join(rows).encode()
    profile = profile_of(books, Source("000000001FEC20251231.txt", content))
    assert (profile.country, profile.currency, profile.chart) == ("FR", "EUR", "PCG")
    (other,) = books.imports.add(Source("000000002FEC20251231.txt", content + b"\n")).files
    assert other.problem.code == "profile.other_companys_file"


@pytest.mark.parametrize(
    ("rows", "share"),
    [
        (monthly(4930, "9"), 1),
        (monthly(3400), 1),
        (monthly(4930), 0),
        (monthly(4930, months=range(1, 5)), None),
        (monthly(4210) + monthly(4360, creditor=70002) + monthly(4970, creditor=70003), 1),
        (monthly(4600, "95"), 0),
        (monthly(4930) + monthly(4980, "9", creditor=70002), 1),
        (monthly(4930) + monthly(4980, creditor=70002) + monthly(3400, creditor=70003, months=[1]), 0),
    ],
    ids=["keys", "automatic", "doctor", "few", "exempt anyway", "key 95", "mixed", "one slip"],
)
def test_the_right_to_deduct_follows_datev_rows(books, rows, share):
    profile = profile_of(books, batch(*rows))
    assert (profile.deductible, profile.country, profile.chart) == (share, "DE", "SKR03")


@pytest.mark.parametrize(
    ("before", "since", "share"),
    [
        (monthly(4930, "9"), monthly(4930), 0),
        (monthly(4930, "9"), monthly(4930, months=range(1, 5)), None),
        (monthly(4930), monthly(4930, "9", months=[1, 2]), 1),
        (monthly(4930), monthly(4930, months=[1]), 0),
    ],
)
def test_the_newest_year_counts_most(books, before, since, share):
    assert profile_of(books, batch(*since, year=2026), batch(*before)).deductible == share


def test_vat_booked_in_rows_of_its_own_is_deducted(books):
    rows = monthly(4930, gross="100,00") + monthly(1576, gross="19,00")
    assert profile_of(books, batch(*rows)).deductible == 1


@pytest.mark.parametrize(("beside", "share"), [({}, 0), ({"Pulizie": "15.00"}, 1)])
def test_a_full_journal_shows_no_deduction_only_if_no_debit_could_be_vat(books, beside, share):
    assert profile_of(books, prima_nota(*[{"Cancelleria": "100.00", **beside}] * 12)).deductible == share


def test_a_history_table_without_keys_says_nothing_of_vat(books):
    rows = (f"{month},2025-{month:02}-07,Papier AG,Toner,119.00,4930" for month in range(1, 13))
    history = "\n".join(["invoice_id,date,supplier,description,amount,account", *rows])
    assert profile_of(books, Source("history.csv", history.encode())).deductible == 1


@pytest.mark.parametrize(("accounts", "share"), [(("Cancelleria", "Pulizie"), "0.4"), (("Carburanti",), "1")])
def test_a_share_is_the_clients_only_across_accounts(books, accounts, share):
    books.imports.add(prima_nota(*({name: "113.20", "IVA a credito": "8.80"} for name in accounts * 4)))
    assert books.client.correct(ProfileCorrections(country="IT")).profile.deductible == Decimal(share)


def test_conclusions_outlast_a_decision_but_not_an_import_or_its_undo(books):
    before = profile_of(books, batch(*monthly(4930, "9")), invoice("R-1"))
    books.review.decide(books.lines.find(limit=None).items[-1].line.id, "4930")
    assert books.client.profile() is before
    later = books.imports.add(batch(*monthly(4930), year=2026))
    assert books.client.profile().deductible == 0
    books.imports.undo(later.id)
    assert books.client.profile() == before


@pytest.mark.parametrize(
    ("usual", "rare", "name"),
    [
        ("Probewerk Einkauf", "Probewerk GmbH", "Probewerk GmbH"),
        ("Probewerk GmbH, Werk Nord", "Probewerk GmbH", "Probewerk GmbH"),
        ("Probewerk Bau GmbH", "Probewerk GmbH", "Probewerk Bau GmbH"),
        ("Max Probe", "Probe GmbH", "Max Probe"),
    ],
)
def test_the_client_is_named_after_the_company_and_not_a_department(books, usual, rare, name):
    files = (invoice(str(number), to, OWN_VAT_ID) for number, to in enumerate((usual, usual, rare)))
    assert profile_of(books, *files).name == name
