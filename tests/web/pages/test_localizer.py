"""Formats, typed values and messages in each language. These need no browser."""

import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.requests import Request

from kontier.domain.problems import InputError, Problem
from kontier.i18n.localizer import activated
from kontier.web.pages.localizer import page_localizer_of

REGIONS = ["en", "en-US", "en-IN", "de", "de-AT", "de-CH", "it", "it-CH"]


def local(accepted, cookie=""):
    headers = [(b"accept-language", accepted.encode()), (b"cookie", f"kontier_language={cookie}".encode())]
    return page_localizer_of(Request({"type": "http", "headers": headers}))


@pytest.mark.parametrize(
    ("accepted", "cookie", "locale"),
    [
        ("fr-FR,fr;q=0.9,it;q=0.8", "", "it_IT"),
        ("de-CH,de;q=0.9", "", "de_CH"),
        ("en-US,en", "de", "de_DE"),
        ("de-XX", "nonsense", "de_DE"),
        ("", "", "en_GB"),
    ],
)
def test_the_choice_beats_the_browser(accepted, cookie, locale):
    assert str(local(accepted, cookie).locale) == locale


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
    assert [local(region).read_amount("1.234") for region in ("en", "de")] == [Decimal("1.234"), 1234]
    assert {local(region).read_amount("12.50") for region in REGIONS} == {Decimal("12.50")}
    assert [local(region).read_date("1/2/2025").month for region in ("en-US", "en-GB", "it")] == [1, 2, 2]


def test_problems_are_translated_with_local_numbers():
    with pytest.raises(InputError) as caught:
        local("de").read_amount("viel")
    with activated(local("de")):
        assert str(caught.value) == "„viel“ ist kein Betrag. Beispiel: 1.234,50"


def test_no_remedy_sends_a_browser_user_to_the_command_line():
    with activated(local("en")):
        assert Problem("user.not_found", name="carla").remedy == "Check the name."
