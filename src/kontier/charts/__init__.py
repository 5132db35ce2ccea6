"""Charts of accounts, tax keys and legal limits, as data."""
