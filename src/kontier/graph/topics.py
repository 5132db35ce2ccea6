"""Topic recognition (Schulze and Dengel, Algorithm 1): the 1- to 3-grams that meet the quality criteria."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kontier.domain.knowledge import TopicChoice, TopicKind
from kontier.graph.codes import Array, distinct, encode, join
from kontier.graph.stop_words import ISSUER_STOP_WORDS, STOP_WORDS

LONGEST_TOPIC = 3
_MIN_DIGITS = 4
_END = "\n"
_WORD = re.compile(r"[^\W_]+|\n")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")


def normal(text: str) -> str:
    """The spelling under which two texts count as equal: lower case, single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def phrase(text: str) -> str:
    """A text's words, spelled as in a topic."""
    return " ".join(_words(normal(text)))


def contains(text: str, wanted: str) -> bool:
    """Whether one `phrase` stands in another, as whole words."""
    return f" {wanted} " in f" {text} "


@dataclass(frozen=True, slots=True)
class TopicVocabulary:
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
        start = self.starts[entry]
        return " ".join(
            [self.words[token] for token in self.tokens[start : start + self.sizes[entry]].tolist()]
        )


def recognise(texts: Sequence[str], kind: TopicKind, choices: Sequence[TopicChoice] = ()) -> TopicVocabulary:
    """Find the topics of `normal` texts.

    A blocked word is treated as a stop word. A blocked phrase removes that phrase alone.
    """
    blocked = {choice.text for choice in choices if choice.kind is kind and choice.blocked}
    added = [choice.text for choice in choices if choice.kind is kind and not choice.blocked]
    unwanted = blocked | (ISSUER_STOP_WORDS if kind is TopicKind.ISSUER else STOP_WORDS)
    words, tokens = distinct(_words(_END.join(texts) + _END))
    owners = np.cumsum(tokens == words.index(_END), dtype=np.int32)
    kept = np.array([_has_quality(word) and word not in unwanted for word in words])[tokens]
    tokens, owners = tokens[kept], owners[kept]

    starts, sizes, codes = _grams(encode(words)[tokens], owners)
    allowed = ~np.isin(codes, phrase_codes([*blocked, *added]))
    starts, sizes, codes = starts[allowed], sizes[allowed], codes[allowed]

    holders, which = _occurrences(texts, added)
    found = np.concatenate([owners[starts], holders])
    order = np.argsort(found, kind="stable")
    return TopicVocabulary(
        texts=found[order],
        codes=np.concatenate([codes, phrase_codes(added)[which]])[order],
        starts=np.concatenate([starts, len(tokens) + which])[order],
        sizes=np.concatenate([sizes, np.ones(len(which), np.int8)])[order],
        tokens=np.concatenate([tokens, len(words) + np.arange(len(added))]),
        words=words + added,
    )


def _has_quality(word: str) -> bool:
    return len(word) >= (_MIN_DIGITS if word.isdigit() else 2)


def _words(text: str) -> list[str]:
    """Scripts that are written without spaces give each pair of neighbouring characters as a word."""
    return _WORD.findall(_UNSPACED.sub(_pairs, text))


def _pairs(run: re.Match[str]) -> str:
    text = run.group()
    return f" {' '.join(text[start : start + 2] for start in range(max(len(text) - 1, 1)))} "


def _grams(word_codes: Array, owners: Array) -> tuple[Array, Array, Array]:
    starts, codes = [np.arange(len(owners))], [word_codes]
    running = word_codes
    for extra in range(1, LONGEST_TOPIC):
        running = join(running[:-1], word_codes[extra:])
        starts.append(np.flatnonzero(owners[:-extra] == owners[extra:]))
        codes.append(running[starts[-1]])
    sizes = np.repeat(np.arange(1, LONGEST_TOPIC + 1, dtype=np.int8), [len(each) for each in starts])
    return np.concatenate(starts), sizes, np.concatenate(codes)


def phrase_codes(phrases: Sequence[str]) -> Array:
    """The code that each `phrase` has as a topic."""
    codes = np.zeros(len(phrases), np.uint64)
    for index, text in enumerate(phrases):
        words = encode(text.split())
        code = words[:1]
        for word in words[1:]:
            code = join(code, word)
        codes[index] = code[0]
    return codes


def _occurrences(texts: Sequence[str], phrases: Sequence[str]) -> tuple[Array, Array]:
    spelled = [" ".join(_words(text)) for text in texts] if phrases else []
    pairs = [
        (holder, which)
        for which, wanted in enumerate(phrases)
        for holder, text in enumerate(spelled)
        if contains(text, wanted)
    ]
    holders, which = np.array(pairs, np.int32).reshape(-1, 2).T
    return holders, which
