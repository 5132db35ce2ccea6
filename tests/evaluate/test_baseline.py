from kontier import Line
from kontier.evaluate.baseline import LastAccountBaseline


def test_the_baseline_ranks_the_suppliers_latest_account_first():
    booked = [("A", "1"), ("A", "2"), ("A", "1"), ("B", "3"), ("B", "3"), ("B", "3")]
    baseline = LastAccountBaseline(Line(supplier, account=account) for supplier, account in booked)
    assert baseline.rank([Line("A"), Line("C")]) == [["1", "2", "3"], ["3", "1", "2"]]
