"""Importing files into the books.

`imports.Imports` is the use case. It hands the files in batches to `batch`, which recognises a repeated file
by its SHA-256 digest. `contents` stores all that a file holds: its invoices as records, which
`books.matching` groups into documents, its journal through `entries`, and its suppliers and accounts through
`master_data`. An undo removes a file's records and entries, and the rest follows.
"""
