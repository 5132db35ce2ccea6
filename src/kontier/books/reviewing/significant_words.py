"""Finds the words of a text that are worth pointing out to a reviewer."""

from kontier.domain.stop_words import ISSUER_STOP_WORDS, STOP_WORDS
from kontier.graph.topics import phrase

_MIN_LETTERS = 2
_MIN_DIGITS = 4


def significant_words(text: str) -> list[str]:
    """The text's distinct normalised words, without stop words, single letters and short numbers."""
    return [
        word
        for word in dict.fromkeys(phrase(text).split())
        if word not in STOP_WORDS
        and word not in ISSUER_STOP_WORDS
        and len(word) >= (_MIN_DIGITS if word.isdigit() else _MIN_LETTERS)
    ]
