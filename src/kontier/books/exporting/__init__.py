"""Exporting the entries of ready documents to the ledger in batches. Nothing here decides about tax.

`exports.Exports` is the use case. `plan` sorts the documents into those that go out and those that are held,
and `checks` sums that up for the user. `datev_rows` writes an entry as DATEV rows under the settings from
`ledger` and with the numbers from `creditors`, and `tables` writes it as the rows of a spreadsheet. `files`
renders a batch's files, and `folders` puts them on the disk atomically.
"""
