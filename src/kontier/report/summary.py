"""The opening of an evaluation: what was measured, and the four key figures."""

from dataclasses import dataclass

from kontier.domain.evaluation import EvaluationReport
from kontier.report.localizer import ReportLocalizer


@dataclass(frozen=True, slots=True)
class KeyFigure:
    """A formatted figure with its label, and a note that puts it in context."""

    label: str
    value: str
    note: str


def introduction(localizer: ReportLocalizer, lines: int, steps: int) -> str:
    """The paragraph that says how the replay measured the suggestions."""
    return localizer.ngettext(
        "Kontier was asked for the accounts of {lines} lines that were already booked. It went "
        "through them in time order, in {count} step, and knew only what had been booked before "
        "each step. A suggestion counts as right if it is the account in the books.",
        "Kontier was asked for the accounts of {lines} lines that were already booked. It went "
        "through them in time order, in {count} steps, and knew only what had been booked before "
        "each step. A suggestion counts as right if it is the account in the books.",
        steps,
        lines=lines,
    )


def key_figures(report: EvaluationReport, localizer: ReportLocalizer) -> list[KeyFigure]:
    """How often the first account and the first three were right, and how the sure lines fared."""
    _, percent, overall = localizer.gettext, localizer.percent, report.replay.overall
    return [
        KeyFigure(
            _("First account right"),
            percent(overall.hits_at_1),
            _("The supplier's last account: {share}", share=percent(overall.last_account)),
        ),
        KeyFigure(_("Among the first three"), percent(overall.hits_at_3), _("Found without searching")),
        KeyFigure(_("Marked as sure"), percent(overall.sure), _("Lines that can be accepted unseen")),
        KeyFigure(
            _("Of those, right"),
            percent(overall.sure_right),
            _("Asked for: {share}", share=percent(report.precision)),
        ),
    ]
