import shutil

import catalogues
import pytest


def test_every_text_and_code_is_worded_in_every_language():
    assert catalogues.faults() == []


@pytest.fixture
def source(tmp_path):
    """A package that holds one problem, worded in all languages."""
    (tmp_path / "work.py").write_text('raise InputError("work.failed", name=name)')
    for language in ("en", "de", "it"):
        folder = tmp_path / "i18n/locales" / language / "messages"
        folder.mkdir(parents=True)
        (folder / "work.po").write_text('msgid "work.failed"\nmsgstr "{name}!"\n')
    assert catalogues.faults(tmp_path) == []
    return tmp_path


def test_a_missing_language_is_found(source):
    shutil.rmtree(source / "i18n/locales/it")
    assert catalogues.faults(source) == ["work.py:1: work.failed has no sentence in it/messages/work.po"]


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ('InputError("work.failed")', "lacks the arguments ['name']"),
        ('InputError("It failed.")', "is no code"),
        ("Problem(code)", "write the code as a literal"),
        ('_("Hello")', "has no translation in de"),
        ("_(text)", "translate only literal text"),
        ("pass", "work.failed is unused"),
    ],
)
def test_a_wrong_call_is_found(source, code, fault):
    (source / "work.py").write_text(code)
    assert any(fault in found for found in catalogues.faults(source))
