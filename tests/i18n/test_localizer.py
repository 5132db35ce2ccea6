import datetime
import pickle
from decimal import Decimal

import pytest

from kontier.domain.problems import InputError, Problem
from kontier.domain.progress import ProgressStep
from kontier.i18n import catalogues, localizer
from kontier.i18n.languages import Interface
from kontier.i18n.localizer import Localizer, activated
from kontier.i18n.messages import Message

MESSAGES = """
msgid "work.row"
msgstr "{language} row {{row:d}}"

msgid "work.failed"
msgid_plural "work.failed"
msgstr[0] "{language}: one failure."
msgstr[1] "{language}: {{count}} failures."

msgctxt "remedy"
msgid "work.failed"
msgstr "Try again."

msgctxt "remedy cli"
msgid "work.failed"
msgstr "Add --again."
"""


@pytest.fixture
def sample_messages(tmp_path, monkeypatch):
    for language in ("en", "de"):
        (folder := tmp_path / language / "messages").mkdir(parents=True)
        (folder / "work.po").write_text(MESSAGES.format(language=language))
    monkeypatch.setattr(catalogues, "LOCALES", tmp_path)
    monkeypatch.setattr(localizer, "message_catalogue", catalogues.message_catalogue.__wrapped__)


@pytest.mark.parametrize(
    ("text", "value", "english", "german"),
    [
        ("{value}", 1234, "1,234", "1.234"),
        ("{value:d}", 1234, "1234", "1234"),
        ("{value:money}", Decimal("1234.505"), "1,234.51", "1.234,51"),
        ("{value:percent}", 0.97, "97%", "97\xa0%"),
        ("{value}", datetime.date(2025, 3, 1), "2025-03-01", "01.03.2025"),
        ("{value:or}", ["a", "b", "c"], "a, b or c", "a, b oder c"),
        ("{value}", ProgressStep.READING_FILES, "Reading files", "Dateien werden gelesen"),
        ("{value}", "{braces} stay", "{braces} stay", "{braces} stay"),
    ],
)
def test_arguments_are_formatted_by_type_and_language(text, value, english, german):
    assert [Localizer(language).gettext(text, value=value) for language in ("en", "de")] == [english, german]


def test_the_count_chooses_the_plural_of_a_text():
    texts = [Localizer("it").ngettext("{count} line", "{count} lines", count) for count in (0, 1, 2)]
    assert texts == ["0 righe", "1 riga", "2 righe"]


def test_the_count_chooses_the_plural_of_a_message(sample_messages):
    texts = [Localizer("de").message(Message("work.failed", count=count)) for count in (1, 2000)]
    assert texts == ["de: one failure.", "de: 2.000 failures."]


def test_an_interface_has_its_own_remedy_or_else_the_plain_one(sample_messages):
    message = Message("work.failed", count=1)
    assert Localizer(interface=Interface.CLI).remedy(message) == "Add --again."
    assert Localizer(interface=Interface.WEB).remedy(message) == "Try again."
    assert Localizer().remedy(Message("work.row", row=1)) == ""


def test_a_pickled_error_is_worded_for_whoever_reads_it(sample_messages):
    problem = Problem("work.failed", file="a.csv", location=Message("work.row", row=1200), count=1)
    error = pickle.loads(pickle.dumps(InputError(problem)))
    assert type(error) is InputError and error.problem == problem
    with activated(Localizer("de", interface=Interface.CLI)):
        assert str(error) == "a.csv, de row 1200: de: one failure. Add --again."
    assert str(error) == "a.csv, en row 1200: en: one failure. Try again."
