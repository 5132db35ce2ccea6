"""Lines as TF-IDF vectors, in which compounds, plurals and typos still overlap."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.suggestions import Path
from kontier.graph.atoms import Body, fill
from kontier.graph.codes import Array, encode, join
from kontier.graph.index import incidence
from kontier.graph.paths import PathGraph
from kontier.graph.topics import TopicVocabulary

_BITS = 20
WIDTH = 1 << _BITS
_PIECE = 4
_NEGLIGIBLE = 0.04


@dataclass(frozen=True, slots=True)
class Field:
    """A part of the vector, scaled to this length. With `pieces` it holds pieces of the topics' words."""

    body: Body
    length: float
    pieces: bool = False


TEXT_PIECES = Field((Path.TOPIC,), 0.6, pieces=True)
FIELDS = (
    TEXT_PIECES,
    Field((Path.TOPIC,), 0.9),
    Field((Path.ISSUER_TOPIC,), 0.4, pieces=True),
    Field((Path.ISSUER_TOPIC,), 0.4),
    Field((Path.SUPPLIER,), 0.5),
    Field((Path.AREA,), 0.6),
    Field((Path.AREA_TOPIC,), 0.3),
    Field((Path.BAND,), 0.3),
    Field((Path.SUPPLIER, Path.AREA), 0.4),
    Field((Path.SUPPLIER, Path.BAND), 0.3),
    Field((Path.SUPPLIER, Path.AMOUNT), 0.3),
    Field((Path.AREA, Path.TOPIC), 0.4),
    Field((Path.AREA, Path.BAND), 0.3),
    Field((Path.SUPPLIER, Path.ARTICLE), 0.6),
    Field((Path.ACCOUNT_HINT,), 0.6),
    Field((Path.VAT_RATE,), 0.25),
    Field((Path.PAYMENT_METHOD,), 0.15),
    Field((Path.QUANTITY,), 0.1),
)


def features(graph: PathGraph, fields: Sequence[Field] = FIELDS) -> list[csr_array]:
    """For each field, which lines have which hashed features."""
    return [_pieces(graph, field.body[0]) if field.pieces else _hashed(graph, field.body) for field in fields]


def rarity(batches: Sequence[Sequence[csr_array]]) -> Array:
    """Each feature's inverse document frequency. One that no line has counts half, as it can match little."""
    lines = sum(parts[0].shape[0] for parts in batches)
    counts = np.zeros(WIDTH, np.int32)
    for part in chain.from_iterable(batches):
        np.add.at(counts, part.indices, np.int32(1))
    rarities = np.full(WIDTH, (np.log(lines + 1) + 0.3) / 2, np.float32)
    seen = np.flatnonzero(counts != 0)
    rarities[seen] = np.log((lines + 1) / (np.minimum(counts[seen], lines) + 1)) + 0.3
    return rarities


def vectors(parts: Sequence[csr_array], rarities: Array, fields: Sequence[Field] = FIELDS) -> csr_array:
    """Weigh the `features` and put the fields together. Boilerplate falls below what is kept."""
    weighed = (_weighed(part, rarities, field) for part, field in zip(parts, fields, strict=True))
    rows, columns, values = map(np.concatenate, zip(*weighed, strict=True))
    return csr_array((values, (rows, columns)), shape=parts[0].shape)


def _weighed(part: csr_array, rarities: Array, field: Field) -> tuple[Array, Array, Array]:
    sizes = np.diff(part.indptr)
    rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    values = np.take(rarities, part.indices)
    values /= np.repeat(np.sqrt(np.bincount(rows, values * values, len(sizes))).astype(np.float32), sizes)
    kept = values > _NEGLIGIBLE
    return rows[kept], part.indices[kept], values[kept] * np.float32(field.length)


def narrowed(matrix: csr_array) -> tuple[Array, csr_array]:
    """The features that these vectors have, and the vectors with a column for only those."""
    present = np.zeros(WIDTH, bool)
    present[matrix.indices] = True
    used = np.flatnonzero(present).astype(np.int32)
    places = np.empty(WIDTH, np.int32)
    places[used] = np.arange(len(used))
    shape = matrix.shape[0], len(used)
    return used, csr_array((matrix.data, places[matrix.indices], matrix.indptr), shape=shape)


def lengths(matrix: csr_array) -> Array:
    """The length of each row, never quite zero."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    return np.asarray(np.sqrt(np.bincount(rows, matrix.data**2, matrix.shape[0]) + 1e-9), np.float32)


def text_cosines(products: csr_array) -> Array:
    """From the elementwise products of pairs of vectors: how alike the pieces of their texts alone are."""
    rows = np.repeat(np.arange(products.shape[0]), np.diff(products.indptr))
    own = products.data * (products.indices & 1 == 0)
    return np.bincount(rows, own, products.shape[0]) / TEXT_PIECES.length**2


def _column(codes: Array, text_pieces: bool = False) -> Array:
    """The pieces of the text have the even columns to themselves."""
    return (codes >> np.uint64(65 - _BITS)).astype(np.int32) * 2 + (not text_pieces)


def _hashed(graph: PathGraph, body: Body) -> csr_array:
    rows, codes, entries = fill(graph, body)
    if body[-1] in graph.topics:
        short = graph.topics[body[-1]].sizes[entries] <= 2
        rows, codes = rows[short], codes[short]
    starts = np.searchsorted(rows, np.arange(len(graph) + 1)).astype(np.int32)
    return csr_array((np.ones(len(rows), bool), _column(codes), starts), shape=(len(graph), WIDTH))


def _pieces(graph: PathGraph, path: Path) -> csr_array:
    edges = graph.edges(path, single_words=True)
    words = edges.topics.tokens[edges.topics.starts[edges.entries]]
    holds = incidence(edges.rows, words, (len(graph), len(edges.topics.words)))
    owners, codes = _word_pieces(edges.topics)
    columns, places = np.unique(_column(join(codes, encode([path])), path is Path.TOPIC), return_inverse=True)
    found = holds @ incidence(owners, places, (holds.shape[1], len(columns)))
    return csr_array((found.data, columns[found.indices], found.indptr), shape=(len(graph), WIDTH))


def _word_pieces(topics: TopicVocabulary) -> tuple[Array, Array]:
    """Every run of four letters in each word, its ends marked and its accents gone. Numbers have none."""
    text = " ".join(["", *(word if word.isalpha() else "" for word in topics.words), ""])
    letters = np.frombuffer(unicodedata.normalize("NFD", text).encode("utf-32-le"), np.uint32)
    letters = letters[(letters < 0x300) | (letters > 0x36F)].astype(np.uint64)
    owners = np.cumsum(letters == ord(" ")) - 1
    codes = letters
    for offset in range(1, _PIECE):
        codes = join(codes[:-1], letters[offset:])
    inside = np.flatnonzero(owners[: len(codes)] == owners[_PIECE - 2 : -1])
    return owners[inside], codes[inside]
