from samples.tables import good, ods, packed, refusal, unpacked, xlsx

from kontier.formats import limits

CELLS = [["supplier", "amount", "account"], ["Muster", 1.5, "4930"]]


def test_a_far_away_cell_is_refused_before_it_takes_all_memory():
    assert refusal(xlsx(CELLS, stray="XFD1048576")) == (
        "t.csv: The table reaches to row 1,048,576 and column 16,384. The limits are 3,000,000 rows, "
        "1,000 columns and 30,000,000 cells. "
        "Delete stray cells outside the table, or split it into several files."
    )


def test_repeated_cells_count_only_if_they_hold_something():
    row = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell {}/></table:table-row>'
    assert good(ods(CELLS, row.format('table:number-columns-repeated="1024"'))).invoices
    filled = 'table:number-columns-repeated="90" office:value-type="float" office:value="1"'
    assert "reaches to row 1,000,002 and column 90" in refusal(ods(CELLS, row.format(filled)))


def test_a_workbook_that_unpacks_hugely_is_refused(monkeypatch):
    monkeypatch.setattr("kontier.formats.tables.workbook_size.SPREADSHEET_BYTES", limits.MEGABYTE)
    too_large = "The unpacked spreadsheet is larger than the limit of 1 MB."
    assert too_large in refusal(packed(unpacked(xlsx(CELLS)) | {"padding": b" " * limits.MEGABYTE}))
    assert too_large in refusal(xlsx([CELLS[0], *[["x" * 30_000, 1, 1]] * 50]))
