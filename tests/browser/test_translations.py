"""The catalogues against the templates and the code. These need no browser."""

import ast
from collections import Counter
from pathlib import Path

import pytest
from jinja2 import Environment, nodes

import kontier
from kontier.web.pages import catalogues
from kontier.web.pages.rendering import TEMPLATES

SOURCE = Path(kontier.__file__).parent
TEXTS_PER_CALL = {"_": 1, "n_": 2, "say": 1, "count": 2}


def template_texts():
    for file in TEMPLATES.rglob("*.html"):
        for call in Environment().parse(file.read_text("utf-8")).find_all(nodes.Call):
            name = call.node.name if isinstance(call.node, nodes.Name) else ""
            for text in call.args[: TEXTS_PER_CALL.get(name, 0)]:
                assert isinstance(text, nodes.Const), (
                    f"{file.name}:{call.lineno}: translate only literal text"
                )
                yield text.value


def code_texts():
    for file in (SOURCE / "web").rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
                wanted = TEXTS_PER_CALL.get(call.func.attr, 0)
                if len(call.args) >= wanted:
                    yield from (each.value for each in call.args[:wanted] if isinstance(each, ast.Constant))


def test_every_text_has_its_translations():
    missing = sorted({*template_texts(), *code_texts()} - set(catalogues.page_texts()))
    assert not missing, "Add to web/translations:\n" + "\n".join(f'"{text}" = ["", ""]' for text in missing)


def test_every_translation_is_used():
    unused = sorted(set(catalogues.page_texts()) - {*template_texts(), *code_texts()})
    assert not unused, "Remove from web/translations:\n" + "\n".join(unused)


@pytest.mark.parametrize(
    "folder", [catalogues.FOLDER, catalogues.FOLDER / "messages"], ids=["pages", "messages"]
)
def test_no_text_is_translated_twice(folder):
    counts = Counter(key for key, _ in catalogues.entries(folder))
    assert not [key for key, count in counts.items() if count > 1]


def placeholders(text):
    return {name for name, _ in catalogues.PLACEHOLDER.findall(text)}


def test_translations_keep_their_placeholders():
    for key, wordings in catalogues.page_texts().items():
        assert all(text and placeholders(text) == placeholders(key) for text in wordings.values()), key
    for key, wordings in catalogues.entries(catalogues.FOLDER / "messages"):
        assert all(placeholders(text) <= placeholders(key) for text in wordings.values()), key


def test_every_translated_message_is_still_said():
    """A message that was reworded in the code would silently fall back to English."""
    trees = (ast.parse(file.read_text("utf-8")) for file in SOURCE.rglob("*.py"))
    literals = "\n".join(
        str(node.value) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)
    )
    literals += "".join(file.read_text("utf-8") for file in SOURCE.rglob("*.rq"))
    stale = [
        key
        for key, _ in catalogues.entries(catalogues.FOLDER / "messages")
        if not all(piece.strip(' ."') in literals for piece in catalogues.PLACEHOLDER.split(key)[::3])
    ]
    assert not stale, "\n".join(stale)
