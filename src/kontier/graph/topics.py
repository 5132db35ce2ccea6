"""Topic recognition (Schulze and Dengel, Algorithm 1): the 1- to 3-grams that meet the quality criteria."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kontier.domain.knowledge import TopicChoice, TopicKind
from kontier.domain.stop_words import ISSUER_STOP_WORDS, STOP_WORDS
from kontier.graph.codes import Array, combine_codes, distinct, encode

LONGEST_TOPIC = 3
_MIN_DIGITS = 4
_END = "\n"
_WORD = re.compile(r"[^\W_]+|\n")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")


def normalise(text: str) -> str:
    """A text in the form in which texts are compared: Unicode NFKC, lower case, single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def phrase(text: str) -> str:
    """A text's normalised words, without punctuation, as a topic is written."""
    return " ".join(_words(normalise(text)))


def contains(text: str, sought: str) -> bool:
    """Whether one phrase occurs in another, as whole words."""
    return f" {sought} " in f" {text} "


@dataclass(frozen=True, slots=True)
class TopicOccurrences:
    """The topics of some texts, one entry per occurrence, in order of text.

    An entry is `sizes` words long and starts at `starts` in `tokens`, which index `words`.
    An added phrase counts as one word.
    """

    texts: Array
    codes: Array
    starts: Array
    sizes: Array
    tokens: Array
    words: list[str]

    def name(self, entry: int) -> str:
        """An entry's words as text."""
        start = self.starts[entry]
        return " ".join(
            [self.words[token] for token in self.tokens[start : start + self.sizes[entry]].tolist()]
        )


def recognise_topics(
    texts: Sequence[str], kind: TopicKind, choices: Sequence[TopicChoice] = ()
) -> TopicOccurrences:
    """Find the topics of normalised texts.

    A blocked word is treated as a stop word. A blocked phrase removes that phrase alone.
    """
    blocked = {choice.text for choice in choices if choice.kind is kind and choice.blocked}
    added = [choice.text for choice in choices if choice.kind is kind and not choice.blocked]
    unwanted = blocked | (ISSUER_STOP_WORDS if kind is TopicKind.ISSUER else STOP_WORDS)
    words, tokens = distinct(_words(_END.join(texts) + _END))
    token_texts = np.cumsum(tokens == words.index(_END), dtype=np.int32)
    kept = np.array([_has_quality(word) and word not in unwanted for word in words])[tokens]
    tokens, token_texts = tokens[kept], token_texts[kept]

    starts, sizes, codes = _word_ngrams(encode(words)[tokens], token_texts)
    allowed = ~np.isin(codes, phrase_codes([*blocked, *added]))
    starts, sizes, codes = starts[allowed], sizes[allowed], codes[allowed]

    text_indices, phrase_index = _occurrences(texts, added)
    entry_texts = np.concatenate([token_texts[starts], text_indices])
    order = np.argsort(entry_texts, kind="stable")
    return TopicOccurrences(
        texts=entry_texts[order],
        codes=np.concatenate([codes, phrase_codes(added)[phrase_index]])[order],
        starts=np.concatenate([starts, len(tokens) + phrase_index])[order],
        sizes=np.concatenate([sizes, np.ones(len(phrase_index), np.int8)])[order],
        tokens=np.concatenate([tokens, len(words) + np.arange(len(added))]),
        words=words + added,
    )


def _has_quality(word: str) -> bool:
    """Whether a word is long enough to be part of a topic."""
    return len(word) >= (_MIN_DIGITS if word.isdigit() else 2)


def _words(text: str) -> list[str]:
    """Split a text into words. Scripts without spaces give each pair of neighbouring characters as a word."""
    return _WORD.findall(_UNSPACED.sub(_character_pairs, text))


def _character_pairs(run: re.Match[str]) -> str:
    text = run.group()
    return f" {' '.join(text[start : start + 2] for start in range(max(len(text) - 1, 1)))} "


def _word_ngrams(word_codes: Array, token_texts: Array) -> tuple[Array, Array, Array]:
    """The start, length and code of each word n-gram that lies within one text."""
    starts, codes = [np.arange(len(token_texts))], [word_codes]
    running = word_codes
    for extra in range(1, LONGEST_TOPIC):
        running = combine_codes(running[:-1], word_codes[extra:])
        starts.append(np.flatnonzero(token_texts[:-extra] == token_texts[extra:]))
        codes.append(running[starts[-1]])
    sizes = np.repeat(
        np.arange(1, LONGEST_TOPIC + 1, dtype=np.int8), [len(gram_starts) for gram_starts in starts]
    )
    return np.concatenate(starts), sizes, np.concatenate(codes)


def phrase_codes(phrases: Sequence[str]) -> Array:
    """The code that each `phrase` has as a topic."""
    codes = np.zeros(len(phrases), np.uint64)
    for index, text in enumerate(phrases):
        words = encode(text.split())
        code = words[:1]
        for word in words[1:]:
            code = combine_codes(code, word)
        codes[index] = code[0]
    return codes


def _occurrences(texts: Sequence[str], phrases: Sequence[str]) -> tuple[Array, Array]:
    """The pairs of a text and a phrase in it, as two arrays of indices."""
    text_phrases = [" ".join(_words(text)) for text in texts] if phrases else []
    pairs = [
        (text_index, phrase_index)
        for phrase_index, sought in enumerate(phrases)
        for text_index, text in enumerate(text_phrases)
        if contains(text, sought)
    ]
    text_indices, phrase_index = np.array(pairs, np.int32).reshape(-1, 2).T
    return text_indices, phrase_index
