"""A replay's four charts, for the report and for web pages."""

from dataclasses import dataclass
from functools import partial
from importlib.resources import files

from markupsafe import Markup

from kontier.domain.evaluation import EvaluationReport, Replay
from kontier.i18n.languages import Language
from kontier.report.plot import HEIGHT, WIDTH, Plot, element, picture, share_ticks, tooltip
from kontier.report.tables import account_label
from kontier.report.words import Words

_BARS = 8
_NAME_LETTERS = 64
_DATE_LABELS = 4


@dataclass(frozen=True, slots=True)
class Chart:
    """`svg` is safe to put into a page that has the `stylesheet`. `summary` is its caption."""

    title: str
    summary: str
    svg: Markup


def charts(report: EvaluationReport, language: Language | str = Language.EN) -> list[Chart]:
    """Precision against share automated, calibration, accuracy over time, and common confusions."""
    say, replay = Words(language), report.replay
    drawn = {
        "automation": _automation(replay, report.precision, say),
        "calibration": _calibration(replay, say),
        "time": _time(replay, say),
        "confusions": _confusions(replay, say),
    }
    return [
        Chart(say(key), summary, picture(f"{say(key)}: {summary}", parts))
        for key, (summary, parts) in drawn.items()
    ]


def stylesheet() -> str:
    """The charts' CSS, which follows a page's --accent, --warn-bar, --ink, --muted and --line."""
    return (files("kontier.report") / "templates" / "charts.css").read_text("utf-8")


def _shares(lowest: float, say: Words) -> Plot:
    return Plot(share_ticks(lowest), partial(say.percent, digits=0), say("right"))


def _share_axis(plot: Plot, title: str, say: Words) -> None:
    plot.axis(((tick, say.percent(abs(tick), 0)) for tick in share_ticks(0)), title)


def _automation(replay: Replay, wanted: float, say: Words) -> tuple[str, list[Markup]]:
    points = [(each.share, each.precision) for each in replay.thresholds]
    sure, right = replay.overall.sure, replay.overall.sure_right
    plot = _shares(min(wanted, 1 if right is None else right, *(y for _, y in points)), say)
    _share_axis(plot, say("automated"), say)
    plot.line([(0, points[0][1]), *points], "main", say("kontier"))
    plot.line([(0, wanted), (1, wanted)], "guide", say("wanted"))
    if sure and right is not None:
        tip = f"{say('sure')}: {say.percent(sure)}. {say('sure right')}: {say.percent(right)}"
        plot.dot((sure, right), "mark", 5, tip, say("sure"))
    summary = say("automation, summary", share=say.percent(replay.coverage), precision=say.percent(wanted))
    return summary, plot.parts


def _calibration(replay: Replay, say: Words) -> tuple[str, list[Markup]]:
    plot = _shares(0, say)
    _share_axis(plot, say("probability"), say)
    plot.line([(band.probability, band.right) for band in replay.bands], "main", say("kontier"))
    plot.line([(0, 0), (1, 1)], "guide", say("ideal"))
    for band in replay.bands:
        tip = f"{say.percent(band.probability)} → {say.percent(band.right)} ({say.number(band.lines)})"
        plot.dot(
            (band.probability, band.right), "dot", 2.5 + 7 * (band.lines / replay.overall.lines) ** 0.5, tip
        )
    return say("calibration, summary", points=say.number(100 * replay.calibration_error, 1)), plot.parts


def _time(replay: Replay, say: Words) -> tuple[str, list[Markup]]:
    periods = replay.periods
    places = [(place + 0.7) / (len(periods) + 0.4) for place in range(len(periods))]
    ours = [each.figures.hits_at_1 or 0 for each in periods]
    habit = [each.figures.last_account or 0 for each in periods]
    plot = _shares(min(*ours, *habit), say)
    labels = [say.date(each.first) if each.first else str(count) for count, each in enumerate(periods, 1)]
    plot.axis(list(zip(places, labels, strict=True))[:: -(-len(periods) // _DATE_LABELS)], say("period"))
    plot.line(zip(places, ours, strict=True), "main", say("kontier"))
    plot.line(zip(places, habit, strict=True), "rival", say("last-account"))
    for place, label, share, other in zip(places, labels, ours, habit, strict=True):
        plot.dot((place, other), "rival-dot", 2.5, f"{label}: {say.percent(other)}")
        plot.dot((place, share), "dot", 3.5, f"{label}: {say.percent(share)}")
    return say("time, summary", low=say.percent(min(ours)), high=say.percent(max(ours))), plot.parts


def _confusions(replay: Replay, say: Words) -> tuple[str, list[Markup]]:
    if not replay.confusions:
        return say("confusions, none"), [element("text", "axis", "–", x=WIDTH / 2, y=HEIGHT / 2)]
    parts = []
    for row, each in enumerate(replay.confusions[:_BARS]):
        booked, suggested = (account_label(one, replay.names) for one in (each.booked, each.suggested))
        first = _clipped(booked, max(_NAME_LETTERS // 2, _NAME_LETTERS - len(suggested)))
        label = f"{first} → {_clipped(suggested, _NAME_LETTERS - len(first))}"
        top, length = row * HEIGHT / _BARS, (WIDTH - 44) * each.lines / replay.confusions[0].lines
        bar = [
            tooltip(f"{booked} → {suggested}: {say.number(each.lines)}"),
            element("text", "name", label, x=0, y=top + 15),
            element("rect", "bar", x=0, y=top + 21, width=length, height=8, rx=2),
            element("text", "legend", say.number(each.lines), x=length + 6, y=top + 29),
        ]
        parts.append(element("g", "row", Markup().join(bar)))
    return say("confusions, summary"), parts


def _clipped(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1].rstrip() + "…"
