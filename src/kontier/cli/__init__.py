"""The command line: calls `Books` and presents what it returns."""
