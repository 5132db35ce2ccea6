import pytest

from kontier.web.pages.review.highlighting import highlight_shared_words


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("Tonerkartusche & A4", "TONER a4", "<mark>Toner</mark>kartusche &amp; <mark>A4</mark>"),
        ("Alfa GmbH", "Beta GmbH", "Alfa GmbH"),
        ("办公用品", "办公椅", "<mark>办公</mark>用品"),
    ],
)
def test_shared_words_are_marked(text, other, expected):
    assert highlight_shared_words(text, [other]) == expected
