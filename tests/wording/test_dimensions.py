import pytest

from kontier.domain.coding import DIMENSIONS, Part
from kontier.i18n.localizer import Localizer
from kontier.wording.dimensions import dimension_labels
from kontier.wording.treatments import describe_coding


def test_every_dimension_has_a_label():
    assert tuple(dimension_labels(Localizer())) == DIMENSIONS


@pytest.mark.parametrize("name", DIMENSIONS)
def test_a_coding_in_words_names_every_dimension(name):
    assert "P7" in describe_coding((Part("4930", **{name: "P7"}),), Localizer())


def test_a_second_cost_centre_alone_is_not_taken_for_the_first():
    coding = (Part("4930", second_cost_centre="P7"),)
    assert describe_coding(coding, Localizer("de")) == "4930 (zweite Kostenstelle P7)"
