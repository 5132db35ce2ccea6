"""Measuring suggestions on a client's own history, always testing on lines that the model has not learned.

- `replay` is walk-forward validation: suggest for one day, learn its bookings, and go on to the next.
- `comparison` scores every method on expanding time-ordered folds, as Schulze and Dengel do.
- `ablation` measures what validating pseudo-labels is worth, as Panichi and Lazzeri do.
- `audit` finds probable label errors by cross-validation.

Terms:

- row: a line's index in the time-ordered history. Cuts: the rows at which consecutive parts begin and end.
- knowledge: what steers suggestions besides the history, such as the chart of accounts and a person's rules.
  A parameter named `today` is the knowledge as it stands now, as opposed to at the time under test.
- ground truth: a booked account that does not itself stem from a suggestion.
- pseudo-label: an account that a classifier gave a line, and that is then learned as if it were booked.
  Validating it means checking it against the journal's totals.
- hits@k: the share of lines whose booked account is among the first k suggestions.
- trial: an independent piece of an evaluation, which can run in a process of its own.
"""
