import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples.ledger import add, history

from kontier.domain.knowledge import TopicChoice, TopicKind
from kontier.domain.lines import Line
from kontier.graph.topics import normalise, phrase, recognise_topics

DESCRIPTION, ISSUER = TopicKind


def topics(text, kind=DESCRIPTION, added=(), blocked=()):
    choices = [TopicChoice(kind, phrase(choice), choice in blocked) for choice in (*added, *blocked)]
    occurrences = recognise_topics([normalise(text)], kind, choices)
    return {occurrences.name(entry) for entry in range(len(occurrences.codes))}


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


@given(st.text())
def test_a_spelled_text_stays_as_it_is(text):
    assert normalise(normalise(text)) == normalise(text)
    assert phrase(phrase(text)) == phrase(text)
