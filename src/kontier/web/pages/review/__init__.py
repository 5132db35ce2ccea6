"""The review page, where people decide how open lines are booked.

The *queue* lists the open lines. The *detail* beside it shows one line with its invoice, its *advice* (one
line's ranked suggestions, and whether it is sure) and the entry that would result. A *choice* is what the
form says about the line so far. A *step* is one undoable action, such as booking, splitting or postponing.
"""
