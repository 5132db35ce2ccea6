from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from kontier.domain.knowledge import TopicKind
from kontier.graph.topic_counts import TopicCounts

DESCRIPTION, ISSUER = TopicKind


@given(st.lists(st.lists(st.sampled_from(["aa", "AA", "bb", "cc", "the", "x", "12", "1234"])).map(" ".join)))
def test_counts_equal_algorithm_1(texts):
    expected = Counter()
    for text in texts:
        words = [word for word in text.lower().split() if word not in ("the", "x", "12")]
        expected.update({" ".join(words[at : at + n]) for n in (1, 2, 3) for at in range(len(words) - n + 1)})
    counts = TopicCounts(texts, DESCRIPTION, ())
    assert {topic.text: topic.lines for topic in map(counts.topic, counts.find("", 1, False))} == expected
