"""Master data: the chart of accounts and the suppliers.

`accounts.py` and `suppliers.py` hold the services. A *party* is a supplier as one document names it.
`supplier_directory.py` matches parties to stored suppliers, `supplier_names.py` caches that directory, and
`creditor_candidates.py` finds the ledger's creditors under abridged names. `merging.py` merges suppliers
and takes that back, and `joining.py` decides which of them an import joins.
"""
