"""Suggesting accounts from the stored history, and evaluating the suggestions."""
