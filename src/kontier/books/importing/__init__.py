"""The steps of an import: who the supplier is, what the books already hold, and what to store."""
