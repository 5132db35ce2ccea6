"""Marking the words that two texts share."""

import re
from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup

from kontier.graph.stop_words import ISSUER_STOP_WORDS, STOP_WORDS
from kontier.graph.topics import phrase

_MOST_WORDS = 60
_PART_OF_A_COMPOUND = 5
_FIRST_UNSPACED_SCRIPT = "\u0e00"


def marked(text: str, like: Iterable[str]) -> Markup:
    """The text as safe markup, with the words marked that also stand in one of the other texts."""
    pattern = _pattern(" ".join(like))
    pieces = pattern.split(text) if pattern else [text]
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece) if place % 2 else piece for place, piece in enumerate(pieces)
    )


@lru_cache(maxsize=64)
def _pattern(text: str) -> re.Pattern[str] | None:
    telling = (
        word for word in phrase(text).split() if word not in STOP_WORDS and word not in ISSUER_STOP_WORDS
    )
    words = [word for word in dict.fromkeys(telling) if len(word) > (3 if word.isdigit() else 1)][
        :_MOST_WORDS
    ]
    choices = "|".join(map(_choice, sorted(words, key=len, reverse=True)))
    return re.compile(f"({choices})", re.IGNORECASE) if words else None


def _choice(word: str) -> str:
    anywhere = (len(word) >= _PART_OF_A_COMPOUND and word.isalpha()) or word[0] >= _FIRST_UNSPACED_SCRIPT
    return re.escape(word) if anywhere else rf"\b{re.escape(word)}\b"
