"""Reviewing open lines: the queue, the desk with its reasons, and the decisions."""
