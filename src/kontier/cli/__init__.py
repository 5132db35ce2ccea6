"""The command line, which calls `Books` and prints what it returns.

`main` is the entry point, and `commands` lists the modules that define commands. `output` and the `*_views`
modules print; `options`, `table_options` and `listing` hold options that commands share.

Sentences and tables are in the reader's language. Help texts, CSV headings and JSON keys are English.
"""
