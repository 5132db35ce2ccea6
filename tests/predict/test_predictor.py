"""What accountants expect of suggestions, on a firm whose practice is known."""

import math
import random
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples.firm import PRACTICE, accounts_of, asked, evidence_of, steady

from kontier import Line
from kontier.domain.accounts import Account
from kontier.domain.knowledge import Knowledge
from kontier.domain.suggestions import Enrichment, Method
from kontier.i18n.languages import Language
from kontier.predict.predictor import Predictor
from kontier.wording.reasons import Wording

TELEPHONE = asked("Telefon Muster AG", "Mobilfunk Grundgebühr")
STRANGER = asked("Imkerei Unbekannt", "Patenschaft Bienenvolk")
USUAL = [asked(supplier, text) for supplier, text, _ in PRACTICE]


def advise(history, *lines, method=Method.COMBINED, top=3, **knowledge):
    return Predictor.learn(history, Knowledge(**knowledge), method).advise(lines, top)


def chart(*accounts):
    return {account.number: account for account in accounts}


@pytest.fixture(scope="module")
def learned():
    return Predictor.learn(steady())


@pytest.mark.parametrize("method", Method)
def test_every_method_finds_the_practice_and_says_why(method):
    results = advise(steady(), *USUAL, method=method)
    assert [accounts_of(advice)[0] for advice in results] == [account for *_, account in PRACTICE]
    assert all(suggestion.evidence for advice in results for suggestion in advice.suggestions)


def test_a_steady_practice_is_sure(learned):
    assert all(advice.sure for advice in learned.advise(USUAL))


def test_a_reason_reads_like_a_colleague_and_redundant_rules_collapse():
    history = [Line("Clean Chimney", f"Maintenance {n}", account="5912", id=n + 1) for n in range(9)]
    history.insert(3, Line("Clean Chimney", "Maintenance flue", account="4260", id=20))
    history += [Line("Clean Chimney", "Soot bags", account="4980", id=30 + n) for n in range(12)]
    history += [Line("Lift Fiction", "Maintenance lift", account="4805", id=50 + n) for n in range(5)]
    (advice,) = advise(history, Line("Clean Chimney", "Yearly maintenance"))
    reason = Wording("en", advice).reason(advice.suggestions[0])
    assert reason == "Clean Chimney and 'maintenance': 9 of 10 earlier lines went to 5912"
    counts = [(rule.correct, rule.predicted) for rule in evidence_of(advice, "rule")]
    assert len(counts) == len(set(counts))
    assert {case.line_id for case in evidence_of(advice, "case")} <= set(range(1, 10))


@pytest.mark.parametrize("method", Method)
def test_a_closed_account_is_never_suggested_and_its_successor_inherits(method):
    closed = chart(
        Account("4920", closed=True, successor="6805"), Account("6805"), Account("4530", closed=True)
    )
    telephone, fuel = advise(
        steady(), TELEPHONE, asked("Tankstelle Probe", "Diesel"), method=method, top=20, chart=closed
    )
    assert accounts_of(telephone)[0] == "6805"
    assert not {"4920", "4530"} & {*accounts_of(telephone), *accounts_of(fuel)}
    assert not fuel.sure
    assert (
        Wording().reason(telephone.suggestions[0]).endswith("6805 succeeds 4920, whose postings count for it")
    )


@pytest.mark.parametrize("method", Method)
def test_an_empty_history_suggests_nothing(method):
    (advice,) = advise([], TELEPHONE, method=method)
    assert (advice.suggestions, advice.sure, advice.unfamiliar) == ((), False, True)


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("accounts", [1, 2, len(PRACTICE)])
def test_a_line_like_nothing_before_says_so(method, accounts):
    (advice,) = advise(steady(practice=PRACTICE[:accounts]), STRANGER, method=method)
    assert advice.unfamiliar
    assert not advice.sure
    assert (
        Wording().reason(advice.suggestions[0])
        == "Nothing in the history resembles this line, so this is a guess"
    )
    assert method is not Method.COMBINED or advice.suggestions[0].probability <= 0.5


def test_a_shared_legal_form_is_no_evidence(learned):
    assert learned.advise([asked("Imkerei GmbH", "Bienenvolk")])[0].unfamiliar


@pytest.mark.parametrize(
    "blank", [{"supplier": ""}, {"description": ""}, {"area": ""}, {"amount": None, "date": None}]
)
def test_a_field_that_is_always_blank_leaves_the_others_to_learn_from(blank):
    assert accounts_of(advise(steady(**blank), replace(TELEPHONE, **blank))[0])[0] == "4920"


@pytest.mark.parametrize(
    ("text", "account"),
    [
        ("Wartung der Heizung", "4260"),
        ("Kopierpapir", "4930"),
        ("Geschaftsessen", "4650"),
        ("清洁服务", "4250"),
    ],
)
def test_compounds_typos_and_chinese_still_match(learned, text, account):
    (advice,) = learned.advise([asked("Neuer Anbieter", text)])
    assert accounts_of(advice)[0] == account
    assert evidence_of(advice, "case")
    assert not advice.unfamiliar


def test_recent_practice_soon_outvotes_old_practice():
    changed = [(supplier, text, account.replace("4920", "4925")) for supplier, text, account in PRACTICE]
    later = steady(200, changed, first=800)
    fifth = [row for row, line in enumerate(later) if line.account == "4925"][4]
    (advice,) = advise(steady() + later[: fifth + 1], TELEPHONE)
    assert accounts_of(advice)[:2] == ["4925", "4920"]
    assert Wording("en", advice).reason(advice.suggestions[0]).endswith("went to 4925, including the last 5")


def test_learning_follows_a_renumbered_chart_and_nothing_is_sure_just_after():
    renumbered = [(supplier, text, f"6{account}") for supplier, text, account in PRACTICE]
    results = advise(steady() + steady(60, renumbered, first=800), *USUAL)
    assert [accounts_of(advice)[0] for advice in results] == [account for *_, account in renumbered]
    assert not any(advice.sure for advice in results)


def test_little_history_makes_nothing_sure():
    assert not any(advice.sure for advice in advise(steady(60), *USUAL))


def test_the_precision_wanted_decides_what_is_sure():
    generator = random.Random(1)
    sloppy = [replace(line, account="4999") if generator.random() < 0.1 else line for line in steady(2000)]
    assert not any(advice.sure for advice in advise(sloppy, *USUAL))
    assert sum(advice.sure for advice in advise(sloppy, *USUAL, precision=0.8)) >= 6


def test_probabilities_follow_how_often_an_account_is_right():
    generator = random.Random(2)
    mixed = [
        replace(line, account="4925") if line.account == "4920" and generator.random() < 0.3 else line
        for line in steady(3000)
    ]
    guesses = [advise(mixed[:end], TELEPHONE)[0] for end in range(2600, 3000, 80)]
    usual = [next(s.probability for s in advice.suggestions if s.account == "4920") for advice in guesses]
    assert sum(usual) / len(usual) == pytest.approx(0.7, abs=0.12)


def test_a_limit_on_amounts_is_learned():
    history = steady(1500, [*PRACTICE, *[("Technik Modell", "Monitor", "4985")] * 3])
    history = [
        replace(line, account="0480") if line.account == "4985" and line.amount > 250 else line
        for line in history
    ]
    results = advise(
        history, *(asked("Technik Modell", "Monitor", amount=Decimal(amount)) for amount in (120, 380))
    )
    assert [accounts_of(advice)[0] for advice in results] == ["4985", "0480"]


def test_the_handbook_lets_a_new_account_be_suggested_before_its_first_posting():
    new = Account(
        "4535", "Ladestrom", "Laden von Elektrofahrzeugen an öffentlichen Ladesäulen und Wallboxen."
    )
    (advice,) = advise(
        steady(),
        asked("Volt Vorbild", "Ladesäule Elektrofahrzeug"),
        chart=chart(new, Account("4610", "Werbung")),
    )
    assert accounts_of(advice)[0] == "4535"
    assert advice.suggestions[0].evidence[0].kind == "handbook"
    assert not advice.sure


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("article", ("A-1", "B-2")),
        ("account_hint", ("K7", "K8")),
        ("vat_rate", (Decimal(7), Decimal(19))),
        ("payment_method", ("card", "cash")),
        ("quantity", (Decimal(1), Decimal(50))),
    ],
)
def test_what_only_e_invoices_have_is_evidence(field, values):
    same = [("Handel Muster", "Ware", "3300"), ("Handel Muster", "Ware", "3400")]
    history = [replace(line, **{field: values[line.account == "3400"]}) for line in steady(600, same)]
    results = advise(history, *(asked("Handel Muster", "Ware", **{field: value}) for value in values))
    assert [accounts_of(advice)[0] for advice in results] == ["3300", "3400"]


def test_tax_key_and_cost_centre_go_with_the_account():
    rates = {Decimal(7): "8", Decimal(19): "9"}
    history = [
        replace(line, vat_rate=rate, tax_key=rates[rate], cost_centre=f"K-{line.area}")
        for line, rate in zip(steady(), [*rates] * 400, strict=True)
    ]
    lines = replace(TELEPHONE, vat_rate=Decimal("7.00"), area="Süd"), replace(TELEPHONE, vat_rate=Decimal(19))
    results = [
        (advice.suggestions[0].tax_key, advice.suggestions[0].cost_centre)
        for advice in advise(history, *lines)
    ]
    assert results == [("8", "K-Süd"), ("9", "K-Nord")]


def test_the_influences_add_up_to_the_lead_over_the_runner_up(learned):
    for advice in learned.advise(
        [asked("Papier Beispiel GmbH", "Sonstiges"), asked("Neu", "Diesel Mobilfunk")]
    ):
        first, second = advice.suggestions[:2]
        (influence,) = evidence_of(advice, "influence")
        assert influence.runner_up == second.account
        lead = math.log(first.probability / second.probability)
        assert sum(share for _, share in Wording().shares(influence)) == pytest.approx(lead, abs=0.005)


@pytest.mark.parametrize("method", Method)
def test_enrichment_decides_which_topics_connect_lines(method):
    by_text, by_name = asked("Neu", "Diesel für Lieferwagen"), asked("Tankstelle Anders", "Sonstiges")
    connected = {
        level: [
            not advice.unfamiliar
            for advice in Predictor.learn(steady(200), None, method, level).advise([by_text, by_name])
        ]
        for level in Enrichment
    }
    assert connected == {
        "none": [False, False],
        "issuer": [False, True],
        "description": [True, False],
        "full": [True, True],
    }


def test_advice_depends_neither_on_other_invoices_nor_on_the_lines_own_account(learned):
    (alone,) = learned.advise([TELEPHONE])
    among = learned.advise([STRANGER, replace(TELEPHONE, account="4650"), *USUAL])[1]
    assert accounts_of(among) == accounts_of(alone)
    assert among.suggestions[0].probability == pytest.approx(alone.suggestions[0].probability, abs=1e-4)


TEXTS = st.one_of(st.sampled_from(["", "Diesel", "GmbH", "a\nb", "İ ß ﬁ", "清"]), st.text(max_size=12))
AMOUNTS = st.none() | st.decimals(-(10**12), 10**12, places=2)
LINES = st.builds(Line, TEXTS, TEXTS, AMOUNTS, TEXTS, st.none() | st.dates(), st.sampled_from("ABC"))


@settings(max_examples=40)
@pytest.mark.filterwarnings("error")
@given(st.lists(LINES, max_size=8), st.lists(LINES, min_size=1, max_size=3), st.sampled_from(Method))
def test_any_lines_give_ordered_probabilities_and_reasons_in_every_language(history, lines, method):
    for advice in advise(history, *lines, method=method):
        chances = [suggestion.probability for suggestion in advice.suggestions]
        assert chances == sorted(chances, reverse=True)
        assert all(0 <= probability <= 1 for probability in chances)
        assert set(accounts_of(advice)) <= {line.account for line in history}
        for suggestion in advice.suggestions:
            for evidence in suggestion.evidence:
                assert all(
                    Wording(language, advice).sentence(evidence, suggestion.account) for language in Language
                )
