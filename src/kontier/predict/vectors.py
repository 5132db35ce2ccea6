"""Lines as sparse TF-IDF vectors, for measuring how alike two lines are.

Features are hashed into `WIDTH` columns. Character n-grams let compounds, plurals and typos still overlap.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.suggestions import Path
from kontier.graph.atoms import Body, fill_body
from kontier.graph.codes import Array, combine_codes, encode
from kontier.graph.index import incidence_matrix
from kontier.graph.paths import ColumnarGraph
from kontier.graph.topics import TopicOccurrences

_BITS = 20
WIDTH = 1 << _BITS
_NGRAM_LENGTH = 4
_NEGLIGIBLE = 0.04


@dataclass(frozen=True, slots=True)
class VectorField:
    """A group of features: the atoms of `body`, or with `ngrams` the character n-grams of its words.

    `length` is the group's weight: the Euclidean length that its part of a line's vector is scaled to.
    """

    body: Body
    length: float
    ngrams: bool = False


TEXT_NGRAMS = VectorField((Path.TOPIC,), 0.6, ngrams=True)
FIELDS = (
    TEXT_NGRAMS,
    VectorField((Path.TOPIC,), 0.9),
    VectorField((Path.ISSUER_TOPIC,), 0.4, ngrams=True),
    VectorField((Path.ISSUER_TOPIC,), 0.4),
    VectorField((Path.SUPPLIER,), 0.5),
    VectorField((Path.AREA,), 0.6),
    VectorField((Path.AREA_TOPIC,), 0.3),
    VectorField((Path.BAND,), 0.3),
    VectorField((Path.SUPPLIER, Path.AREA), 0.4),
    VectorField((Path.SUPPLIER, Path.BAND), 0.3),
    VectorField((Path.SUPPLIER, Path.AMOUNT), 0.3),
    VectorField((Path.AREA, Path.TOPIC), 0.4),
    VectorField((Path.AREA, Path.BAND), 0.3),
    VectorField((Path.SUPPLIER, Path.ARTICLE), 0.6),
    VectorField((Path.ACCOUNT_HINT,), 0.6),
    VectorField((Path.VAT_RATE,), 0.25),
    VectorField((Path.PAYMENT_METHOD,), 0.15),
    VectorField((Path.QUANTITY,), 0.1),
)


def features(graph: ColumnarGraph, fields: Sequence[VectorField] = FIELDS) -> list[csr_array]:
    """For each field, which lines have which hashed features."""
    return [
        _ngram_features(graph, field.body[0]) if field.ngrams else _atom_features(graph, field.body)
        for field in fields
    ]


def inverse_document_frequency(batches: Sequence[Sequence[csr_array]]) -> Array:
    """Each feature's inverse document frequency. A feature of no line counts half, as it can match little."""
    lines = sum(parts[0].shape[0] for parts in batches)
    counts = np.zeros(WIDTH, np.int32)
    for part in chain.from_iterable(batches):
        np.add.at(counts, part.indices, np.int32(1))
    idf = np.full(WIDTH, (np.log(lines + 1) + 0.3) / 2, np.float32)
    seen = np.flatnonzero(counts != 0)
    idf[seen] = np.log((lines + 1) / (np.minimum(counts[seen], lines) + 1)) + 0.3
    return idf


def vectors(parts: Sequence[csr_array], idf: Array, fields: Sequence[VectorField] = FIELDS) -> csr_array:
    """The TF-IDF vectors for these `features`. Negligible weights, as of boilerplate, are dropped."""
    weighed = (_tfidf_entries(part, idf, field) for part, field in zip(parts, fields, strict=True))
    rows, columns, values = map(np.concatenate, zip(*weighed, strict=True))
    return csr_array((values, (rows, columns)), shape=parts[0].shape)


def _tfidf_entries(part: csr_array, idf: Array, field: VectorField) -> tuple[Array, Array, Array]:
    """The rows, columns and TF-IDF weights of one field's features, without the negligible ones."""
    sizes = np.diff(part.indptr)
    rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    values = np.take(idf, part.indices)
    values /= np.repeat(np.sqrt(np.bincount(rows, values * values, len(sizes))).astype(np.float32), sizes)
    kept = values > _NEGLIGIBLE
    return rows[kept], part.indices[kept], values[kept] * np.float32(field.length)


def drop_unused_columns(matrix: csr_array) -> tuple[Array, csr_array]:
    """The features that these vectors have, and the vectors with a column for only those."""
    present = np.zeros(WIDTH, bool)
    present[matrix.indices] = True
    used = np.flatnonzero(present).astype(np.int32)
    places = np.empty(WIDTH, np.int32)
    places[used] = np.arange(len(used))
    shape = matrix.shape[0], len(used)
    return used, csr_array((matrix.data, places[matrix.indices], matrix.indptr), shape=shape)


def norms(matrix: csr_array) -> Array:
    """The length of each row, never quite zero."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    return np.asarray(np.sqrt(np.bincount(rows, matrix.data**2, matrix.shape[0]) + 1e-9), np.float32)


def text_cosines(products: csr_array) -> Array:
    """The cosines of the text n-grams alone, given the elementwise products of pairs of vectors."""
    rows = np.repeat(np.arange(products.shape[0]), np.diff(products.indptr))
    text_products = products.data * (products.indices & 1 == 0)
    return np.bincount(rows, text_products, products.shape[0]) / TEXT_NGRAMS.length**2


def _column(codes: Array, text_ngrams: bool = False) -> Array:
    """The vector column of each code. The text's n-grams have the even columns to themselves."""
    return (codes >> np.uint64(65 - _BITS)).astype(np.int32) * 2 + (not text_ngrams)


def _atom_features(graph: ColumnarGraph, body: Body) -> csr_array:
    """Which lines have which of the body's atoms. Topics of three words are left out."""
    rows, codes, entries = fill_body(graph, body)
    if body[-1] in graph.topics:
        short = graph.topics[body[-1]].sizes[entries] <= 2
        rows, codes = rows[short], codes[short]
    starts = np.searchsorted(rows, np.arange(len(graph) + 1)).astype(np.int32)
    return csr_array((np.ones(len(rows), bool), _column(codes), starts), shape=(len(graph), WIDTH))


def _ngram_features(graph: ColumnarGraph, path: Path) -> csr_array:
    """Which lines have which character n-grams in the words at this path."""
    edges = graph.edges(path, single_words=True)
    words = edges.topics.tokens[edges.topics.starts[edges.entries]]
    line_words = incidence_matrix(edges.rows, words, (len(graph), len(edges.topics.words)))
    owners, codes = _word_ngrams(edges.topics)
    columns, places = np.unique(
        _column(combine_codes(codes, encode([path])), path is Path.TOPIC), return_inverse=True
    )
    line_ngrams = line_words @ incidence_matrix(owners, places, (line_words.shape[1], len(columns)))
    return csr_array(
        (line_ngrams.data, columns[line_ngrams.indices], line_ngrams.indptr), shape=(len(graph), WIDTH)
    )


def _word_ngrams(topics: TopicOccurrences) -> tuple[Array, Array]:
    """The word index and code of every run of four letters in a word.

    A word's ends are marked and its accents dropped. Numbers have no n-grams.
    """
    text = " ".join(["", *(word if word.isalpha() else "" for word in topics.words), ""])
    letters = np.frombuffer(unicodedata.normalize("NFD", text).encode("utf-32-le"), np.uint32)
    letters = letters[(letters < 0x300) | (letters > 0x36F)].astype(np.uint64)
    owners = np.cumsum(letters == ord(" ")) - 1
    codes = letters
    for offset in range(1, _NGRAM_LENGTH):
        codes = combine_codes(codes[:-1], letters[offset:])
    inside = np.flatnonzero(owners[: len(codes)] == owners[_NGRAM_LENGTH - 2 : -1])
    return owners[inside], codes[inside]
