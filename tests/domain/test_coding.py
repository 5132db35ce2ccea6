from kontier.domain.coding import DIMENSIONS, TEXT_FIELDS, Part, dimensions_of, texts_of, with_texts


def test_a_part_has_every_dimension_as_a_text_field():
    assert set(DIMENSIONS) <= set(TEXT_FIELDS)
    assert dimensions_of(Part(second_cost_centre="P7"))["second_cost_centre"] == "P7"
    assert set(dimensions_of(Part()).values()) == {""}


def test_texts_set_unset_or_leave_a_field():
    part = Part("4930", tax_key="9", cost_centre="100")
    changed = with_texts(part, {"cost_centre": "", "booking_text": "Ink", "account": "4920"})
    assert changed == Part("4930", tax_key="9", booking_text="Ink")
    assert with_texts(Part("4930"), texts_of(part)) == part
