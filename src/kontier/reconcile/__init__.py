"""Recovering each invoice line's account from the journal's totals per account.

The method is that of Panichi and Lazzeri (2023), "the paper": a multiple subset-sum problem, solved with the
help of a self-trained classifier. The amounts alone prove some lines' accounts (`matching`). A classifier
learns these lines and gives odds for the others, the totals correct its odds (`solver`), and it learns again
(`self_training`).

Terms:

- pairing: an invoice's lines with the postings of its journal entries.
- item, class: what the solvers call a line and an account. A class is a column in their arrays.
- label: the class that an item has, or is predicted to have.
- tolerance: by how much a class's amounts may miss its total, in the same integer units as the amounts.
- assignment: a class for every item. It fits if each class's amounts add up to its total.
- odds: a weight for each item and class, such as a classifier's probabilities.
- pinned: given its class beforehand. Forced: left with a single class by the amounts.
- proven, certain: having the same class in every assignment that fits.
- role: how a line's amount relates to the others on its invoice, such as 4% of another, or much the smallest.
- settled: certain or likely, and therefore booked and learned from.
- interpretation: how the journal's amounts relate to the invoice's, such as gross or rounded. Results and
  the user docs call it the `reading`.
- basis: which of the invoice's amounts are compared with the journal, such as net, gross or foreign.
  A variable named `compared` holds the amounts and totals on one basis.
- hypothesis: an interpretation with the amounts, totals and prior odds that follow from it.

`steps`, `solver.solve` and `astar.astar` are public API.
"""
