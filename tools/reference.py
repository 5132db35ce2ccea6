"""The command and Python references, made from help texts and docstrings. Run this file to rewrite them."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from enum import EnumType
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import typer.main

from kontier import Books
from kontier.cli.main import app

DOCS = Path(__file__).parents[1] / "docs"
MARK = "<!-- From here on, written by tools/reference.py. -->\n"
SHARED = {"--books", "--format", "--user"}


def commands(command: Any = None, name: str = "kontier") -> Iterator[tuple[str, Any]]:
    """Every command that does something, with its full name."""
    command = command or typer.main.get_command(app)
    words = command.list_commands(None) if hasattr(command, "commands") else []
    children = {word: command.get_command(None, word) for word in words}
    if not children or command.invoke_without_command:
        yield name, command
    for word, child in children.items():
        yield from commands(child, f"{name} {word}")


def command_reference() -> Iterator[str]:
    """The lines of the command reference."""
    for name, command in commands():
        yield f"## {name}\n"
        yield inspect.cleandoc(command.help).replace("\b\n", "") + "\n"
        shown = [parameter for parameter in command.params if not getattr(parameter, "hidden", False)]
        if specific := [parameter for parameter in shown if parameter.opts[0] not in SHARED]:
            yield "| | |\n|---|---|"
            yield from map(_parameter_row, specific)
            yield ""
        if shared := [f"`{parameter.opts[0]}`" for parameter in shown if parameter.opts[0] in SHARED]:
            yield f"Also {', '.join(shared)}.\n"


def _parameter_row(parameter: Any) -> str:
    """An argument or option as a row of a Markdown table."""
    name = parameter.opts[0]
    if not name.startswith("-"):
        name = (parameter.metavar or name).upper() + "..." * (parameter.nargs == -1)
        name = name if parameter.required else f"[{name}]"
    text = [parameter.help or ""]
    annotation = parameter.type_descriptor.annotation
    enums: list[Any] = [hint for hint in (annotation, *get_args(annotation)) if isinstance(hint, EnumType)]
    text += [f"One of {', '.join(f'`{choice}`' for choice in choices)}." for choices in enums]
    if parameter.default not in (None, "", False) and not callable(parameter.default):
        text.append(f"Default: `{parameter.default}`.")
    cells = f"`{name}`", " ".join(filter(None, text))
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def python_reference() -> Iterator[str]:
    """The lines of the Python reference."""
    books = Books("unused")
    areas = [
        name for name, member in vars(Books).items() if isinstance(member, cached_property) and name[0] != "_"
    ]
    for area in areas:
        yield f"## books.{area}\n\n{inspect.getdoc(getattr(Books, area))}\n"
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(type(getattr(books, area))))).body
        assert isinstance(definition, ast.ClassDef)
        for method in definition.body:
            if isinstance(method, ast.FunctionDef) and method.name[0] != "_":
                assert method.returns, f"{area}.{method.name} has no return annotation"
                del method.args.args[0]
                signature = f"{method.name}({ast.unparse(method.args)}) -> {ast.unparse(method.returns)}"
                summary = " ".join((ast.get_docstring(method) or "").split("\n\n")[0].split())
                yield f"- `{signature.replace('builtins.', '')}`\n  {summary}"
        yield ""


def pages() -> Iterator[tuple[Path, str]]:
    """Each generated page's path, and the text that it should hold."""
    for name, lines in (("commands.md", command_reference()), ("python-api.md", python_reference())):
        written = (DOCS / name).read_text(encoding="utf-8").partition(MARK)[0]
        yield DOCS / name, f"{written}{MARK}\n" + "\n".join(lines).rstrip() + "\n"


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text, encoding="utf-8")
