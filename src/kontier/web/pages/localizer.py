"""The localizer of the pages, which also reads numbers and dates as the reader types them."""

import datetime
import re
from decimal import Decimal
from functools import cache
from typing import Annotated

from fastapi import Depends, Request

from kontier.books.importing.typed_values import parse_amount, parse_date
from kontier.domain.files import DateOrder, DecimalMark
from kontier.domain.problems import InputError
from kontier.i18n.languages import HOME_REGIONS, Interface, Language
from kontier.i18n.localizer import Localizer
from kontier.web.accept_language import accepted_language, accepted_region

LANGUAGE_COOKIE = "kontier_language"
LANGUAGE_NAMES = {Language.EN: "English", Language.DE: "Deutsch", Language.IT: "Italiano"}
_MAX_QUOTED_LENGTH = 60
_DATE_ORDER_BY_FIRST_LETTER = {"d": DateOrder.DMY, "M": DateOrder.MDY, "y": DateOrder.YMD}


class PageLocalizer(Localizer):
    """A localizer for a browser's language and region, which also decide how typed values are read."""

    def date_hint(self) -> str:
        """How to type a day, such as TT.MM.JJJJ."""
        letters = dict(zip(("dd", "MM", "y"), self.gettext("DD MM YYYY").split(), strict=True))
        return re.sub("dd|MM|y", lambda part: letters[part.group()], self.date_pattern)

    def read_amount(self, text: str) -> Decimal | None:
        """A typed number, or None for a blank. In a doubtful one such as 1.234, the local mark counts."""
        if not text.strip():
            return None
        amount = parse_amount(text, DecimalMark.COMMA if self.decimal_mark == "," else DecimalMark.POINT)
        if amount is None:
            raise InputError(
                "request.not_an_amount", text=text[:_MAX_QUOTED_LENGTH], example=Decimal("1234.50")
            )
        return amount

    def read_date(self, text: str) -> datetime.date | None:
        """A typed date, or None for a blank. Where several orders make sense, the local one counts."""
        if not text.strip():
            return None
        day = parse_date(text, _DATE_ORDER_BY_FIRST_LETTER[self.date_pattern[0]])
        if day is None:
            raise InputError(
                "request.not_a_date", text=text[:_MAX_QUOTED_LENGTH], example=datetime.date(2025, 12, 31)
            )
        return day


def page_localizer_of(request: Request) -> PageLocalizer:
    """The localizer for the language chosen in the menu, or else the browser's, and the browser's region."""
    chosen = request.cookies.get(LANGUAGE_COOKIE, "")
    language = Language(chosen) if chosen in LANGUAGE_NAMES else accepted_language(request)
    return _cached_localizer(language, accepted_region(request, language) or HOME_REGIONS[language])


@cache
def _cached_localizer(language: Language, region: str) -> PageLocalizer:
    return PageLocalizer(language, region, Interface.WEB)


async def _current_localizer(request: Request) -> PageLocalizer:
    return page_localizer_of(request)


CurrentLocalizer = Annotated[PageLocalizer, Depends(_current_localizer)]
