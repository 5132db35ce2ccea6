"""The evaluation as one HTML file that needs nothing else."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from kontier.domain.evaluation import EvaluationReport
from kontier.i18n.languages import Language
from kontier.report import tables
from kontier.report.charts import charts
from kontier.report.words import Words


def html(report: EvaluationReport, client: str = "", language: Language | str = Language.EN) -> str:
    """The report for a client. It names accounts, but no supplier, invoice or amount."""
    environment = Environment(
        loader=PackageLoader("kontier.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        report=report, client=client, say=Words(language), tables=tables, charts=charts(report, language)
    )
