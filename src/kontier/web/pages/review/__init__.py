"""The review page, where people decide the accounts of open lines.

The *queue* lists the open lines. The *detail* beside it shows one line with its invoice, its suggested
accounts and their reasons. A *step* is one undoable action, such as booking, splitting or postponing.
"""
