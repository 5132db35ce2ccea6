"""A synthetic German company to try Kontier on.

`company` loads its accounts and suppliers, `purchases` and `texts` invent invoices from a fixed seed, and
`scenario` arranges them into a history, a month to reconcile and an inbox. `files` writes these as an
accountant would have them (with `einvoices` and `pages`), and `build` imports the files into new books.
"""
