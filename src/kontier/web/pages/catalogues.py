"""Translations, read from the TOML files in `translations/` and keyed by their English text.

The files at the top hold the pages' own words. Those in `messages/` hold what `Books` says, with
placeholders for its values: `{count#}` is a number, and `{state*}` is a message in its turn.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from kontier.wording.phrases import Language

FOLDER = Path(__file__).parents[1] / "translations"
PLACEHOLDER = re.compile(r"\{(\w+)([#*]?)\}")
_LONGEST_MESSAGE = 2000
_NUMBER = re.compile(r"-?[0-9][0-9,]*(\.[0-9]+)?")

Catalogue = Mapping[str, Mapping[Language, str]]


def entries(folder: Path) -> Iterator[tuple[str, Mapping[Language, str]]]:
    """Each key with its wordings: German and Italian, after an English one where that differs."""
    for file in sorted(folder.glob("*.toml")):
        for key, wordings in tomllib.loads(file.read_text("utf-8")).items():
            complete = wordings if len(wordings) == len(Language) else [key, *wordings]
            yield key, dict(zip(Language, complete, strict=True))


@cache
def page_texts() -> Catalogue:
    """The pages' own words."""
    return dict(entries(FOLDER))


def message(text: str, language: Language, number: Callable[[str], str]) -> str | None:
    """A message of the books in this language, or None where the catalogues do not know it."""
    if len(text) > _LONGEST_MESSAGE:
        return None
    for pattern, kinds, wordings in _messages():
        if found := pattern.fullmatch(text):
            values = found.groupdict()
            values |= {name: number(values[name]) for name in values if kinds[name] == "#"}
            values |= {
                name: message(values[name], language, number) or values[name]
                for name in values
                if kinds[name] == "*"
            }
            return PLACEHOLDER.sub(r"{\1}", wordings[language]).format_map(values)
    return None


@cache
def _messages() -> Sequence[tuple[re.Pattern[str], Mapping[str, str], Mapping[Language, str]]]:
    """The most specific first, so that a short pattern never swallows a longer message."""
    known = sorted(entries(FOLDER / "messages"), key=lambda entry: -len(PLACEHOLDER.sub("", entry[0])))
    return [(_pattern(key), dict(PLACEHOLDER.findall(key)), wordings) for key, wordings in known]


def _pattern(key: str) -> re.Pattern[str]:
    first, *rest = PLACEHOLDER.split(key)
    pieces = [
        f"(?P<{name}>{_NUMBER.pattern if kind == '#' else '.*?'}){re.escape(text)}"
        for name, kind, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    ]
    return re.compile(re.escape(first) + "".join(pieces), re.DOTALL)
