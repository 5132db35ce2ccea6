"""Check the gettext catalogues against the code and the templates. Run this file to list what is wrong."""

import ast
import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from babel.messages.pofile import read_po
from jinja2 import Environment, nodes

from kontier.i18n.languages import Interface, Language
from kontier.i18n.messages import Term

SOURCE = Path(__file__).parents[1] / "src/kontier"
CODE = re.compile(r"[a-z_]+\.[a-z0-9_]+")
OPTION = re.compile(r"`kontier |(?<![\w-])--[a-z]")
REMEDIES = {"remedy", *(f"remedy {interface}" for interface in Interface)}
LITERALS_PER_CALL = {"_": 1, "gettext": 1, "pgettext": 2, "ngettext": 2}

Key = tuple[str | None, str | tuple[str, str]]
"""An entry's context, and its id or its singular and plural ids."""
DECODER = "store/stored_problems.py"  # its codes were literals when they were stored


class Use(NamedTuple):
    """A place that says a text or a code. `arguments` is None where they are not spelled out."""

    where: str
    key: Key
    arguments: frozenset[str] | None


def faults(source: Path = SOURCE) -> list[str]:
    """Everything that is missing from the catalogues, unused, inconsistent, or wrongly called."""
    texts, codes, found = [], [], []
    for where, function, literals, arguments in _calls(source):
        if function in LITERALS_PER_CALL:
            wanted = literals[: LITERALS_PER_CALL[function]]
            if wanted and all(len(choices) == 1 for choices in wanted):
                texts.append(_text_use(where, function, [text for (text,) in wanted], arguments))
            else:
                found.append(f"{where}: translate only literal text")
        elif _takes_code(function) and literals:
            if function in ("Problem", "Message") and not literals[0] and not where.startswith(DECODER):
                found.append(f"{where}: write the code as a literal")
            codes += [Use(where, (None, code), arguments) for code in literals[0]]
    texts += _term_uses(source)
    locales = source / "i18n/locales"
    for language in Language:
        found += _message_faults(locales / language / "messages", codes)
        if language is not Language.EN:
            found += _text_faults(locales / language / "texts", texts)
    return list(dict.fromkeys(found))


def _takes_code(function: str) -> bool:
    return function in ("Problem", "Message") or (
        function.endswith("Error") and not hasattr(builtins, function)
    )


def _text_use(where: str, function: str, literals: list[str], arguments: frozenset[str] | None) -> Use:
    if function == "ngettext":
        return Use(
            where, (None, (literals[0], literals[1])), None if arguments is None else arguments | {"count"}
        )
    return Use(where, (literals[0] if function == "pgettext" else None, literals[-1]), arguments)


def _calls(source: Path) -> Iterator[tuple[str, str, list[list[str]], frozenset[str] | None]]:
    """Each call's place and function, the literal texts that each argument can be, and its keywords."""
    machinery = (source / "domain/problems.py",)
    for file in sorted(set(source.rglob("*.py")).difference(machinery)):
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(call, ast.Call):
                function = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
                literals = [_literals(argument) for argument in call.args]
                names = [keyword.arg for keyword in call.keywords]
                if file.parent.name != "i18n" or any(literals):
                    where = f"{file.relative_to(source)}:{call.lineno}"
                    yield where, function, literals, None if None in names else frozenset(names)
    for file in sorted(source.rglob("*.html")):
        for call in Environment().parse(file.read_text("utf-8")).find_all(nodes.Call):
            literals = [
                [argument.value] if isinstance(argument, nodes.Const) else [] for argument in call.args
            ]
            names = None if call.dyn_kwargs else frozenset(keyword.key for keyword in call.kwargs)
            yield f"{file.relative_to(source)}:{call.lineno}", getattr(call.node, "name", ""), literals, names


def _literals(node: ast.expr) -> list[str]:
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    if isinstance(node, ast.JoinedStr):
        return [ast.unparse(node)]
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def _term_uses(source: Path) -> Iterator[Use]:
    for file in source.rglob("*.py"):
        for name in re.findall(r"^class (\w+)\(Term\)", file.read_text("utf-8"), re.MULTILINE):
            module = import_module(".".join(("kontier", *file.relative_to(source).with_suffix("").parts)))
            terms: type[Term] = getattr(module, name)
            yield from (Use(name, (name, term.value), frozenset()) for term in terms)


def _entries(folder: Path) -> Iterator[tuple[Path, Key, tuple[str, ...]]]:
    for file in sorted(folder.glob("*.po")):
        with file.open("rb") as opened:
            for entry in read_po(opened):
                wordings = (entry.string,) if isinstance(entry.string, str) else tuple(entry.string)
                if entry.id and all(wordings) and not entry.fuzzy:
                    yield file, (entry.context, entry.id), wordings


def _placeholders(*texts: str) -> set[str]:
    return {name for text in texts for _, name, _, _ in Formatter().parse(text) if name is not None}


def _text_faults(folder: Path, uses: list[Use]) -> Iterator[str]:
    language, used = folder.parent.name, {use.key for use in uses}
    known: dict[Key, tuple[str, ...]] = {}
    for file, key, wordings in _entries(folder):
        english = (key[1],) if isinstance(key[1], str) else key[1]
        if known.setdefault(key, wordings) != wordings:
            yield f"{language}/texts/{file.name}: {key} is translated otherwise in another file"
        if key not in used:
            yield f"{language}/texts/{file.name}: {key} is unused"
        if _placeholders(*wordings) != _placeholders(*english):
            yield f"{language}/texts/{file.name}: {key} has other placeholders than in English"
    for where, key, arguments in uses:
        if key not in known:
            yield f"{where}: {key} has no translation in {language}"
        elif arguments is not None and (lacking := _placeholders(*known[key]) - arguments):
            yield f"{where}: {key} lacks the arguments {sorted(lacking)}"


def _message_faults(folder: Path, uses: list[Use]) -> Iterator[str]:
    language, used = folder.parent.name, {use.key[1] for use in uses}
    known, english = _by_code(folder), _by_code(folder.parents[1] / "en/messages")
    for code, contexts in known.items():
        where = f"{language}/messages: {code}"
        if code not in used:
            yield f"{where} is unused"
        if contexts.keys() != english[code].keys() or not contexts.keys() <= {None, *REMEDIES}:
            yield f"{where} has other remedies than in English, or an unknown context"
        if any(OPTION.search(" ".join(contexts[name])) for name in contexts.keys() & {None, "remedy"}):
            yield f"{where} names a command or an option in words that every interface shows"
    for where, (_, code), arguments in uses:
        if not CODE.fullmatch(str(code)):
            yield f"{where}: {code!r} is no code"
        elif None not in known.get(code, {}):
            yield f"{where}: {code} has no sentence in {language}/messages/{str(code).partition('.')[0]}.po"
        elif arguments is not None:
            named = _placeholders(*(text for wordings in known[code].values() for text in wordings))
            if lacking := (named | ({"count"} if len(known[code][None]) > 1 else set())) - arguments:
                yield f"{where}: {code} lacks the arguments {sorted(lacking)}"


def _by_code(folder: Path) -> dict[object, dict[str | None, tuple[str, ...]]]:
    """Each code's wordings by context. A code counts only in the file that is named after its area."""
    found: dict[object, dict[str | None, tuple[str, ...]]] = defaultdict(dict)
    for file, (context, ids), wordings in _entries(folder):
        code = ids if isinstance(ids, str) else ids[0]
        if code.partition(".")[0] == file.stem:
            found[code][context] = wordings
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
