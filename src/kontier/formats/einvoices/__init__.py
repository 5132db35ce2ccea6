"""Electronic invoices: their XML syntaxes, and the signatures and PDFs that wrap them.

`wrappers` gets to the XML, and `syntaxes` picks its reader: `ubl`, `cii` or `fatturapa`. Each reader gives
`PrintedInvoice`s, which `printed` turns into invoices to book.

- *PrintedInvoice* means as the document states it, before Kontier derives lines or corrects signs.
- The *basis* is the net amount on which VAT is charged.
- The *breakdown* is the printed basis and VAT of each rate and category.
- An *adjustment* is a charge or discount on the whole document.
"""
