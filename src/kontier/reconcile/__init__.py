"""Recovering each line's account from the journal's totals.

`kontier.reconcile.solver.solve` and `kontier.reconcile.astar.astar` are public API. They know only items
with amounts, classes with totals, and odds.
"""
