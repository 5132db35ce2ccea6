from samples.einvoices import cii, fattura, pdf, ubl

from kontier.domain.files import Source


def outcomes(books, *contents):
    report = books.imports.add([Source(f"{n}.xml", content) for n, content in enumerate(contents)])
    return [file.outcome for file in report.files], report


def test_a_number_may_return_next_year_but_a_resend_points_to_the_first(books):
    found, report = outcomes(books, ubl(), ubl(date="2026-03-14"), pdf({"factur-x.xml": cii()}))
    assert found == ["imported", "imported", "duplicate"]
    assert report.files[2].first.name == "0.xml"


def test_a_credit_note_may_reuse_its_invoices_number(books):
    assert outcomes(books, fattura(), fattura(kind="TD04"))[0] == ["imported", "imported"]


def test_members_of_a_vat_group_stay_separate_suppliers(books):
    members = [fattura(supplier=f"Gruppo Finto {n}", tax_code=f"0000000001{n}") for n in (1, 2)]
    assert outcomes(books, *members)[0] == ["imported", "imported"]
    assert [supplier.party.tax_code for supplier in books.suppliers.list().items] == [
        "00000000011",
        "00000000012",
    ]


def test_each_file_has_its_outcome(books):
    found, _ = outcomes(books, ubl()[:500], b"<RicevutaConsegna/>", pdf(), ubl())
    assert found == ["unreadable", "not an invoice", "unreadable", "imported"]


def test_one_unreadable_file_among_a_hundred_keeps_no_other_out(books):
    _, report = outcomes(books, *(ubl()[:500] if n == 41 else ubl(number=str(n)) for n in range(100)))
    (bad,) = report.unreadable
    assert bad.problem.file == "41.xml"
    assert "XML" in bad.problem.cause
    assert books.lines.find().total == 2 * 99
