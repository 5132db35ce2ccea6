import pytest

from kontier import KontierError
from kontier.domain.knowledge import CaseWeights


def test_weights_lie_between_0_and_3():
    with pytest.raises(KontierError, match="outside 0 to 3"):
        CaseWeights(area=3.5)
