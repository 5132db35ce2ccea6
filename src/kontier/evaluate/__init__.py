"""Measuring suggestions on a client's own history, always testing on lines that the model has not learned.

- `replay` is walk-forward validation: suggest for one day, learn its bookings, and go on to the next.
- `comparison` scores every method on expanding time-ordered folds, as Schulze and Dengel do.
- `ablation` measures what validating pseudo-labels is worth, as Panichi and Lazzeri do.
- `audit` finds probable label errors by cross-validation.

Terms:

- row: a line's index in the time-ordered history. Cuts: the rows at which consecutive parts begin and end.
- ground truth: a booked account that does not itself stem from a suggestion.
- hits@k: the share of lines whose booked account is among the first k suggestions.
- trial: an independent piece of an evaluation, which can run in a process of its own.
"""
