import pytest
from samples.knowledge import chimney_sweep, varied_history
from samples.ledger import add

from kontier.domain.knowledge import RuleFilter, RuleKind
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.suggestions import CaseEvidence, Condition, Path
from kontier.wording.knowledge import RuleWording


def found(books, **wanted):
    return books.rules.list(RuleFilter(**wanted), limit=None).items


def maintenance(books):
    return next(rule for rule in found(books, kind="topic") if rule.conditions[0].value == "maintenance")


def test_the_chimney_sweep_gets_the_papers_rule_and_case(books):
    line = chimney_sweep(books)
    rule = maintenance(books)
    assert (rule.account, rule.account_name, rule.correct, rule.predicted) == ("5912", "Misc. Service", 9, 10)
    assert (
        "10\t9\t0.9\tk:hasAccount(X,account:5912) <= k:serviceDescriptionTopic(X,topic:maintenance)\n"
        in books.rules.anyburl()
    )
    by_rules, by_cases = (
        books.suggestions.for_lines([line], method=m)[0].suggestions[0] for m in ("rules", "cases")
    )
    assert by_rules.account == by_cases.account == "5912"
    case = next(evidence for evidence in by_cases.evidence if isinstance(evidence, CaseEvidence))
    assert books.lines.get(case.line_id).line.supplier == "Clean Chimney"
    assert (case.attributes.issuer, case.attributes.description, case.attributes.area) == (0, 0, 0)
    assert (case.attributes.issuer_topics, case.attributes.description_topics) == pytest.approx(
        (1 / 9, 3 / 9), abs=1e-3
    )
    assert books.suggestions.for_lines([line], method="rules", enrich="none")[0].unfamiliar


def test_rules_read_as_sentences_in_three_languages(books):
    chimney_sweep(books)
    (rule,) = found(books, supplier="clean", word="maintenance")
    assert RuleWording().learned(rule) == "Clean Chimney and 'maintenance': 9 of 9 earlier lines went to 5912"
    assert RuleWording().learned(found(books, kind="empty")[0]) == "13 of all 22 earlier lines went to 4930"
    cyclic = RuleWording().learned(found(books, kind="cyclic")[0])
    assert cyclic == "Same account as another line with the same supplier: right 22 of 22 times"
    for rule in found(books):
        assert len({RuleWording(language).learned(rule) for language in ("en", "de", "it")}) == 3


def test_filters_and_pages(books):
    add(books, varied_history())
    rules = found(books)

    def mentions(rule, part, paths):
        return any(
            part in condition.value.lower() for condition in rule.conditions if condition.path in paths
        )

    for wanted, passes in [
        ({"account": "0480"}, lambda rule: rule.account == "0480"),
        ({"kind": RuleKind.SUPPLIER_AND_BAND}, lambda rule: rule.kind == "supplier+band"),
        (
            {"min_confidence": 0.5, "min_support": 9},
            lambda rule: rule.confidence >= 0.5 and rule.correct >= 9,
        ),
        ({"supplier": "KAM"}, lambda rule: mentions(rule, "kam", {Path.SUPPLIER, Path.ISSUER_TOPIC})),
        ({"word": "ton süd"}, lambda rule: all(mentions(rule, part, set(Path)) for part in ("ton", "süd"))),
    ]:
        assert () != found(books, **wanted) == tuple(filter(passes, rules)), wanted
    assert found(books, account="480") == found(books, word="%") == ()
    page = books.rules.list(offset=5, limit=4)
    assert (page.items, page.total) == (rules[5:9], len(rules))


def test_the_postings_are_those_that_a_rule_counts(books):
    add(books, varied_history(60))
    for rule in found(books, min_support=5):
        if rule.kind is not RuleKind.CYCLIC:
            right, wrong = (
                books.rules.postings(rule.conditions, rule.account, opposing=o, limit=None)
                for o in (False, True)
            )
            assert (right.total, right.total + wrong.total) == (rule.correct, rule.predicted)
            assert {line.account for line in right.items} == {rule.account} - {
                line.account for line in wrong.items
            }
    with pytest.raises(InputError, match="A cyclic rule counts the whole history"):
        books.rules.postings([Condition(Path.TOPIC, "")], "")


def test_a_key_follows_its_rule_and_only_decisions_count(books):
    line = chimney_sweep(books)
    rule = maintenance(books)
    books.suggestions.for_open_lines()
    assert books.rules.get(rule.key) == rule
    books.review.decide(line.id, "5912")
    assert (books.rules.get(rule.key).correct, books.rules.get(rule.key).predicted) == (10, 11)
    with pytest.raises(NotFoundError, match='There is no rule "7"'):
        books.rules.get("7")


def test_rules_follow_a_closed_account_to_its_successor(books):
    chimney_sweep(books)
    books.accounts.renumber("5912", "6000")
    books.accounts.close("4930")
    assert {rule.account for rule in found(books)} == {"6000", ""}
    assert () != found(books, account="5912") == found(books, account="6000")


def test_the_export_has_anyburls_shapes(books, tmp_path):
    chimney_sweep(books)
    books.rules.export(tmp_path / "rules.txt")
    assert {
        "9\t9\t1.0\tk:hasAccount(X,account:5912) <= k:hasSeller(X,A), "
        "k:invoiceIssuerTopic(A,issuerTopic:chimney)",
        "22\t22\t1.0\tk:hasAccount(X,Y) <= k:hasSeller(X,A), k:hasSeller(B,A), k:hasAccount(B,Y)",
        f"22\t9\t{9 / 22}\tk:hasAccount(X,account:5912) <= ",
        "# 9\t9\t1.0\tk:hasAccount(X,account:5912) <= k:hasSeller(X,supplier:clean_chimney), "
        "k:hasAmountBand(X,band:50-100)",
    } < set((tmp_path / "rules.txt").read_text("utf-8").splitlines())
    with pytest.raises(ConflictError, match="The file exists already"):
        books.rules.export(tmp_path / "rules.txt")
