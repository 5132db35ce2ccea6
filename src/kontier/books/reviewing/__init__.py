"""Finding stored lines and deciding their accounts.

`lines.py` and `review.py` hold the services `books.lines` and `books.review`. `queue.py` orders the open
lines, and `decisions.py` holds the checks and writes that all steps share.

A *step* is one undoable action of a person, on one or more lines. The *trail* records every step. A line's
*revision* is the books' revision when it last changed, which shows whether someone else changed it meanwhile.
"""
