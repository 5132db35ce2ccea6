"""The use cases, with one subpackage per area of work.

`kontier.Books` (in `api.py`) hands out one service object per area, such as `books.review`. A service opens
the transaction, calls `store` and the algorithm packages, and returns `domain` values. The command line, the
pages and the HTTP API only call these services.
"""
