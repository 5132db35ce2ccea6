"""Suggesting accounts from the stored history, and evaluating the suggestions.

`suggestions.py` and `evaluation.py` hold the services. The ranking itself is in `kontier.predict`:
`predictor_cache.py` keeps its predictor up to date with the books, and `model_cache.py` keeps it on disk.
"""
