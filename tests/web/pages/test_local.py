"""Formats, typed values and messages in each language. These need no browser."""

import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.requests import Request

from kontier.domain.problems import Problem
from kontier.web.pages.local import local_of
from kontier.web.pages.review.marking import marked

REGIONS = ["en", "en-US", "en-IN", "de", "de-AT", "de-CH", "it", "it-CH"]


def local(wishes, cookie=""):
    headers = [(b"accept-language", wishes.encode()), (b"cookie", f"kontier_language={cookie}".encode())]
    return local_of(Request({"type": "http", "headers": headers}))


@pytest.mark.parametrize(
    ("wishes", "cookie", "locale"),
    [
        ("fr-FR,fr;q=0.9,it;q=0.8", "", "it_IT"),
        ("de-CH,de;q=0.9", "", "de_CH"),
        ("en-US,en", "de", "de_DE"),
        ("de-XX", "nonsense", "de_DE"),
        ("", "", "en_GB"),
    ],
)
def test_the_choice_beats_the_browser(wishes, cookie, locale):
    assert str(local(wishes, cookie).locale) == locale


@given(
    st.sampled_from(REGIONS),
    st.decimals(-(10**9), 10**9, places=2),
    st.dates(datetime.date(1990, 1, 1), datetime.date(2089, 1, 1)),
)
def test_what_is_shown_can_be_typed(region, amount, day):
    reader = local(region)
    assert reader.read_amount(reader.money(amount)) == amount
    assert reader.read_date(reader.date(day)) == day


def test_doubtful_input_is_read_the_local_way_and_plain_input_everywhere():
    assert [local(each).read_amount("1.234") for each in ("en", "de")] == [Decimal("1.234"), 1234]
    assert {local(each).read_amount("12.50") for each in REGIONS} == {Decimal("12.50")}
    assert [local(each).read_date("1/2/2025").month for each in ("en-US", "en-GB", "it")] == [1, 2, 2]


def test_problems_are_translated_with_local_numbers():
    said = local("de").problem(
        Problem("The parts add up to 1234.50, not to 9.00.", place='row 7, column "Netto"')
    )
    assert (said.cause, said.place) == ("Die Teile ergeben 1.234,50 statt 9,00.", "Zeile 7, Spalte „Netto“")


@pytest.mark.parametrize(
    "remedy", ["`kontier lines list` shows the lines.", "Name a new place, or add --replace."]
)
def test_no_remedy_sends_a_browser_user_to_the_command_line(remedy):
    assert local("en").problem(Problem("Something new.", remedy)) == Problem("Something new.")


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("Tonerkartusche & A4", "TONER a4", "<mark>Toner</mark>kartusche &amp; <mark>A4</mark>"),
        ("Alfa GmbH", "Beta GmbH", "Alfa GmbH"),
        ("办公用品", "办公椅", "<mark>办公</mark>用品"),
    ],
)
def test_shared_words_are_marked(text, other, expected):
    assert marked(text, [other]) == expected
