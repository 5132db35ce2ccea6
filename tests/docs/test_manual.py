"""The manual is true: its examples run, its links lead somewhere, and its references are complete."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import reference

from kontier.demo.build import make

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(reference.DOCS.glob("*.md"))]
EXAMPLE = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def runs(page):
    for kind, body in EXAMPLE.findall(text_of(page)):
        if kind == "python":
            yield ["-c", body]
        for line in re.findall(r"^\$ (.*)", body.replace("\\\n", ""), re.MULTILINE):
            program, *words = shlex.split(line, comments=True)
            assert program == "kontier", line
            yield ["-m", "kontier", *words]


@pytest.fixture(scope="module")
def demo_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "demo"
    make(folder)
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if any(runs(page))], ids=lambda page: page.name)
def test_the_examples_run_in_order_in_the_demo_folder(page, demo_folder, tmp_path):
    folder = shutil.copytree(demo_folder, tmp_path / "demo")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KONTIER_")}
    for words in runs(page):
        done = subprocess.run(
            [sys.executable, *words],
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == 0, f"{words}\n{done.stdout}\n{done.stderr}"


def test_every_command_option_and_python_call_is_in_the_reference():
    for path, text in reference.pages():
        assert text_of(path) == text, "Run: python tools/reference.py"


def test_every_option_has_a_help_text():
    bare = [
        (name, each.name)
        for name, command in reference.commands()
        for each in command.params
        if not each.help
    ]
    assert bare == []


def test_commands_named_in_the_manual_exist():
    known = [name.split()[1:] for name, _ in reference.commands()]
    for page in PAGES:
        for named in re.findall(
            r"(?:`|^\$ )kontier ([a-z][a-z-]*(?: [a-z][a-z-]*)?)", text_of(page), re.MULTILINE
        ):
            words = named.split()
            assert any(each[: len(words)] == words[: len(each)] for each in known), f"{page.name}: {named}"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {page: re.findall(r"\]\((?!http)([^)#]+)", text_of(page)) for page in PAGES}
    assert [
        (page.name, link) for page in PAGES for link in links[page] if not (page.parent / link).exists()
    ] == []
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links[PAGES[0]])
