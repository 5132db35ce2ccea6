"""Draws a replay's four charts, for the report and for web pages."""

import math
from dataclasses import dataclass
from functools import partial
from importlib.resources import files

from markupsafe import Markup

from kontier.domain.evaluation import EvaluationReport, Replay
from kontier.i18n.languages import Language
from kontier.report.localizer import ReportLocalizer
from kontier.report.plot import HEIGHT, WIDTH, Plot, element, share_ticks, svg_image, tooltip
from kontier.report.tables import account_label

_MAX_BARS = 8
_MAX_LABEL_LENGTH = 64
_MAX_DATE_LABELS = 4


@dataclass(frozen=True, slots=True)
class Chart:
    """A chart. `svg` is safe to put into a page that has the `stylesheet`. `summary` is its caption."""

    title: str
    summary: str
    svg: Markup


def charts(report: EvaluationReport, language: Language | str = Language.EN) -> list[Chart]:
    """Precision against share automated, calibration, accuracy over time, and common confusions."""
    localizer, replay = ReportLocalizer(language), report.replay
    return [
        _automation_chart(replay, report.precision, localizer),
        _calibration_chart(replay, localizer),
        _accuracy_over_time_chart(replay, localizer),
        _confusions_chart(replay, localizer),
    ]


def stylesheet() -> str:
    """The charts' CSS, which follows a page's --accent, --warn-bar, --ink, --muted and --line."""
    return (files("kontier.report") / "templates" / "charts.css").read_text("utf-8")


def _chart(title: str, summary: str, elements: list[Markup]) -> Chart:
    return Chart(title, summary, svg_image(f"{title}: {summary}", elements))


def _share_plot(lowest_share: float, localizer: ReportLocalizer) -> Plot:
    """An empty plot whose y axis is the share of right suggestions."""
    return Plot(
        share_ticks(lowest_share), partial(localizer.percent, digits=0), localizer.gettext("Share right")
    )


def _add_share_axis(plot: Plot, title: str, localizer: ReportLocalizer) -> None:
    plot.add_x_axis(((tick, localizer.percent(abs(tick), 0)) for tick in share_ticks(0)), title)


def _automation_chart(replay: Replay, target_precision: float, localizer: ReportLocalizer) -> Chart:
    _, percent = localizer.gettext, localizer.percent
    points = [(threshold.share, threshold.precision) for threshold in replay.thresholds]
    sure, sure_right = replay.overall.sure, replay.overall.sure_right
    precisions = [threshold.precision for threshold in replay.thresholds]
    plot = _share_plot(min(target_precision, 1 if sure_right is None else sure_right, *precisions), localizer)
    _add_share_axis(plot, _("Share of lines accepted unseen"), localizer)
    plot.add_line([(0, points[0][1]), *points], "main", "Kontier")
    plot.add_line([(0, target_precision), (1, target_precision)], "guide", _("Asked for"))
    if sure and sure_right is not None:
        sure_label, right_label = _("Marked as sure"), _("Of those, right")
        tip = f"{sure_label}: {percent(sure)}. {right_label}: {percent(sure_right)}"
        plot.add_dot((sure, sure_right), "mark", 5, tip, sure_label)
    summary = _(
        "Lines are taken from the most probable down. With hindsight, {share} of them could have "
        "been accepted unseen at a precision of {precision}.",
        share=percent(replay.coverage),
        precision=percent(target_precision),
    )
    return _chart(_("Precision against share automated"), summary, plot.elements)


def _calibration_chart(replay: Replay, localizer: ReportLocalizer) -> Chart:
    _, percent = localizer.gettext, localizer.percent
    plot = _share_plot(0, localizer)
    _add_share_axis(plot, _("Stated probability"), localizer)
    plot.add_line([(band.probability, band.right) for band in replay.bands], "main", "Kontier")
    plot.add_line([(0, 0), (1, 1)], "guide", _("Ideal"))
    for band in replay.bands:
        tip = f"{percent(band.probability)} → {percent(band.right)} ({localizer.number(band.lines)})"
        radius = 2.5 + 7 * (band.lines / replay.overall.lines) ** 0.5
        plot.add_dot((band.probability, band.right), "dot", radius, tip)
    summary = _(
        "The stated probability is {points} percentage points from the share that was right, on "
        "average. Larger dots hold more lines.",
        points=localizer.number(100 * replay.calibration_error, 1),
    )
    return _chart(_("Can the probabilities be believed?"), summary, plot.elements)


def _accuracy_over_time_chart(replay: Replay, localizer: ReportLocalizer) -> Chart:
    _, percent, periods = localizer.gettext, localizer.percent, replay.periods
    positions = [(index + 0.7) / (len(periods) + 0.4) for index in range(len(periods))]
    accuracies = [period.figures.hits_at_1 or 0 for period in periods]
    baselines = [period.figures.last_account or 0 for period in periods]
    labels = [
        localizer.date(period.first) if period.first else str(number)
        for number, period in enumerate(periods, 1)
    ]
    plot = _share_plot(min(*accuracies, *baselines), localizer)
    label_step = math.ceil(len(periods) / _MAX_DATE_LABELS)
    plot.add_x_axis(list(zip(positions, labels, strict=True))[::label_step], _("Start of the period"))
    plot.add_line(zip(positions, accuracies, strict=True), "main", "Kontier")
    plot.add_line(zip(positions, baselines, strict=True), "rival", _("Supplier's last account"))
    for x, label, accuracy, baseline in zip(positions, labels, accuracies, baselines, strict=True):
        plot.add_dot((x, baseline), "rival-dot", 2.5, f"{label}: {percent(baseline)}")
        plot.add_dot((x, accuracy), "dot", 3.5, f"{label}: {percent(accuracy)}")
    summary = _(
        "How often the first account was right, in periods of about equal numbers of lines: from "
        "{low} to {high}.",
        low=percent(min(accuracies)),
        high=percent(max(accuracies)),
    )
    return _chart(_("Accuracy over time"), summary, plot.elements)


def _confusions_chart(replay: Replay, localizer: ReportLocalizer) -> Chart:
    _ = localizer.gettext
    title = _("Common confusions")
    if not replay.confusions:
        dash = element("text", "axis", "–", x=WIDTH / 2, y=HEIGHT / 2)
        return _chart(title, _("Every first suggestion was right."), [dash])
    bars = []
    for row, confusion in enumerate(replay.confusions[:_MAX_BARS]):
        booked, suggested = (
            account_label(number, replay.names) for number in (confusion.booked, confusion.suggested)
        )
        short_booked = _truncate(booked, max(_MAX_LABEL_LENGTH // 2, _MAX_LABEL_LENGTH - len(suggested)))
        label = f"{short_booked} → {_truncate(suggested, _MAX_LABEL_LENGTH - len(short_booked))}"
        top, length = row * HEIGHT / _MAX_BARS, (WIDTH - 44) * confusion.lines / replay.confusions[0].lines
        count = localizer.number(confusion.lines)
        bar = [
            tooltip(f"{booked} → {suggested}: {count}"),
            element("text", "name", label, x=0, y=top + 15),
            element("rect", "bar", x=0, y=top + 21, width=length, height=8, rx=2),
            element("text", "legend", count, x=length + 6, y=top + 29),
        ]
        bars.append(element("g", "row", Markup().join(bar)))
    return _chart(
        title, _("The account in the books → the one suggested in its place, and for how many lines."), bars
    )


def _truncate(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 1].rstrip() + "…"
