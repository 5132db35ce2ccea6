"""Electronic invoices: their XML syntaxes, and the signatures and PDFs that wrap them."""
