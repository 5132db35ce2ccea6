import pytest

from kontier.books.master_data.supplier_directory import SupplierDirectory
from kontier.domain.invoices import Party


@pytest.mark.parametrize(
    "one, other, same",
    [
        (Party("Müller & Söhne GmbH"), Party("MUELLER + SOEHNE G.m.b.H."), True),
        (Party("Società Finta S.r.l."), Party("SOCIETA' FINTA SRL"), True),
        (Party("示例公司"), Party("另一公司"), False),
        (Party("Alpha GmbH"), Party("Beta GmbH"), False),
        (Party("Alpha GmbH"), Party("Alpha KG", "DE000000001"), False),
        (Party("Alpha", creditor="70001"), Party("Alpha GmbH", "DE000000001"), True),
        (Party("Alt GmbH", "DE 000 000 001"), Party("Neu AG", "de000000001"), True),
        (Party("Alfa", "00000000001"), Party("Alfa Nuova", "IT00000000001"), True),
        (Party("Alpha GmbH", "DE000000001"), Party("Alpha GmbH", "DE000000002"), False),
        (Party("Gruppo", "IT00000000001", "A1"), Party("Gruppo", "IT00000000001", "B2"), False),
        (Party("Alfa", "IT00000000001", "A1"), Party("Alfa", "IT00000000009", "A1"), True),
        (Party(creditor="70001"), Party("Alpha", creditor="70001"), True),
        (Party("Kiosk Fiktiv", creditor="70000"), Party("Taxi Muster", creditor="70000"), False),
        (Party("Schmidt", creditor="70001"), Party("Schmidt", creditor="70002"), False),
        (Party("Alpha Bau", iban="DE00 1"), Party("Alpha Hochbau", iban="DE001"), True),
        (Party("Alpha Bau", iban="DE001"), Party("Beta Dach", iban="DE001"), False),
        (Party(), Party(), True),
        (Party(), Party("Alpha"), False),
    ],
)
def test_who_is_the_same_supplier_in_either_order(one, other, same):
    for pair in ((one, other), (other, one)):
        directory = SupplierDirectory({}, [], 1)
        ids = [directory.enter(party) for party in pair]
        assert (ids[0] == ids[1]) is same
        assert len({party.name for party in directory.parties.values()}) == (1 if same else 2)
        stored = SupplierDirectory(directory.parties, [alias[:2] for alias in directory.aliases], 3)
        assert [stored.find(party) for party in pair] == ids


def test_creditors_with_one_vat_id_stay_apart_and_an_invoice_goes_where_it_fits():
    directory = SupplierDirectory({}, [], 1)
    for number, name in enumerate(("Konzern", "Konzern", "Konzern West"), 1):
        assert (
            directory.enter(Party(name, "DE000000009", iban=f"DE0{number}", creditor=f"7000{number}"))
            == number
        )
    printed = [("Konzern West GmbH", ""), ("Konzern AG", "DE02"), ("Konzern AG", ""), ("Ost", "DE03")]
    assert [directory.find(Party(name, "DE000000009", iban=iban)) for name, iban in printed] == [
        3,
        2,
        None,
        3,
    ]
