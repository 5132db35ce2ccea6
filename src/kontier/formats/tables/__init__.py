"""Tables as people save them: delimited text and spreadsheets.

`loading` finds the headings and makes a `Table`, which parses one column at a time. `reading` then decides
what the table is, and passes it to `invoices`, `journals` or `master_data`.

- A *field* is what a column means, such as "amount". A `Vocabulary` lists each field's usual headings.
- A *layout* is a set of headings. The user's choices are remembered under it.
- A cell's *readings* are its possible values, one for each decimal mark or order of day and month.
- A *full journal* shows both sides of every transaction. A *leg* is one account's part in a transaction.
"""
