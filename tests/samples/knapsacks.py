"""Small subset-sum problems, with their solutions by brute force."""

import itertools

import numpy as np
from hypothesis import strategies as st


def sums(amounts, assignment, classes):
    return [int(sum(a for a, c in zip(amounts, assignment, strict=True) if c == k)) for k in range(classes)]


def brute_force(amounts, totals, tolerance):
    return [
        assignment
        for assignment in itertools.product(range(len(totals)), repeat=len(amounts))
        if all(
            abs(got - total) <= tolerance
            for got, total in zip(sums(amounts, assignment, len(totals)), totals, strict=True)
        )
    ]


@st.composite
def small_invoices(draw):
    """Few distinct amounts, so that equal, zero and cancelling lines are the rule; some totals are off."""
    classes = draw(st.integers(1, 4))
    scale = draw(st.sampled_from([1, 100, 99_991]))
    amounts = draw(
        st.lists(st.integers(-4, 9).map(lambda n: n * scale), min_size=1, max_size=9 - classes + 1)
    )
    totals = sums(amounts, [draw(st.integers(0, classes - 1)) for _ in amounts], classes)
    moved = draw(st.sampled_from([0, 0, 1, scale]))
    totals[0] += moved
    totals[-1] -= moved
    odds = np.random.default_rng(draw(st.integers(0, 99))).uniform(0.05, 1, (len(amounts), classes))
    return amounts, totals, draw(st.sampled_from([0, 0, 1])), odds


def planted(seed, items, classes, right):
    """An invoice, its true classes, and calibrated odds whose first choice is right this often."""
    random = np.random.default_rng(seed)
    amounts = (random.lognormal(8.5, 1.2, items).astype(int) + 1) * random.choice(
        [1, -1], items, p=[0.95, 0.05]
    )
    truth = random.permutation(np.arange(items) % classes)
    wrong = (truth + random.integers(1, classes, items)) % classes
    odds = np.full((items, classes), (1 - right) / (classes - 1))
    odds[np.arange(items), np.where(random.random(items) < right, truth, wrong)] = right
    return amounts.tolist(), sums(amounts, truth, classes), odds, truth
