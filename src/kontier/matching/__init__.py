"""Matching: which records are one document. It is rule-based record linkage, and everything here is pure.

- A *record* is what one file said about one invoice, and its *head* is what matching looks at.
- A match is *proved* or *suspected*. `evidence` judges a pair, and `numbers` its invoice numbers.
- A *document* is a group of records with proved matches (`grouping`). Its best record *leads*, and gives
  it its facts (`composition`).
- A *suspicion* is a suspected match between two documents (`suspicions`). It merges nothing.
- A *verdict* is a person's word that two things are the same or separate. It overrules the evidence.
- Rows without a number match only where two exports *overlap* (`overlap`).
- `ledger` links journal entries to the documents that they book.

The results depend on the records and verdicts, and not on the order in which they came.
"""
