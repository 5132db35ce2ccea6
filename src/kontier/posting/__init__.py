"""Posting: from a document and its codings to a balanced entry. Everything here is pure.

`post` is the way in for one document, and `SupplierDocuments` for documents that refer to each other.

- A *coding* says how a line is booked: one or more parts, each with an account.
- A *treatment* says who owes the VAT, at which rate, and what share is deducted. The invoice and the client's
  profile decide which are *possible*; a *precedent* from the history only chooses among them.
- An *item* is one part of one line in cents. Items with the same *allocation* are summed into a *posting*,
  and postings give the entry's *rows*.
- A *flag* is a doubt. A flagged document may have an entry to show, but is held back.
"""
