"""Suggesting accounts: from booked lines to ranked accounts with evidence. Start at `predictor`.

There are three ranking methods:

- `rules`: link prediction with AnyBURL's kinds of rule, counted exactly and aggregated with max+.
- `cases`: case-based reasoning with the weighted similarity of Schulze and Dengel.
- `combined`, the default: learning to rank. Rule counts (`tallies`), nearest neighbours by TF-IDF
  (`neighbours`), softmax regression (`profiles`) and `account_statistics` select a few candidate accounts.
  The `signal_sources` describe each candidate in numbers, and a small neural network (`combiner`) turns these
  into probabilities. `calibration` adapts it to the client and decides which lines are sure.

A person's rules (`expert`) override all three, and `proposals` finds such rules for often missed accounts.

Terms, besides those of `kontier.graph`:

- query: the lines that accounts are suggested for, as opposed to the booked lines of the history.
- advice: one line's suggestions, best first, and whether the line is sure (may be accepted unseen).
- knowledge: what steers suggestions besides the history, such as the chart of accounts and a person's rules.
- handbook: the descriptions, in the chart of accounts, of what belongs on each account.
- training books: the histories that the shipped combiner was trained on, as opposed to a client's own.
- label: an account as an index into the list of accounts.
- candidate: an account that is scored for a line. Its place is its index among that line's candidates.
- signal: a number that describes the evidence for a candidate. Context describes the line as a whole.
- slot: a group of rule bodies that share their signals.
- segment: consecutive lines of the history with indexes of their own, so that adding lines is cheap.
- replay: suggesting for the newest booked lines from the older ones, to see how often that is right.
"""
