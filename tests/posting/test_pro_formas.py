import pytest
from samples.documents import codes, document, entry_of, line


@pytest.mark.parametrize(
    ("number", "note", "type_code", "is_held"),
    [
        ("PROFORMA-17", "", "380", True),
        ("17", "Proforma-Rechnung. Bitte vorab zahlen.", "380", True),
        ("17", "PRO FORMA INVOICE", "380", True),
        ("17", "Danke. Dies ist keine Rechnung im Sinne des UStG.", "380", True),
        ("17", "This is not a tax invoice", "380", True),
        ("17", "Bezahlt gemäß Proforma-Rechnung 12.", "380", False),
        ("17", "Proforma-Rechnung 12 ist bezahlt.", "380", False),
        ("17", "Sie erhalten keine Rechnung per Post.", "380", False),
        ("17", "Proforma", "TD01", False),
    ],
)
def test_a_pro_forma_is_known_by_its_number_or_wording(number, note, type_code, is_held):
    subject = document(line(310), number=number, details={"notes": (note,), "type_code": type_code})
    assert codes(entry_of(subject)) == ["pro_forma"] * is_held
