"""The localizer of reports."""

import datetime
from decimal import Decimal

from kontier.i18n.localizer import Localizer

_MISSING = "–"


class ReportLocalizer(Localizer):
    """A localizer with the report's conventions: one decimal in percentages, and a dash for no value."""

    def percent(self, share: float | Decimal | None, digits: int = 1) -> str:
        return _MISSING if share is None else super().percent(share, digits)

    def date(self, day: datetime.date | None, pattern: str = "medium") -> str:
        return super().date(day, pattern) or _MISSING

    def date_range(self, first: datetime.date | None, last: datetime.date | None) -> str:
        """Two dates with a dash between them, or one if they are the same."""
        return self.date(first) if first == last else f"{self.date(first)} – {self.date(last)}"
