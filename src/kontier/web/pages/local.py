"""The reader's language, and how numbers and dates are written and typed where they live."""

import datetime
import re
from decimal import Decimal
from functools import cache
from typing import Annotated

from babel import Locale, dates, localedata, numbers
from fastapi import Depends, Request

from kontier.domain.files import DateOrder, DecimalMark
from kontier.domain.journal import cents
from kontier.domain.problems import InputError, Problem
from kontier.formats.tables import amounts as typed_amounts
from kontier.formats.tables import dates as typed_dates
from kontier.web.pages import catalogues
from kontier.wording.phrases import Language

LANGUAGE_COOKIE = "kontier_language"
LANGUAGE_NAMES = {Language.EN: "English", Language.DE: "Deutsch", Language.IT: "Italiano"}
_HOME = {Language.EN: "GB", Language.DE: "DE", Language.IT: "IT"}
_WISH = re.compile(rf"(?:^|,)\s*({'|'.join(Language)})\b(?:-([A-Z]{{2}})\b)?")
_COMMAND_LINE = re.compile(r"`kontier |(?<!\w)--[a-z]")
_SHORT_YEAR = re.compile(r"\d\d?\D+\d\d?\D+\d\d?")
_ORDERS = {"d": DateOrder.DMY, "M": DateOrder.MDY, "y": DateOrder.YMD}


class Local:
    """One language with one region's formats."""

    def __init__(self, language: Language, region: str) -> None:
        self.language = language
        self.locale = Locale(language.value, region)
        short = self.locale.date_formats["short"].pattern
        self._date_pattern = re.sub("y+", "y", re.sub("d+", "dd", re.sub("M+", "MM", short)))
        self._mark = (
            DecimalMark.COMMA if numbers.get_decimal_symbol(self.locale) == "," else DecimalMark.POINT
        )

    def say(self, text: str, /, **values: object) -> str:
        """An English text of the pages in this language, with its `{placeholders}` filled."""
        wordings = catalogues.page_texts().get(text)
        return (wordings[self.language] if wordings else text).format_map(values)

    def count(self, one: str, many: str, n: int, /, **values: object) -> str:
        """Like `say`, in the singular or the plural, with the number as `{n}`."""
        return self.say(one if n == 1 else many, n=self.number(n), **values)

    def message(self, text: str) -> str:
        """Something that the books said, in this language if it is known and else as they said it."""
        known = catalogues.message(text, self.language, self._renumber)
        return text if known is None else known

    def problem(self, problem: Problem) -> Problem:
        """A problem for a person at a browser, who has no use for a command-line remedy."""
        remedy = self.message(problem.remedy)
        remedy = "" if remedy == problem.remedy and _COMMAND_LINE.search(remedy) else remedy
        return Problem(self.message(problem.cause), remedy, problem.file, self.message(problem.place))

    def number(self, value: float | Decimal | None, digits: int | None = None) -> str:
        """A number with separators, and with exactly this many decimals if they are given."""
        if value is None:
            return ""
        pattern = None if digits is None else f"#,##0.{'0' * digits}".rstrip(".")
        return numbers.format_decimal(value, pattern, self.locale)

    def money(self, amount: Decimal | int | None, currency: str = "") -> str:
        """An amount to the cent, with its currency if that is known."""
        if amount is None or not currency:
            return "" if amount is None else self.number(cents(Decimal(amount)) + 0, 2)
        return numbers.format_currency(
            cents(Decimal(amount)) + 0, currency, locale=self.locale, currency_digits=False
        )

    def percent(self, share: float | None, digits: int = 0) -> str:
        """A share of 1 as a percentage."""
        if share is None:
            return ""
        pattern = self.locale.percent_formats[None].pattern.replace("0", f"0.{'0' * digits}".rstrip("."))
        return numbers.format_percent(share, pattern, self.locale)

    def confidence(self, probability: float) -> str:
        """A probability, which is never rounded to certainty or to nothing."""
        return f"<{self.percent(0.01)}" if probability < 0.01 else self.percent(min(probability, 0.99))

    def date(self, day: datetime.date | None) -> str:
        """A day in digits."""
        return dates.format_date(day, self._date_pattern, self.locale) if day else ""

    def date_hint(self) -> str:
        """How to type a day, such as TT.MM.JJJJ."""
        letters = dict(zip(("dd", "MM", "y"), self.say("DD MM YYYY").split(), strict=True))
        return re.sub("dd|MM|y", lambda part: letters[part.group()], self._date_pattern)

    def month(self, day: datetime.date) -> str:
        """A month by its name, with its year."""
        return dates.format_date(day, "MMM y", self.locale)

    def moment(self, at: datetime.datetime) -> str:
        """A day and time by the server's clock."""
        there = at.astimezone()
        return f"{self.date(there.date())} {dates.format_time(there.time(), 'short', locale=self.locale)}"

    def read_amount(self, text: str) -> Decimal | None:
        """A typed number, or None for a blank. In a doubtful one such as 1.234, the local mark counts."""
        if not text.strip():
            return None
        if not (found := typed_amounts.readings(text.strip())):
            remedy = self.say("Write it like {example}.", example=self.money(Decimal("1234.50")))
            raise InputError(self.say("“{text}” is not an amount.", text=text[:60]), remedy)
        return found.get(self._mark, next(iter(found.values())))

    def read_date(self, text: str) -> datetime.date | None:
        """A typed date, or None for a blank. Where several orders make sense, the local one counts."""
        if not text.strip():
            return None
        found = dict(typed_dates.readings(text.strip()))
        if _SHORT_YEAR.fullmatch(text.strip()) and self._date_pattern[0] != "y":
            found.pop(DateOrder.YMD, None)  # 32.3.25 is a slip, and not a day in 2032
        if not found:
            remedy = self.say("Write it like {example}.", example=self.date(datetime.date(2025, 12, 31)))
            raise InputError(self.say("“{text}” is not a date.", text=text[:60]), remedy)
        order = DateOrder.DMY if typed_dates.is_dotted(text.strip()) else _ORDERS[self._date_pattern[0]]
        return found.get(order, next(iter(found.values())))

    def _renumber(self, english: str) -> str:
        return self.number(Decimal(english.replace(",", "")), len(english.partition(".")[2]))


def local_of(request: Request) -> Local:
    """The language that was chosen, or else the browser's, with the formats of the browser's region."""
    wishes = _WISH.findall(request.headers.get("accept-language", ""))
    chosen = request.cookies.get(LANGUAGE_COOKIE, "")
    language = Language(chosen if chosen in LANGUAGE_NAMES else wishes[0][0] if wishes else Language.EN)
    regions = (region for wished, region in wishes if wished == language and region)
    return _local(language, next(regions, _HOME[language]))


@cache
def _local(language: Language, region: str) -> Local:
    known = region == _HOME[language] or localedata.exists(f"{language}_{region}")
    return Local(language, region) if known else _local(language, _HOME[language])


async def _current(request: Request) -> Local:
    return local_of(request)


CurrentLocal = Annotated[Local, Depends(_current)]
