"""Recovering each line's account from the journal's totals."""
