"""Recovering each invoice line's account from the journal's totals per account.

The method is that of Panichi and Lazzeri (2023), "the paper": a multiple subset-sum problem, solved with the
help of a self-trained classifier. The amounts alone prove some lines' accounts (`matching`). A classifier
learns these lines and gives odds for the others, the totals correct its odds (`solver`), and it learns again
(`self_training`). `linking` decides beforehand which journal entries book which invoice.

Terms:

- pairing: an invoice's lines with the postings of its journal entries.
- item, class: what the solvers call a line and an account. A class is a column in their arrays.
- assignment: a class for every item. It fits if each class's amounts add up to its total.
- odds: a weight for each item and class, such as a classifier's probabilities.
- pinned: given its class beforehand. Forced: left with a single class by the amounts.
- settled: certain or likely, and therefore booked and learned from.
- interpretation: how the journal's amounts relate to the invoice's, such as gross or rounded. Results and
  the user docs call it the `reading`.
- hypothesis: an interpretation with the amounts, totals and prior odds that follow from it.

`steps`, `solver.solve` and `astar.astar` are public API.
"""
