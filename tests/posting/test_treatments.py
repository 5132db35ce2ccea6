from dataclasses import replace
from decimal import Decimal

import pytest
from samples.documents import GERMAN, ITALIAN, answered, by_role, codes, document, entry_of, line

from kontier.charts.client import ClientChart
from kontier.domain.coding import Part
from kontier.domain.tax import Precedent, TaxKind, TaxTreatment
from kontier.domain.tax import ReverseChargeCase as Case
from kontier.posting.entry import Fallbacks

UNTAXED = {"cost": "100.00", "payable": "-100.00"}
DEDUCTED = {"cost": "100.00", "input_vat": "19.00", "payable": "-119.00"}
GROSS = {"cost": "119.00", "payable": "-119.00"}
SELF_ASSESSED = {"cost": "100.00", "input_vat": "19.00", "output_vat": "-19.00", "payable": "-100.00"}
EU_SERVICE = TaxTreatment(TaxKind.REVERSE_CHARGE, Decimal(19), case=Case.EU_SERVICE)
CONSTRUCTION = replace(EU_SERVICE, case=Case.CONSTRUCTION)
DOCTOR = replace(GERMAN, deductible=Decimal(0))


def treatment(entry):
    return entry.items[0].allocation.treatment


@pytest.mark.parametrize(
    ("country", "category", "rate", "kind", "case", "sums"),
    [
        ("DE", "S", 19, TaxKind.DOMESTIC, None, DEDUCTED),
        ("DE", "E", 0, TaxKind.EXEMPT, None, UNTAXED),
        ("DE", "O", 0, TaxKind.OUTSIDE_SCOPE, None, UNTAXED),
        ("IE", "AE", 0, TaxKind.REVERSE_CHARGE, Case.EU_SERVICE, SELF_ASSESSED),
        ("US", "AE", 0, TaxKind.REVERSE_CHARGE, Case.FOREIGN_SUPPLIER, SELF_ASSESSED),
        ("NL", "K", 0, TaxKind.EU_ACQUISITION, None, SELF_ASSESSED),
        ("CH", "G", 0, TaxKind.IMPORT, None, UNTAXED),
        ("AT", "S", 20, TaxKind.FOREIGN_VAT, None, {"cost": "120.00", "payable": "-120.00"}),
    ],
)
def test_the_invoice_tells_the_treatment(country, category, rate, kind, case, sums):
    entry = entry_of(document(line(100, rate=rate, category=category), country=country))
    assert (treatment(entry).kind, treatment(entry).case, by_role(entry), codes(entry)) == (
        kind,
        case,
        sums,
        [],
    )


@pytest.mark.parametrize(
    ("country", "category", "rate"),
    [("DE", "AE", 0), ("US", "O", 0), ("IE", "", 0), ("IE", "S", 19), ("DE", "K", 0)],
)
def test_what_the_invoice_leaves_open_is_asked(country, category, rate):
    subject = document(line(100, rate=rate, category=category), country=country)
    (flag,) = entry_of(subject).flags
    assert (flag.code, flag.line_id, flag.answers) == ("treatment_open", subject.line_ids[0], ())
    for choice in flag.treatments:
        chosen = replace(choice, case_number="9") if choice.case else choice
        assert codes(entry_of(replace(subject, codings=((Part("4930", treatment=chosen),),)))) == []


@pytest.mark.parametrize(
    ("wording", "case"),
    [
        ("Steuerschuldnerschaft nach § 13b Abs. 2 Nr. 4 UStG", Case.CONSTRUCTION),
        ("Bauleistung, § 13b", Case.CONSTRUCTION),
    ],
)
def test_the_wording_tells_the_case_of_a_domestic_reverse_charge(wording, case):
    entry = entry_of(document(line(100, rate=0, category="AE"), details={"exemption_reasons": (wording,)}))
    assert (treatment(entry).case, codes(entry)) == (case, [])


def test_an_exempt_line_that_speaks_of_reverse_charge_is_asked():
    subject = document(line(100, rate=0, category="E"), details={"notes": ("Reverse charge",)})
    assert codes(entry_of(subject)) == ["treatment_open"]


def test_the_suppliers_earlier_answer_holds_on_any_account():
    subject = document(line(100, rate=0, category="AE"), precedents=(Precedent("4260", CONSTRUCTION),))
    assert (treatment(entry_of(subject)).case, codes(entry_of(subject))) == (Case.CONSTRUCTION, [])


@pytest.mark.parametrize(
    ("printed", "precedent", "sums"),
    [
        (line(100, rate=0, category="E"), Precedent("4930", CONSTRUCTION), UNTAXED),
        (line(100), Precedent("4930", CONSTRUCTION), DEDUCTED),
        (line(100, rate=0, category=""), Precedent("4930", EU_SERVICE, same_supplier=False), UNTAXED),
        (line(100, rate=0, category=""), Precedent("4930", CONSTRUCTION), SELF_ASSESSED),
    ],
)
def test_the_history_chooses_only_among_the_possible(printed, precedent, sums):
    entry = entry_of(document(printed, precedents=(precedent,)))
    assert (by_role(entry), codes(entry)) == (sums, [])


def test_a_reverse_charge_is_taxed_although_the_ledger_never_did():
    subject = document(line(100, rate=0, category="AE"), country="IE", precedents=(Precedent("4930", None),))
    assert by_role(entry_of(subject)) == SELF_ASSESSED


def test_vat_that_the_ledger_never_deducted_for_this_supplier_is_asked():
    assert codes(entry_of(document(line(100), precedents=(Precedent("4930", None),)))) == ["never_deducted"]


def test_a_client_without_the_right_to_deduct_bears_all_vat():
    assert by_role(entry_of(document(line(100)), DOCTOR)) == GROSS
    abroad = document(line(100, rate=0, category="AE"), country="IE")
    assert by_role(entry_of(abroad, DOCTOR)) == {
        "cost": "119.00",
        "output_vat": "-19.00",
        "payable": "-100.00",
    }
    by_key = entry_of(document(line(100, Part("4930", tax_key="9"))), DOCTOR)
    assert (by_role(by_key), codes(by_key)) == (GROSS, ["deduction_barred"])
    assert codes(entry_of(document(line(100)), replace(GERMAN, deductible=None))) == ["deduction_unknown"]


def test_a_share_of_the_vat_is_deducted():
    sums = {"cost": "113.20", "input_vat": "8.80", "payable": "-122.00"}
    fuel = document(line(100, "68.20", 22), country="IT")
    assert by_role(entry_of(fuel, replace(ITALIAN, deductible=Decimal("0.4")))) == sums
    usual = Precedent(
        "68.20", TaxTreatment(TaxKind.DOMESTIC, Decimal(22), Decimal("0.4")), same_supplier=False
    )
    assert by_role(entry_of(replace(fuel, precedents=(usual,)), ITALIAN)) == sums
    elsewhere = replace(fuel, precedents=(replace(usual, account="68.05", same_supplier=True),))
    assert by_role(entry_of(elsewhere, ITALIAN))["input_vat"] == "22.00"


@pytest.mark.parametrize("account", ["1800", "1590", "3109", "3349", Part("4930", tax_key="40")])
def test_private_and_ku_accounts_and_key_40_deduct_nothing(account):
    entry = entry_of(document(line(100, account)))
    assert (by_role(entry), codes(entry)) == (GROSS, [])


def test_import_vat_that_a_carrier_laid_out_stays_on_its_account():
    entry = entry_of(document(line(100, "1588", 0, "O")))
    assert (treatment(entry).kind, entry.rows[0].account, by_role(entry)) == (TaxKind.IMPORT, "1588", UNTAXED)
    assert codes(entry_of(document(line(100, "1588", 0, "O")), DOCTOR)) == ["vat_account"]


@pytest.mark.parametrize(
    "printed", [line(100, "3400", 0, "AE"), line(100, "3300"), line(100, "1590", 0, "AE")]
)
def test_an_account_that_cannot_take_the_vat_is_flagged(printed):
    country = "DE" if printed[0].vat_rate else "IE"
    assert codes(entry_of(document(printed, country=country))) == ["account_contradicts_vat"]


def test_a_stated_key_or_treatment_cannot_contradict_the_invoice_in_silence():
    assert codes(entry_of(document(line(100, Part("4930", tax_key="8"))))) == ["rate_contradicted"]
    assert codes(entry_of(document(line(100, Part("4930", tax_key="94"))))) == ["rate_contradicted"]
    assert codes(entry_of(document(line(100, Part("4930", tax_key="77"))))) == ["tax_key_unknown"]
    exempted = document(
        line(100, Part("4930", treatment=TaxTreatment(TaxKind.EXEMPT)), 0, "AE"), country="IE"
    )
    assert codes(entry_of(exempted)) == ["treatment_contradicted"]
    entry = entry_of(replace(exempted, handling=answered("treatment_contradicted", subject="exempt")))
    assert (by_role(entry), codes(entry)) == (UNTAXED, [])


@pytest.mark.parametrize(
    ("printed", "vat"),
    [
        (line(100, rate=None, tax_key="8"), "7.00"),
        (line(100, "3300", None), "7.00"),
        (line(100, rate=None), "19.00"),
    ],
)
def test_a_default_rate_is_only_for_lines_that_nothing_else_tells(printed, vat):
    assert by_role(entry_of(document(printed), fallbacks=Fallbacks(Decimal(19))))["input_vat"] == vat


def test_a_line_of_unknown_vat_is_posted_net():
    entry = entry_of(document(line(100, rate=None)))
    assert (treatment(entry), by_role(entry), codes(entry)) == (None, UNTAXED, [])


@pytest.mark.parametrize(
    ("printed", "precedent", "key"),
    [
        (line(100, Part("4930", tax_key="99")), None, "99"),
        (line(100), Precedent("4930", TaxTreatment(TaxKind.DOMESTIC, Decimal(19)), tax_key="99"), "99"),
        (line(100, rate=7), Precedent("4930", TaxTreatment(TaxKind.DOMESTIC, Decimal(19)), tax_key="99"), ""),
        (line(100, Part("3400", tax_key="99")), None, ""),
        (line(100, Part("4930", tax_key="9")), None, ""),
    ],
)
def test_a_key_of_the_clients_own_is_kept_where_it_fits(printed, precedent, key):
    entry = entry_of(document(printed, precedents=(precedent,) if precedent else ()))
    assert (entry.postings[0].allocation.tax_key, codes(entry)) == (key, [])


def test_neither_an_account_nor_an_exempt_invoice_tells_whose_vat_a_foreign_supplier_charged():
    exempt = Precedent("3400", TaxTreatment(TaxKind.EXEMPT))
    assert codes(entry_of(document(line(100, "3400"), country="CY", precedents=(exempt,)))) == [
        "treatment_open"
    ]


def test_a_tax_key_deducts_although_the_suppliers_last_line_did_not():
    undeducted = Precedent("4930", TaxTreatment(TaxKind.DOMESTIC, Decimal(19), Decimal(0)))
    assert by_role(entry_of(document(line(100), precedents=(undeducted,)))) == GROSS
    assert (
        by_role(entry_of(document(line(100, Part("4930", tax_key="9")), precedents=(undeducted,))))
        == DEDUCTED
    )


@pytest.mark.parametrize(
    ("wording", "known", "case", "number", "flags"),
    [
        ("", True, None, "9", []),
        ("Gebäudereinigung", True, Case.CLEANING, "9", []),
        ("Gebäudereinigung", False, Case.CLEANING, "", ["case_number_missing"]),
        ("Bauleistung", True, Case.CONSTRUCTION, "", []),
    ],
)
def test_a_case_that_the_chart_has_no_number_for_takes_the_ledgers(wording, known, case, number, flags):
    earlier = Precedent("4250", ClientChart(GERMAN).treatment_of("94", None, "9"))
    details = {"exemption_reasons": (wording,)}
    entry = entry_of(
        document(line(100, rate=0, category="AE"), details=details, precedents=(earlier,) * known)
    )
    assert (treatment(entry).case, treatment(entry).case_number, codes(entry)) == (case, number, flags)


def test_a_reverse_charge_in_the_ledger_without_its_case_leaves_that_to_ask():
    earlier = Precedent("4930", replace(CONSTRUCTION, case=None))
    assert codes(entry_of(document(line(100, rate=0, category="AE"), precedents=(earlier,)))) == [
        "treatment_open"
    ]


def test_a_rate_beyond_all_reason_is_flagged():
    subject = document(line(100))
    absurd = replace(subject.invoice, lines=(replace(subject.invoice.lines[0], vat_rate=Decimal("1e17")),))
    assert codes(entry_of(replace(subject, invoice=absurd))) == ["unusable_number"]


def test_a_precedent_on_another_account_does_not_overrule_the_invoice():
    goods = TaxTreatment(TaxKind.EU_ACQUISITION, Decimal(19))
    service = document(line(100, "4930", 0, "AE"), country="IE", precedents=(Precedent("3200", goods),))
    assert codes(entry_of(service)) == ["treatment_open"]
    entry = entry_of(replace(service, precedents=(Precedent("4930", goods),)))
    assert (treatment(entry).kind, codes(entry)) == (TaxKind.EU_ACQUISITION, [])


def test_a_supplier_outside_the_eu_renders_no_service_from_the_eu():
    (flag,) = entry_of(document(line(100, "4930", 0, "O"), country="US")).flags
    assert {option.case for option in flag.treatments} == {Case.FOREIGN_SUPPLIER, Case.FOREIGN_ENERGY, None}


def test_a_key_that_may_be_datevs_is_passed_on_if_it_agrees_or_is_confirmed():
    unknown = replace(GERMAN, chart="", ledger=None)
    agreeing, other = (document(line(100, Part("4930", tax_key=key))) for key in ("9", "40"))
    assert (codes(entry_of(agreeing, unknown)), codes(entry_of(other, unknown))) == ([], ["tax_key_unclear"])
    entry = entry_of(replace(other, handling=answered("tax_key_unclear", subject="40")), unknown)
    assert (by_role(entry), entry.rows[0].tax_key, codes(entry)) == (DEDUCTED, "40", [])
    assert codes(entry_of(document(line(100, Part("68.10", tax_key="40"), 22), country="IT"), ITALIAN)) == []


def test_a_confirmed_key_hides_no_other_doubt():
    confirmed = answered("tax_key_unknown", subject="77")
    subject = document(
        line(100, Part("4930", tax_key="77")), handling=confirmed, precedents=(Precedent("4930", None),)
    )
    assert codes(entry_of(subject)) == ["never_deducted"]
