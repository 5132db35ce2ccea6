"""The values that all other packages share: invoices, lines, journal entries, suggestions and problems.

They are frozen dataclasses and enumerations, and do no I/O. Money is `Decimal`, and account numbers are text.
docs/glossary.md defines the terms. Of Kontier, this package imports only `i18n`.
"""
