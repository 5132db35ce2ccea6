import re
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import CanonicalizationAlgorithm, Dataset, RdfFormat, Store, parse
from samples.knowledge import CHART, histories, varied_history
from samples.ledger import add, open_invoices, table

from kontier.domain.accounts import Account
from kontier.domain.coding import Part
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.knowledge import Knowledge, RuleFilter, RuleKind
from kontier.domain.lines import Line
from kontier.domain.problems import ConflictError, InputError
from kontier.domain.progress import silent
from kontier.domain.suggestions import Path, RuleEvidence
from kontier.graph import rdf
from kontier.graph.anyburl import format_rule
from kontier.graph.names import PREFIXES, STEPS, node, predicates, term
from kontier.predict.rule_search import LearnedRuleTable
from kontier.predict.rules import RuleRanker

IS_A = "a/rdfs:subClassOf*"
FITS = f"IF(isLiteral(?o), DATATYPE(?o) = ?kind, EXISTS {{ ?o {IS_A} ?kind }})"
FAULTS = {
    "undeclared property": """?s ?p ?o . FILTER (!REGEX(STR(?p), "w3.org/(1999|2000|2002)|purl.org/dc"))
        FILTER NOT EXISTS { ?p a ?kind }""",
    "undeclared class": """?s a ?kind . FILTER (!CONTAINS(STR(?kind), "/owl#"))
        FILTER NOT EXISTS { ?kind a owl:Class }""",
    "domain": f"?p rdfs:domain ?kind . ?s ?p ?o . FILTER NOT EXISTS {{ ?s {IS_A} ?kind }}",
    "range": f"?p rdfs:range ?kind . ?s ?p ?o . FILTER (!{FITS})",
    "restriction": f"""?rule owl:onProperty ?p ; owl:allValuesFrom ?kind . ?class rdfs:subClassOf ?rule .
        ?s ?p ?o ; a ?class . FILTER (!{FITS})""",
    "functional": "?p a owl:FunctionalProperty . ?s ?p ?o , ?other . FILTER (!sameTerm(?o, ?other))",
    "disjoint": """?s a ?one , ?other . FILTER (?one != ?other)
        ?set a owl:AllDisjointClasses ; owl:members/rdf:rest*/rdf:first ?one , ?other""",
    "undocumented": """?term a ?kind . FILTER STRSTARTS(STR(?term), STR(k:))
        FILTER NOT EXISTS { ?term rdfs:label ?label ; rdfs:comment ?comment }""",
}


def loaded(turtle):
    store = Store()
    store.load(turtle, RdfFormat.TURTLE)
    return store


def view(lines):
    numbered = [replace(line, id=n, invoice_id=n) for n, line in enumerate(lines, 1)]
    contents = rdf.RdfInput(numbered, {}, {}, {line.account: Account(line.account) for line in lines}, ())
    return loaded(rdf.HEADER + "".join(rdf.turtle(contents, silent)))


def faults(store):
    return {
        name for name, pattern in FAULTS.items() if store.query(f"ASK {{ {pattern} }}", prefixes=PREFIXES)
    }


def count(store, pattern, variables="?X"):
    query = f"SELECT (COUNT(*) AS ?n) {{ SELECT DISTINCT {variables} {{ {pattern} }} }}"
    return int(next(store.query(query, prefixes=PREFIXES))["n"].value)


def recount(store, exported):
    """(predicted, correct) of a line of the rule file, from nothing but its text and the graph."""

    def triples(atoms):
        parts = re.findall(r"(\S+)\((\S+),(\S+)\)", atoms)
        return re.sub(r"(?<!\S)([XYAB])(?!\S)", r"?\1", " ".join(f"{s} {p} {o} ." for p, s, o in parts))

    head, body = map(triples, exported.split("\t")[3].split(" <= "))
    if "?Y" not in head:
        return count(store, f"{body} ?X k:hasAccount []"), count(store, f"{body} {head}")
    body += "FILTER (?X != ?B)"
    return count(store, f"{body} ?X k:hasAccount []", "?X ?Y"), count(store, f"{body} {head}", "?X ?Y")


def stated(exported):
    return tuple(map(int, exported.removeprefix("# ").split("\t")[:2]))


@pytest.fixture
def firm(books):
    """Books with every kind of path, a successor, chosen topics, an open line and one booked just once."""
    add(books, varied_history(70))
    add(books, table(CHART, "4930;Büro;Toner und Papier"))
    add(
        books,
        open_invoices("N1;2025-01-01;Muster Kamin S.r.l.;Toner;12.50", "N2;2025-01-02;Neu;Wartung;1.00"),
    )
    books.review.decide(
        books.suggestions.open_lines()[0].id, "0480", once=True, tax_key="9", cost_centre="K1"
    )
    hinted = InvoiceLine(description="Kamin", amount=Decimal(5), account_hint="Haus 1")
    day = books.suggestions.open_lines()[0].date
    books.lines.enter(
        Invoice(
            number="H1",
            date=day,
            supplier=Party("Neu"),
            lines=(hinted, hinted),
            currency="EUR",
            payment_method="card",
        )
    )
    for line in books.suggestions.open_lines()[1:]:
        books.review.decide(line.id, "5912")
    books.accounts.close("4800", "0480")
    books.topics.block("TI")
    books.topics.add("der Kamin")
    return books


@pytest.fixture
def exported(firm, tmp_path):
    firm.graph.export(tmp_path / "graph.ttl")
    return loaded((tmp_path / "graph.ttl").read_bytes())


def test_sparql_recounts_rules_of_every_kind(firm, exported):
    for kind in RuleKind:
        lines = list(firm.rules.anyburl(RuleFilter(kind=kind)))
        assert lines, kind
        for line in lines:
            assert recount(exported, line) == stated(line), line


def test_sparql_recounts_the_reasons_of_the_default_method(firm, exported):
    lines = [item.line for item in firm.lines.find(limit=40).items]
    advice = firm.suggestions.for_lines(lines, 5)
    rules = {
        e
        for line_advice in advice
        for s in line_advice.suggestions
        for e in s.evidence
        if isinstance(e, RuleEvidence)
    }
    rules = [rule for rule in rules if not rule.newest]
    assert len({condition.path for rule in rules for condition in rule.conditions}) > 5
    for rule in rules:
        body = " ".join(
            f"?X {'/'.join(predicates(c.path))} {term(c.path, c.value)} ." for c in rule.conditions
        )
        counted = [
            count(exported, f"{body} ?X k:hasAccount {o}") for o in ("[]", node("account", rule.account))
        ]
        assert counted == [rule.predicted, rule.correct], rule


@settings(max_examples=10)
@given(histories)
def test_sparql_recounts_any_history(history):
    store, listing = view(history), LearnedRuleTable(RuleRanker(history, Knowledge()).counts, {})
    for line in map(format_rule, listing.rules(listing.find(RuleFilter()))):
        assert recount(store, line) == stated(line), line


def test_ontology_and_data_are_consistent_and_every_property_is_used(firm):
    booked = next(
        stored.line for stored in firm.lines.find().items if stored.line.account and stored.line.amount
    )
    firm.review.split(booked.id, [Part(booked.account, percent=Decimal(70), cost_centre="K1"), Part()])
    exported = loaded(b"".join(firm.graph.stream()))
    assert set(STEPS) == set(Path)
    assert faults(exported) == set()
    unused = """?X a ?kind . FILTER (?kind IN (owl:ObjectProperty, owl:DatatypeProperty))
        FILTER NOT EXISTS { ?s ?X ?o }"""
    assert count(exported, unused) == 0


@pytest.mark.parametrize(
    ("fault", "triple"),
    [
        ("undeclared property", "line:1 k:hasColour 1"),
        ("undeclared class", "line:1 a k:Process"),
        ("domain", "invoice:1 k:hasAccount account:1"),
        ("range", "line:1 k:serviceDescriptionTopic issuerTopic:muster"),
        ("range", 'line:1 k:quantity "two"'),
        ("restriction", 'invoice:1 inv:dateOfIssue "today"'),
        ("functional", "line:1 k:netAmount 2.0"),
        ("disjoint", "line:1 a k:Account"),
        ("undocumented", "k:Process a owl:Class"),
    ],
)
def test_an_inconsistency_is_noticed(fault, triple):
    store = view([Line("Muster", "Toner", Decimal(1), account="1")])
    store.load(f"{rdf.HEADER} {triple} .", RdfFormat.TURTLE)
    assert faults(store) == {fault}


@given(st.text(min_size=1), st.text(min_size=1))
def test_any_text_stays_text_and_has_a_name_of_its_own(text, other):
    store = view([Line(text, text, area=other, account=text)])
    query = f"SELECT ?text {{ ?line k:hasAccount {node('account', text)} ; k:serviceDescription ?text }}"
    assert [row["text"].value for row in store.query(query, prefixes=PREFIXES)] == [text]
    assert (node("a", text) == node("a", other)) == (text == other)
    assert not re.search(r"[\s(),]", node("a", text))


def test_both_formats_hold_the_same_graph_however_it_is_cut(firm, tmp_path, monkeypatch):
    firm.graph.export(tmp_path / "graph.ttl")
    monkeypatch.setattr(rdf, "_LINES_AT_ONCE", 8)
    firm.graph.export(tmp_path / "graph.nt")
    turtle, triples = (Dataset(parse(path=tmp_path / name)) for name in ("graph.ttl", "graph.nt"))
    for dataset in (turtle, triples):
        dataset.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    assert set(turtle) == set(triples)
    assert len((tmp_path / "graph.nt").read_bytes().splitlines()) == len(turtle)


def test_an_export_is_whole_or_absent_and_never_overwrites_books(books, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    add(books, varied_history(5))
    (folder := tmp_path / "out").mkdir()
    (folder / "old.ttl").write_text("kept")
    for name in ("old.ttl", "new.ttl"):
        with pytest.raises(KeyboardInterrupt):
            books.graph.export(folder / name, replace=True, progress=interrupt)
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [("old.ttl", "kept")]
    with pytest.raises(ConflictError, match="These are books"):
        books.graph.export(books.location, replace=True)
    with pytest.raises(InputError, match="It cannot be written"):
        books.graph.export(folder / "absent" / "graph.ttl")
