from dataclasses import replace

import pytest
from samples.purchases import load, purchases

from kontier import KontierError
from kontier.domain.suggestions import CaseEvidence, RuleEvidence
from kontier.report.findings import reasons

LINES = purchases(200)
DIESEL = [line.id for line in LINES if line.description == "Diesel"]


def misbooked(ids, account="4930"):
    return [replace(line, account=account) if line.id in ids else line for line in LINES]


def suggested_accounts(books, **options):
    return {finding.line.id: finding.account for finding in books.evaluation.audit(**options).findings}


@pytest.mark.parametrize("place", [0, 20, -1], ids=["oldest", "middle", "newest"])
@pytest.mark.parametrize("account", ["4930", "5430"], ids=["usual account", "account never used"])
def test_a_mistake_is_found_wherever_it_stands(books, place, account):
    assert suggested_accounts(load(books, misbooked({DIESEL[place]}, account))) == {DIESEL[place]: "4530"}


def test_an_invoice_cannot_vouch_for_itself(books):
    copies = [replace(LINES[DIESEL[20] - 1], invoice="X", account="4930")] * 30
    audit = load(books, LINES + copies).evaluation.audit()
    assert [finding.line.invoice for finding in audit.findings] == ["X"] * 30
    for evidence in audit.findings[0].evidence:
        if isinstance(evidence, CaseEvidence):
            assert audit.cases[evidence.line_id].invoice != "X"
        else:
            assert evidence.correct == evidence.predicted


@pytest.mark.parametrize("since", [5, 17, 30, 42])
def test_a_change_of_practice_is_no_mistake(books, since):
    assert suggested_accounts(load(books, misbooked(set(DIESEL[since:]), "4531"))) == {}


def test_the_evidence_is_put_into_words(books):
    audit = load(books, misbooked({DIESEL[20]})).evaluation.audit()
    (finding,) = audit.findings
    rule = next(reason for reason in finding.evidence if isinstance(reason, RuleEvidence))
    sentences, cited = zip(*reasons(finding, audit, "de"), strict=True)
    assert sentences[0].endswith(
        f"{rule.correct} von {rule.predicted} Positionen anderer Rechnungen gingen auf 4530"
    )
    assert {line.account for line in cited if line} == {"4530"}


def test_only_the_newest_are_checked_but_all_are_evidence(books):
    load(books, [replace(LINES[0], account="4660"), *misbooked({DIESEL[-1]})[1:]])
    assert suggested_accounts(books, newest=len(LINES) - DIESEL[-1] + 3) == {DIESEL[-1]: "4530"}


def test_a_confirmed_line_is_not_listed_again(books, kontier):
    load(books, [replace(LINES[0], account="4660"), *misbooked({DIESEL[9]})[1:]])
    assert "is on 4930, but looks like 4530" in kontier("audit").stdout
    kontier("audit", "--confirm", DIESEL[9])
    assert [record["line"]["id"] for record in kontier("audit", "--format", "jsonl").records] == [1]
    with pytest.raises(KontierError, match="There is no booked line 99999"):
        books.evaluation.confirm([99999])


@pytest.mark.parametrize("invoices", [0, 1, 2, 5])
def test_tiny_books_have_no_findings(books, invoices):
    books.imports.create_books()
    assert suggested_accounts(load(books, purchases(invoices, noise=0.5)) if invoices else books) == {}
