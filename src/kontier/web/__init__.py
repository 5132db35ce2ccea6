"""The workbench and the HTTP API: they call `Books` and present what it returns."""
