"""The pages of received documents: their list by state, and one with its entry, flags and trail.

A document's *handling* is what people have said about all of it, such as an answer to a flag or a note.
"""
