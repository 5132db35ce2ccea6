"""Renders an evaluation as one self-contained HTML file."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from kontier.domain.evaluation import EvaluationReport
from kontier.i18n.languages import Language
from kontier.report import summary, tables
from kontier.report.charts import charts
from kontier.report.localizer import ReportLocalizer


def html(report: EvaluationReport, client: str = "", language: Language | str = Language.EN) -> str:
    """The report for a client. It names accounts, but no supplier, invoice or amount."""
    localizer = ReportLocalizer(language)
    environment = Environment(
        extensions=["jinja2.ext.i18n"],
        loader=PackageLoader("kontier.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(gettext=localizer.gettext, ngettext=localizer.ngettext)
    return environment.get_template("report.html").render(
        report=report,
        client=client,
        localizer=localizer,
        summary=summary,
        tables=tables,
        charts=charts(report, language),
    )
