"""Highlights the words that two texts share."""

import re
from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup

from kontier.books.reviewing.significant_words import significant_words

_MAX_WORDS = 60
_MIN_LETTERS_WITHIN_COMPOUND = 5
_FIRST_UNSPACED_SCRIPT = "\u0e00"


def highlight_shared_words(text: str, other_texts: Iterable[str]) -> Markup:
    """The text as safe markup, with `<mark>` around the words that also stand in one of the other texts."""
    pattern = _pattern_for_words_of(" ".join(other_texts))
    pieces = pattern.split(text) if pattern else [text]
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece) if index % 2 else piece for index, piece in enumerate(pieces)
    )


@lru_cache(maxsize=64)
def _pattern_for_words_of(text: str) -> re.Pattern[str] | None:
    words = significant_words(text)[:_MAX_WORDS]
    alternatives = "|".join(map(_word_pattern, sorted(words, key=len, reverse=True)))
    return re.compile(f"({alternatives})", re.IGNORECASE) if words else None


def _word_pattern(word: str) -> str:
    """A pattern for the whole word. Long words, and scripts without spaces, match inside other words too."""
    is_long = len(word) >= _MIN_LETTERS_WITHIN_COMPOUND and word.isalpha()
    return re.escape(word) if is_long or word[0] >= _FIRST_UNSPACED_SCRIPT else rf"\b{re.escape(word)}\b"
