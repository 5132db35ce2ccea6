"""Importing files into the books without storing anything twice.

`imports.Imports` is the use case. It hands the files in batches to `batch`, which recognises a repeated file
by its SHA-256 digest. `contents` stores what a file holds, and `master_data` its suppliers and accounts.

Exports from a ledger often overlap, so rows are deduplicated too: `overlap` matches invoices and lines with
stored ones, and `entries` does so for journal entries. Rows without an invoice number may be equal by
coincidence; `unnumbered_rows` and `repeated_runs` tell that from an overlap by aligning the two sequences of
rows.

- *Incoming* is what the file being imported holds, and *known* is what the books hold already.
- A *document* is an e-invoice, as opposed to a table.
- A line's *signature* is its description, amount and area, whatever their letter case and spacing.
"""
