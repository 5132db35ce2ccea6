"""The manual is true: its examples print what it shows, its links work, and its references are complete.

An example's output is the lines under its `$ command` in a console block, or a block opened with
"```text output" right after a Python block. `...` stands for skipped text.
"""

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
EXAMPLE = re.compile(
    r"^```(console|python)\n(.*?)^```(?:\s*^```text output\n(.*?)^```)?", re.MULTILINE | re.DOTALL
)
COMMAND_AND_OUTPUT = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples(text):
    """Each example on a page, as Python's arguments and the output that the page shows."""
    for kind, body, python_output in EXAMPLE.findall(text):
        if kind == "python":
            yield ["-c", body], python_output
            continue
        for line, shown in COMMAND_AND_OUTPUT.findall(body.replace("\\\n", "")):
            program, *words = shlex.split(line, comments=True)
            assert program == "kontier", line
            yield ["-m", "kontier", *words], shown


def first_missing_line(shown, printed):
    """The first shown line that was not printed after the lines above it, or None. Spacing is ignored."""
    remaining_lines = (" ".join(line.split()) for line in printed.splitlines())
    for line in shown.splitlines():
        if line.strip() in ("", "..."):
            continue
        pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
        if not any(re.fullmatch(pattern, printed_line) for printed_line in remaining_lines):
            return line
    return None


@pytest.fixture(scope="module")
def demo_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "demo"
    make(folder)
    return folder


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples(text_of(page)))], ids=lambda page: page.name
)
def test_the_examples_print_what_is_shown_when_run_in_order_in_the_demo(page, demo_folder, tmp_path):
    folder = shutil.copytree(demo_folder, tmp_path / "demo")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KONTIER_")}
    environment |= {"KONTIER_LANGUAGE": "en", "COLUMNS": "200", "PYTHONUNBUFFERED": "1"}
    for words, shown in examples(text_of(page)):
        done = subprocess.run(
            [sys.executable, *words],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == 0, f"{words}\n{done.stdout}"
        assert first_missing_line(shown, done.stdout) is None, f"{words}\n{done.stdout}"


@pytest.mark.parametrize(
    ("shown", "missing"),
    [
        ("4930 Office 93%\n...\nSure: ... of 12", None),
        ("... Tools ...", None),
        ("4930 Office 94%", "4930 Office 94%"),
        ("4930 Office", "4930 Office"),
        ("4930 ... 5%", "4930 ... 5%"),
        ("Sure: ...\n4930 ...", "4930 ..."),
        ("4930 ...\n4930 ...", "4930 ..."),
    ],
)
def test_shown_lines_must_be_printed_whole_and_in_order(shown, missing):
    printed = "  4930  Office  93%\n  4985  Tools    5%\nSure: 7 of 12\n"
    assert first_missing_line(shown, printed) == missing


def test_output_belongs_to_the_example_above_it():
    text = (
        "```console\n$ kontier a \\\n  b\none\n\ntwo\n$ kontier c\n```\n\n"
        "```python\nprint(3)\n```\n\n```text output\n3\n```\n"
    )
    assert list(examples(text)) == [
        (["-m", "kontier", "a", "b"], "one\n\ntwo\n"),
        (["-m", "kontier", "c"], ""),
        (["-c", "print(3)\n"], "3\n"),
    ]


def test_every_command_option_and_python_call_is_in_the_reference():
    for path, text in reference.pages():
        assert text_of(path) == text, "Run: python tools/reference.py"


def test_every_option_has_a_help_text():
    bare = [
        (name, parameter.name)
        for name, command in reference.commands()
        for parameter in command.params
        if not parameter.help
    ]
    assert bare == []


def test_commands_named_in_the_manual_exist():
    known = [name.split()[1:] for name, _ in reference.commands()]
    for page in PAGES:
        for named in re.findall(
            r"(?:`|^\$ )kontier ([a-z][a-z-]*(?: [a-z][a-z-]*)?)", text_of(page), re.MULTILINE
        ):
            words = named.split()
            assert any(command[: len(words)] == words[: len(command)] for command in known), (
                f"{page.name}: {named}"
            )


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {page: re.findall(r"\]\((?!http)([^)#]+)", text_of(page)) for page in PAGES}
    assert [
        (page.name, link) for page in PAGES for link in links[page] if not (page.parent / link).exists()
    ] == []
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links[PAGES[0]])
