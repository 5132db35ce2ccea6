"""The report's phrases, numbers and dates in the reader's language."""

import datetime
import tomllib
from functools import cache
from importlib.resources import files

from babel.dates import format_date
from babel.numbers import format_decimal

from kontier.i18n.languages import Language

_LOCALES = {Language.EN: "en_GB", Language.DE: "de_DE", Language.IT: "it_IT"}
_NOTHING = "–"


class Words:
    """Call it with a phrase's key and its values."""

    def __init__(self, language: Language | str = Language.EN) -> None:
        self.language = Language(language)
        self._locale = _LOCALES[self.language]

    def __call__(self, key: str, **values: object) -> str:
        counts = {name: self.number(value) for name, value in values.items() if isinstance(value, int)}
        return phrases()[key][self.language].format(**values | counts)

    def number(self, value: float, digits: int = 0) -> str:
        return format_decimal(value, "#,##0." + "0" * digits if digits else "#,##0", self._locale)

    def percent(self, share: float | None, digits: int = 1) -> str:
        return _NOTHING if share is None else self("percent", number=self.number(share * 100, digits))

    def date(self, day: datetime.date | None) -> str:
        return format_date(day, "medium", self._locale) if day else _NOTHING

    def span(self, first: datetime.date | None, last: datetime.date | None) -> str:
        """From one date to another."""
        return self.date(first) if first == last else f"{self.date(first)} – {self.date(last)}"


@cache
def phrases() -> dict[str, dict[str, str]]:
    """Each phrase by key and language."""
    return tomllib.loads((files("kontier.report") / "phrases.toml").read_text("utf-8"))
