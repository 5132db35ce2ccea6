import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kontier.graph.atoms import Atoms
from kontier.graph.index import InvertedIndex

# Codes that differ only in their last bits are those that the first sort cannot tell apart.
CODES = st.sampled_from([0, 1, 2, 5, 2**40, 2**40 + 1, 2**64 - 2, 2**64 - 1])


@given(st.lists(st.lists(CODES, max_size=5), max_size=12))
def test_the_index_lists_each_line_of_an_atom_once_and_oldest_first(lines):
    rows = np.array([row for row, codes in enumerate(lines) for _ in codes], np.int32)
    codes = np.array([code for line_codes in lines for code in line_codes], np.uint64)
    index = InvertedIndex.of(Atoms(None, (), rows, codes, rows, rows))
    assert index.codes.tolist() == sorted(set(codes.tolist()))
    for code, start, end in zip(index.codes.tolist(), *index.find(index.codes), strict=True):
        assert index.rows[start:end].tolist() == [
            row for row, line_codes in enumerate(lines) if code in line_codes
        ]
