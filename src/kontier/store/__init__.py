"""The books in SQL, for SQLite and PostgreSQL: tables, migrations and every query.

`database.Store` opens one client's books and starts transactions. `tables` declares the schema, and the other
modules hold the queries of one area each, as functions that take the transaction's connection.

- The *revision* counts the writing transactions. A line is stamped with the revision that last changed it, so
  a cache can catch up by reading the lines with a higher one.
- The *epoch* counts the changes that revisions cannot show, such as removed lines. Caches are then rebuilt.
- A *training line* is a booked line that the predictor learns from: any that was not booked `once`.
- A *stand-in* is an invoice made from a journal entry that no stored invoice explains.
"""
