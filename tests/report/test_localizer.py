import datetime

from kontier.report.localizer import ReportLocalizer


def test_a_missing_value_is_a_dash():
    assert ReportLocalizer("de").percent(None) == ReportLocalizer("de").date(None) == "–"


def test_a_range_of_one_day_is_one_date():
    first, last = datetime.date(2025, 3, 1), datetime.date(2025, 3, 31)
    assert ReportLocalizer().date_range(first, first) == "1 Mar 2025"
    assert ReportLocalizer().date_range(first, last) == "1 Mar 2025 – 31 Mar 2025"
