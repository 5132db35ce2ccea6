"""Each bookkeeping practice is applied to known assignments, which must come back."""

import random
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

import pytest

from kontier.domain.journal import Posting, PostingRole
from kontier.domain.lines import Line
from kontier.domain.money import cents
from kontier.domain.reconciliation import Adjustment, AmountInterpretation, Basis, Cause, Pairing, Status
from kontier.i18n.languages import Language
from kontier.reconcile.matching import match
from kontier.wording.reconciliation import verdict


def known_invoice(seed):
    """Lines with their true accounts: three to six, on two or three accounts."""
    draw = random.Random(seed)
    accounts = ["4930", "4530", "4650"][: draw.randint(2, 3)]
    accounts += draw.choices(accounts, k=draw.randint(1, 3))
    return [
        Line(
            amount=Decimal(draw.randint(1000, 90_000)) / 100,
            vat_rate=Decimal(draw.choice([7, 19])),
            account=account,
            position=n,
        )
        for n, account in enumerate(accounts, 1)
    ]


def posted(lines, cost=lambda line: line.amount):
    totals = defaultdict(Decimal)
    for line in lines:
        totals[line.account] += cost(line)
    return tuple(Posting(account, cents(total)) for account, total in totals.items())


def vat(line):
    return line.amount * line.vat_rate / 100


def plain(lines):
    return Pairing(lines, posted(lines))


def negative_line(lines):
    return plain([*lines[:-1], replace(lines[-1], amount=-lines[-1].amount)])


def credit_note(lines):
    return plain([replace(line, amount=-line.amount) for line in lines])


def credit_note_printed_positive(lines):
    return Pairing(lines, posted(lines, lambda line: -line.amount))


def a_cent_off(lines):
    first, *rest = posted(lines)
    return Pairing(lines, (replace(first, amount=first.amount + Decimal("0.01")), *rest))


def eight_decimals(lines):
    return plain([replace(line, amount=line.amount + Decimal("0.00431207")) for line in lines])


def gross(lines):
    return Pairing(lines, posted(lines, lambda line: cents(line.amount + vat(line))))


def datev_with_unknown_keys(lines):
    return Pairing(lines, tuple(replace(row, gross=row.amount) for row in gross(lines).postings))


def with_vat_and_payable_rows(lines):
    tax, net = cents(sum(map(vat, lines))), sum(line.amount for line in lines)
    others = Posting("1576", tax, PostingRole.VAT), Posting("70001", -net - tax, PostingRole.PAYABLE)
    return Pairing(lines, posted(lines) + others)


def pro_rata_vat(lines):
    return Pairing(lines, posted(lines, lambda line: line.amount + vat(line) * Decimal("0.35")))


def car_vat(share, rate=Decimal(22)):
    def practice(lines):
        lines = [replace(line, vat_rate=rate or line.vat_rate) for line in lines]
        return Pairing(
            lines, posted(lines, lambda line: line.amount + vat(line) * share * (line.account == "4530"))
        )

    return practice


def freight_apart(lines):
    return Pairing(lines, (*posted(lines), Posting("3800", Decimal("6.95"))))


def spread(amount, *, as_extra):
    def practice(lines):
        factor = 1 + amount / sum(line.amount for line in lines)
        extra = Line(amount=amount, vat_rate=Decimal(19), position=len(lines) + 1)
        return Pairing(
            [*lines, extra], posted(lines, lambda line: line.amount * factor), (len(lines),) * as_extra
        )

    return practice


def cash_discount(lines):
    return Pairing(lines, posted(lines, lambda line: line.amount * Decimal("0.98")))


def vat_rate_unknown(lines):
    lines = [replace(line, vat_rate=None) for line in lines]
    return Pairing(lines, posted(lines, lambda line: line.amount * Decimal("1.19")))


def foreign_amounts(lines):
    rate = Decimal("1.2048")
    rows = (replace(row, amount=cents(row.amount * rate), foreign_amount=row.amount) for row in posted(lines))
    return Pairing(lines, tuple(rows), foreign=True)


def converted(lines):
    return Pairing(lines, posted(lines, lambda line: line.amount * Decimal("0.9173")), foreign=True)


def one_line_70_30(lines):
    part = cents(lines[0].amount * Decimal("0.3"))
    booked = [replace(lines[0], amount=lines[0].amount - part), *lines[1:], Line(amount=part, account="4654")]
    return Pairing(lines, posted(booked))


def one_account_70_30(lines):
    lines = [*lines, replace(lines[0], amount=Decimal("41.17"), position=len(lines) + 1)]
    first, *rest = posted(lines)
    part = cents(first.amount * Decimal("0.3"))
    return Pairing(lines, (replace(first, amount=first.amount - part), Posting("4654", part), *rest))


def solved(pairing):
    return match(replace(pairing, lines=tuple(replace(line, account="") for line in pairing.lines))).solve()


@pytest.mark.parametrize(
    ("practice", "basis", "adjustment", "status"),
    [
        (plain, "net", "none", "certain"),
        (negative_line, "net", "none", "certain"),
        (credit_note, "net", "none", "certain"),
        (with_vat_and_payable_rows, "net", "none", "certain"),
        (a_cent_off, "net", "rounding", "certain"),
        (eight_decimals, "net", "rounding", "certain"),
        (gross, "gross", "none", "certain"),
        (datev_with_unknown_keys, "gross", "none", "certain"),
        (foreign_amounts, "foreign", "none", "certain"),
        (converted, "converted", "none", "likely"),
        (credit_note_printed_positive, "opposite sign", "none", "likely"),
        (pro_rata_vat, "net", "vat as cost", "likely"),
        (car_vat(Decimal("0.6")), "net", "vat as cost", "likely"),
        (car_vat(1), "net", "vat as cost", "likely"),
        (car_vat(Decimal("0.6"), rate=None), "net", "vat as cost", "likely"),
        (freight_apart, "net", "booked apart", "likely"),
        (spread(Decimal("24.90"), as_extra=True), "net", "spread", "likely"),
        (spread(Decimal("-31.50"), as_extra=True), "net", "spread", "likely"),
        (spread(Decimal("24.90"), as_extra=False), "net", "spread", "likely"),
        (cash_discount, "net", "scaled", "likely"),
        (vat_rate_unknown, "net", "scaled", "likely"),
        (one_line_70_30, "net", "split", "likely"),
        (one_account_70_30, "net", "split", "likely"),
    ],
)
def test_a_known_assignment_comes_back(practice, basis, adjustment, status):
    recovered = 0
    for seed in range(40):
        pairing = practice(known_invoice(seed))
        outcome = solved(pairing)
        pairs = [
            (line, finding)
            for line, finding in zip(pairing.lines, outcome.findings, strict=True)
            if line.account
        ]
        assert all(finding.account == line.account for line, finding in pairs if finding.status.settled), seed
        used = outcome.reading and (outcome.reading.basis, outcome.reading.adjustment)
        recovered += used == (basis, adjustment) and all(finding.status == status for _, finding in pairs)
    assert recovered >= 37


@pytest.mark.parametrize("keep_sum", [False, True])
def test_wrong_totals_are_hardly_ever_explained_away(keep_sum):
    forced = 0
    for seed in range(400):
        lines = known_invoice(seed)
        first, second, *rest = posted(lines)
        error = Decimal(random.Random(-seed).randint(20, 5000)) / 100
        wrong = (
            replace(first, amount=first.amount + error),
            replace(second, amount=second.amount - error * keep_sum),
        )
        outcome = solved(Pairing(lines, (*wrong, *rest)))
        forced += any(finding.status.settled for finding in outcome.findings)
    assert forced <= 8


def simple(amounts, totals, rate=None, **options):
    lines = [
        Line(amount=amount and Decimal(amount), vat_rate=rate and Decimal(rate), position=n)
        for n, amount in enumerate(amounts, 1)
    ]
    rows = tuple(Posting(f"A{n}", Decimal(total)) for n, total in enumerate(totals))
    return match(Pairing(tuple(lines), rows, **options)).solve()


@pytest.mark.parametrize(
    ("amounts", "totals", "cause", "difference"),
    [
        (["100", "50"], ["100", "57.31"], Cause.SUMS_DIFFER, "7.31"),
        (["100"], ["90"], Cause.SUMS_DIFFER, "-10"),
        (["100"], ["110"], Cause.SUMS_DIFFER, "10"),
        (["100", "50"], ["120", "60.50"], Cause.SUMS_DIFFER, "30.50"),
        (["100", "50", "12.34"], ["100", "50"], Cause.LINE_MISSING, "-12.34"),
        (["123.45"], ["132.45"], Cause.DIGITS_SWAPPED, "9"),
        (["80", "20"], ["160", "40"], Cause.BOOKED_TWICE, "100"),
        (["80", "20"], ["0"], Cause.REVERSED, "-100"),
        (["10", "20", "30"], ["25", "35"], Cause.LINES_DIVIDED, "0"),
        (["60", "40"], ["70", "30"], Cause.LINES_DIVIDED, "0"),
        (["60", None], ["75"], Cause.NO_AMOUNT, "15"),
        (["9e15"], ["9e15"], Cause.TOO_LARGE, "0"),
    ],
)
def test_what_does_not_fit_gets_its_difference_and_cause(amounts, totals, cause, difference):
    outcome = simple(amounts, totals)
    assert (outcome.cause, outcome.difference, outcome.reading) == (cause, Decimal(difference), None)
    assert {(finding.status, finding.account, finding.probability) for finding in outcome.findings} == {
        ("unmatched", None, 0)
    }


@pytest.mark.parametrize(
    ("amounts", "totals", "rate", "reading"),
    [
        (["100"], ["70", "30"], None, AmountInterpretation(Basis.NET, Adjustment.SPLIT, 70, lines=(1,))),
        (
            ["100", "50"],
            ["70", "50", "30"],
            None,
            AmountInterpretation(Basis.NET, Adjustment.SPLIT, 70, lines=(1,)),
        ),
        (["18000"], ["20376"], 22, AmountInterpretation(Basis.NET, Adjustment.VAT_AS_COST, 60)),
        (
            ["100", "50"],
            ["113.20", "50"],
            22,
            AmountInterpretation(Basis.NET, Adjustment.VAT_AS_COST, 60, ("A0",)),
        ),
        (["100", "50"], ["119", "59.50"], None, AmountInterpretation(Basis.NET, Adjustment.SCALED, 19)),
        (
            ["100", "50", "15"],
            ["110", "55"],
            None,
            AmountInterpretation(Basis.NET, Adjustment.SPREAD, lines=(3,)),
        ),
    ],
)
def test_round_amounts_are_read_too(amounts, totals, rate, reading):
    outcome = simple(amounts, totals, rate)
    assert outcome.reading == reading
    assert (outcome.findings[0].account, outcome.findings[0].status) == ("A0", Status.LIKELY)


def test_the_plainest_reading_wins():
    assert simple(["70", "30"], ["70", "30"], 19).reading == AmountInterpretation()


def test_equal_zero_and_cancelling_lines_are_ambiguous():
    outcome = simple(["50", "50", "0", "7", "-7", "12"], ["62", "50"])
    assert [finding.status for finding in outcome.findings] == ["ambiguous"] * 5 + ["certain"]
    assert outcome.findings[0].chances == {"A0": 0.5, "A1": 0.5}


def test_on_one_account_even_those_are_certain():
    assert {finding.status for finding in simple(["50", "0", "7", "-7", None], ["50"]).findings} == {
        "certain"
    }


def test_vat_that_the_invoice_lists_as_a_line_is_reconciled_with_its_row():
    lines = tuple(Line(amount=Decimal(amount)) for amount in (100, 24))
    rows = (
        Posting("cost", Decimal(100)),
        Posting("vat", Decimal(24), PostingRole.VAT),
        Posting("owed", Decimal(-124), PostingRole.PAYABLE),
    )
    outcome = match(Pairing(lines, rows)).solve()
    assert [(finding.account, finding.status) for finding in outcome.findings] == [
        ("cost", "certain"),
        ("vat", "certain"),
    ]
    assert outcome.difference == 0


def test_an_account_that_was_booked_and_reversed_attracts_no_text_line():
    lines = Line(amount=Decimal(80)), Line(amount=Decimal(0))
    rows = Posting("wrong", Decimal(80)), Posting("wrong", Decimal(-80)), Posting("right", Decimal(80))
    paid, text = match(Pairing(lines, rows)).solve().findings
    assert (paid.account, paid.status, text.status) == ("right", "certain", "ambiguous")


def test_a_decision_that_contradicts_the_journal_is_named():
    lines = Line(amount=Decimal(80), account="B"), Line(amount=Decimal(20))
    assert (
        match(Pairing(lines, (Posting("A", Decimal(80)), Posting("B", Decimal(20))))).solve().cause
        is Cause.DECISION
    )


@pytest.mark.parametrize("language", Language)
def test_every_reading_and_cause_has_its_own_words(language):
    readings = [
        AmountInterpretation(basis, adjustment, Decimal(70)) for basis in Basis for adjustment in Adjustment
    ]
    words = [verdict(reading, None, language) for reading in readings] + [
        verdict(None, cause, language) for cause in Cause
    ]
    assert len(set(words)) == len(words)
    assert all(words)
