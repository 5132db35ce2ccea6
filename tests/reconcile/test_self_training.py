import datetime
import random
from decimal import Decimal

import numpy as np

from kontier.domain.journal import Posting
from kontier.domain.lines import Line
from kontier.domain.reconciliation import Pairing
from kontier.reconcile import self_training


def test_without_texts_a_tax_line_is_known_by_its_share():
    draw, pairings = random.Random(0), []
    for number in range(120):
        net = Decimal(draw.randint(100, 9000) * 25)
        tax = net * Decimal("0.24")
        amounts = [net, tax] + [tax, -tax] * (number % 10 == 0)
        day = datetime.date(2025, 1, 1)
        lines = tuple(
            Line(f"Firm {number}", "", amount, date=day, invoice_id=number + 1) for amount in amounts
        )
        pairings.append(Pairing(lines, (Posting("goods", net), Posting("tax", tax))))

    def clueless(_):
        return lambda lines, among: [np.ones(len(accounts)) / len(accounts) for accounts in among]

    results, _ = self_training.reconcile(pairings, clueless)
    reversals = [result.outcome.findings[-1] for result in results[::10]]
    assert {finding.account for finding in reversals} == {"tax"}
    assert min(finding.probability for finding in reversals) > 0.7


def test_no_invoice_is_judged_by_a_classifier_that_learned_it():
    draw, pairings, asked = random.Random(0), [], []
    for number in range(1, 91):
        amounts = [Decimal(draw.randint(1, 3) * 10) for _ in range(2)]
        lines = tuple(Line(amount=amount, invoice_id=number) for amount in amounts)
        pairings.append(Pairing(lines, tuple(map(Posting, "AB", amounts))))

    def learn(known):
        def classify(lines, among):
            asked.append(({line.invoice_id for line in known}, {line.invoice_id for line in lines}))
            return [np.array([0.9, 0.1] if place % 2 == 0 else [0.1, 0.9]) for place in range(len(lines))]

        return classify

    _, count = self_training.reconcile(pairings, learn)
    assert count > 1
    assert all(learned and not learned & judged for learned, judged in asked)
