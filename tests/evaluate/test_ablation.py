from collections import Counter
from dataclasses import replace
from decimal import Decimal

import pytest
from samples.ledger import add, open_invoices, totals
from samples.purchases import load, purchases

from kontier import KontierError
from kontier.domain.evaluation import AblationSplit, Classifier, Framework
from kontier.report import tables
from kontier.report.localizer import ReportLocalizer

# In every other invoice all amounts are equal, so that amounts alone cannot tell its lines apart.
LINES = [replace(line, amount=Decimal(20)) if line.invoice_id % 2 else line for line in purchases(30)]
SPLIT = {
    line.invoice_id
    for line in LINES
    for other in LINES
    if line.invoice == other.invoice and line.account != other.account
}
UNDECIDED = sum(line.invoice_id % 2 for line in LINES if line.invoice_id in SPLIT)


def test_validation_recovers_what_matching_discards(books):
    result = load(books, LINES).evaluation.ablation(workers=1)
    assert (result.lines, result.checkable, result.matched) == (
        len(LINES),
        len(LINES),
        len(LINES) - UNDECIDED,
    )
    scores = {(score.split, score.classifier, score.framework): score for score in result.scores}
    assert len(scores) == 2 * (6 * 3 + 1)
    for classifier in Classifier:
        supervised, plain, validated = (
            scores[AblationSplit.GROUPED, classifier, framework] for framework in list(Framework)[:3]
        )
        assert supervised.discarded == pytest.approx(UNDECIDED / len(LINES), abs=0.01)
        assert plain.discarded == validated.discarded == 0
        assert supervised.labels_right == 1
        assert validated.labels_right > 0.8
    assert scores[AblationSplit.GROUPED, Classifier.KONTIER, Framework.VALIDATED].accuracy > 0.8
    assert len(tables.ablation(result, ReportLocalizer("it")).rows) == len(scores)


def test_with_a_real_journal_only_proven_lines_are_tested(books):
    sums = Counter()
    for line in LINES:
        sums[f"{line.invoice};{line.date};{line.supplier};{line.account}"] += line.amount
    rows = (
        f"{line.invoice};{line.date};{line.supplier};{line.description};{line.amount:.2f}" for line in LINES
    )
    add(books, open_invoices(*rows))
    add(books, totals(*(f"{key};{total:.2f}" for key, total in sums.items())), role="journal")
    books.reconciliation.run()
    result = books.evaluation.ablation(workers=1)
    assert (result.lines, result.checkable) == (len(LINES), len(LINES) - UNDECIDED)


def test_too_few_invoices_are_explained(books):
    with pytest.raises(KontierError, match="needs at least 10 invoices with amounts, and the books hold 9"):
        load(books, purchases(9)).evaluation.ablation()
