import random

from kontier.matching.repeated_runs import repeated_run


def test_two_years_of_few_different_rows_are_no_overlap_but_their_true_overlap_is_found():
    rows = random.Random(1).choices(range(8), k=4000)
    assert len(repeated_run(rows[2000:], rows[:2000]).one) < 3
    assert repeated_run(rows[1500:], rows[:2000]) == (range(500), range(1500, 2000))
    assert repeated_run(rows[:2000], rows[1500:]) == (range(1500, 2000), range(500))
