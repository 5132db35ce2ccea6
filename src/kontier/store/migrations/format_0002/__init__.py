"""Converting the rows of format 0001, in which each part of a split was a line of its own: a *piece*.

This code belongs to the migration and stays as it is, so it imports nothing else from Kontier.
"""
