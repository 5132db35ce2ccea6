from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples.knowledge import chimney_sweep
from samples.ledger import add, history

from kontier import Books
from kontier.domain.knowledge import RuleFilter, Topic, TopicChoice, TopicKind
from kontier.domain.lines import Line
from kontier.domain.problems import InputError, NotFoundError, StoreError
from kontier.graph.topic_counts import TopicCounts
from kontier.graph.topics import normal, phrase, recognise

DESCRIPTION, ISSUER = TopicKind


def topics(text, kind=DESCRIPTION, added=(), blocked=()):
    choices = [TopicChoice(kind, phrase(each), each in blocked) for each in (*added, *blocked)]
    found = recognise([normal(text)], kind, choices)
    return {found.name(entry) for entry in range(len(found.codes))}


def listed(books, *arguments, **options):
    return [(each.text, each.lines) for each in books.topics.list(*arguments, **options).items]


def test_the_papers_example_gives_its_topics():
    assert topics("Maintenance service baker str 4") == {
        *("maintenance", "service", "baker", "str"),
        *("maintenance service", "service baker", "baker str"),
        *("maintenance service baker", "service baker str"),
    }
    assert {"ti", "stand ti", "service stand ti"} < topics("Maintenance Service Stand. TI")
    assert topics("Clean Chimney", ISSUER) == {"clean", "chimney", "clean chimney"}
    assert len(topics("Chimney Sweep Mrs. Happy", ISSUER)) == 4 + 3 + 2


@pytest.mark.parametrize(
    ("word", "is_topic"),
    [("x", False), ("TI", True), ("123", False), ("1234", True), ("A4", True), ("--", False)],
)
def test_quality_criteria(word, is_topic):
    assert topics(word) == ({word.lower()} if is_topic else set())


@pytest.mark.parametrize(
    "text",
    ["Toner für die Laser", "TONER FÜR DEN LASER", "toner per la laser", "toner dell'laser",
     "toner for the laser", "toner para el laser", "toner pour le laser"],
)  # fmt: skip
def test_stop_words_of_five_languages_drop_out(text):
    assert topics(text) == {"toner", "laser", "toner laser"}


@pytest.mark.parametrize(
    "form",
    ["GmbH", "G.m.b.H.", "GmbH & Co. KG", "UG (haftungsbeschränkt)", "e.K.", "e.V.", "AG", "S.r.l.",
     "SRL", "S.p.A.", "S.n.c.", "Soc. Coop. a r.l.", "Ltd.", "Limited", "PLC", "Inc.", "S.L.", "S.A.U.",
     "SARL", "S.à r.l."],
)  # fmt: skip
def test_a_legal_form_is_no_topic(form):
    assert topics(f"Beispiel {form}", ISSUER) == {"beispiel"}


def test_suppliers_that_share_only_a_legal_form_are_no_evidence(books):
    add(books, history(*(f"R{n};2024-01-{n + 1:02};Alpha GmbH;Miete;10.00;4210" for n in range(20))))
    for method in ("rules", "cases", "combined"):
        (advice,) = books.suggestions.for_lines([Line("Zeppelin GmbH", "Luftschiff")], method=method)
        assert advice.unfamiliar and not advice.sure


def test_spellings_of_a_word_are_one_topic():
    assert topics("BÜRO") == topics("Bu\u0308ro") == topics("Ｂüｒｏ") == {"büro"}


def test_chinese_texts_without_spaces_share_topics():
    assert "打印" in topics("购买打印纸") & topics("打印机墨盒")


def test_blocking_a_word_or_a_phrase():
    text = "Rechnung Toner schwarz"
    assert topics(text, blocked=["rechnung"]) == {"toner", "schwarz", "toner schwarz"}
    assert topics(text) - topics(text, blocked=["toner schwarz"]) == {"toner schwarz"}


@pytest.mark.parametrize("added", ["X", "§ 13b", "in", "Wartung der Heizung im Lager", "Heizung"])
def test_an_added_topic_needs_no_quality(added):
    text = "Wartung der Heizung im Lager X in § 13b"
    assert topics(text, added=[added]) == topics(text) | {phrase(added)}
    assert topics("Xylophon Heizungen", added=[added]) == topics("Xylophon Heizungen")


@given(st.lists(st.lists(st.sampled_from(["aa", "AA", "bb", "cc", "the", "x", "12", "1234"])).map(" ".join)))
def test_counts_equal_algorithm_1(texts):
    expected = Counter()
    for text in texts:
        words = [word for word in text.lower().split() if word not in ("the", "x", "12")]
        expected.update({" ".join(words[at : at + n]) for n in (1, 2, 3) for at in range(len(words) - n + 1)})
    counts = TopicCounts(texts, DESCRIPTION, ())
    assert {each.text: each.lines for each in map(counts.topic, counts.find("", 1, False))} == expected


@given(st.text())
def test_a_spelled_text_stays_as_it_is(text):
    assert normal(normal(text)) == normal(text)
    assert phrase(phrase(text)) == phrase(text)


def test_listing_counts_booked_lines_and_keeps_the_sets_apart(books):
    chimney_sweep(books)
    assert listed(books, "paper", limit=3) == [("paper", 13), ("paper example", 13), ("paper", 12)]
    assert listed(books, "MAINT", "description", 9) == [
        ("maintenance", 10), ("maintenance service", 9), ("maintenance service stand", 9)
    ]  # fmt: skip
    assert listed(books, "chimney", DESCRIPTION) == listed(books, "baker") == []
    everything = books.topics.list(limit=None)
    assert books.topics.list(offset=3, limit=2).items == everything.items[3:5]
    assert books.topics.list(offset=999).total == everything.total == len(everything.items)


def test_blocking_and_undoing_reach_the_rules(books):
    chimney_sweep(books)
    wanted = RuleFilter(word="maintenance", kind="topic")
    before = books.rules.list(wanted)
    books.topics.block(" MAINTENANCE ")
    assert before.total and not books.rules.list(wanted).total
    assert books.topics.list("maintenance").items == (Topic(DESCRIPTION, "maintenance", 10, blocked=True),)
    books.topics.undo("Maintenance")
    assert books.rules.list(wanted) == before
    with pytest.raises(
        NotFoundError, match='The description topic "maintenance" was neither added nor blocked'
    ):
        books.topics.undo("maintenance")


def test_an_added_abbreviation_becomes_evidence(books):
    add(
        books,
        history(*(f"R{n};2024-01-{n + 1:02};F{n};Typ {'KV'[n % 2]};1.00;{4000 + n % 2}" for n in range(12))),
    )
    books.topics.add("V")
    books.topics.add("nowhere", "issuer")
    assert listed(books, chosen=True) == [("v", 6), ("nowhere", 0)]
    (advice,) = books.suggestions.for_lines([Line("Neu", "V")], method="rules")
    assert (advice.suggestions[0].account, advice.suggestions[0].evidence[0].correct) == ("4001", 6)


def test_bad_requests(books, tmp_path):
    books.imports.create_books()
    assert books.topics.list().total == books.rules.list().total == 0
    with pytest.raises(InputError, match='"--" has no letters or digits'):
        books.topics.block("--")
    with pytest.raises(InputError, match='There is no kind of topic "area"'):
        books.topics.add("x", "area")
    with pytest.raises(InputError, match="cannot be negative"):
        books.topics.list(offset=-1)
    with Books(tmp_path / "typo") as missing, pytest.raises(StoreError, match="There are no books here"):
        missing.topics.block("toner")
    assert not (tmp_path / "typo").exists()
