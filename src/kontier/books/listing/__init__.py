"""The list of received documents: finding them, their totals, their whereabouts, and a month's gaps.

A document *waits* until it is exported or in the ledger. Its *standing* is its state and its flags' codes.
"""
