"""The reader's language, and how numbers and dates are written and typed where they live."""

import datetime
import re
from decimal import Decimal
from functools import cache
from typing import Annotated

from babel import localedata
from fastapi import Depends, Request

from kontier.domain.files import DateOrder, DecimalMark
from kontier.domain.problems import InputError
from kontier.formats.tables import amounts as typed_amounts
from kontier.formats.tables import dates as typed_dates
from kontier.i18n.languages import HOME_REGIONS, Interface, Language
from kontier.i18n.localizer import Localizer

LANGUAGE_COOKIE = "kontier_language"
LANGUAGE_NAMES = {Language.EN: "English", Language.DE: "Deutsch", Language.IT: "Italiano"}
_WISH = re.compile(rf"(?:^|,)\s*({'|'.join(Language)})\b(?:-([A-Z]{{2}})\b)?")
_SHORT_YEAR = re.compile(r"\d\d?\D+\d\d?\D+\d\d?")
_ORDERS = {"d": DateOrder.DMY, "M": DateOrder.MDY, "y": DateOrder.YMD}


class Local(Localizer):
    """A browser's language and region, which also decide how typed numbers and dates are read."""

    def date_hint(self) -> str:
        """How to type a day, such as TT.MM.JJJJ."""
        letters = dict(zip(("dd", "MM", "y"), self.gettext("DD MM YYYY").split(), strict=True))
        return re.sub("dd|MM|y", lambda part: letters[part.group()], self.date_pattern)

    def read_amount(self, text: str) -> Decimal | None:
        """A typed number, or None for a blank. In a doubtful one such as 1.234, the local mark counts."""
        if not text.strip():
            return None
        if not (found := typed_amounts.readings(text.strip())):
            remedy = self.gettext("Write it like {example}.", example=self.money(Decimal("1234.50")))
            raise InputError(self.gettext("“{text}” is not an amount.", text=text[:60]), remedy)
        return found.get(
            DecimalMark.COMMA if self.decimal_mark == "," else DecimalMark.POINT, next(iter(found.values()))
        )

    def read_date(self, text: str) -> datetime.date | None:
        """A typed date, or None for a blank. Where several orders make sense, the local one counts."""
        if not text.strip():
            return None
        found = dict(typed_dates.readings(text.strip()))
        if _SHORT_YEAR.fullmatch(text.strip()) and self.date_pattern[0] != "y":
            found.pop(DateOrder.YMD, None)  # 32.3.25 is a slip, and not a day in 2032
        if not found:
            remedy = self.gettext("Write it like {example}.", example=self.date(datetime.date(2025, 12, 31)))
            raise InputError(self.gettext("“{text}” is not a date.", text=text[:60]), remedy)
        order = DateOrder.DMY if typed_dates.is_dotted(text.strip()) else _ORDERS[self.date_pattern[0]]
        return found.get(order, next(iter(found.values())))


def local_of(request: Request) -> Local:
    """The language that was chosen, or else the browser's, with the formats of the browser's region."""
    wishes = _WISH.findall(request.headers.get("accept-language", ""))
    chosen = request.cookies.get(LANGUAGE_COOKIE, "")
    language = Language(chosen if chosen in LANGUAGE_NAMES else wishes[0][0] if wishes else Language.EN)
    regions = (region for wished, region in wishes if wished == language and region)
    return _local(language, next(regions, HOME_REGIONS[language]))


@cache
def _local(language: Language, region: str) -> Local:
    known = region == HOME_REGIONS[language] or localedata.exists(f"{language}_{region}")
    return Local(language, region, Interface.WEB) if known else _local(language, HOME_REGIONS[language])


async def _current(request: Request) -> Local:
    return local_of(request)


CurrentLocal = Annotated[Local, Depends(_current)]
