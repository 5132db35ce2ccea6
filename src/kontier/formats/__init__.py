"""File formats: from bytes to domain values and back. Nothing here touches the books.

`sources` expands folders and archives into single files, and `reading` tells each file's format by its
content and hands it to `einvoices`, `tables` or `datev`. `limits` bounds the size of all input.
"""
