"""Reconciliation on the stored books: linking entries on import, running the solvers, booking results.

The algorithms are in `kontier.reconcile`, whose overview defines the terms. A stand-in is an invoice made
from a journal entry that has none, so that its postings can be learned from.
"""
