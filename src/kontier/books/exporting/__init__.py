"""Exporting confirmed invoices to the ledger in batches.

`exports.Exports` is the use case. `plan` checks which invoices can be exported and holds the others back,
`amounts` rounds their net and VAT to cents, and `datev_rows` makes DATEV postings under the settings from
`ledger`. `files` renders a batch's files, and `folders` writes them to the disk atomically.
"""
