"""How long work reports where it stands."""

from collections.abc import Callable

from kontier.i18n.messages import Term


class ProgressStep(Term):
    """A step of long work. As text, it is the step's English name."""

    READING_FILES = "Reading files"
    STORING_INVOICES = "Storing invoices"
    STORING_LINES = "Storing lines"
    STORING_JOURNAL = "Storing the journal"
    READING_HISTORY = "Reading the history"
    READING_JOURNAL = "Reading the journal"
    LEARNING = "Learning from the history"
    BACKTESTING = "Replaying the newest lines"
    SUGGESTING = "Suggesting"
    MATCHING_AMOUNTS = "Matching amounts"
    CHECKING_TOTALS = "Checking against totals"
    SEARCHING_ASTAR = "Searching with A*"
    LEARNING_SETTLED = "Learning from the settled lines"
    BOOKING_SETTLED = "Booking the settled lines"
    CHECKING_INVOICES = "Checking invoices"
    REPLAYING = "Replaying the history"
    COMPARING_METHODS = "Comparing the methods"
    TRYING_PSEUDO_LABELS = "Trying pseudo-labels"
    AUDITING = "Auditing"
    MAKING_GRAPH = "Making the graph"
    INDEXING_GRAPH = "Indexing the graph"
    COPYING = "Copying the books"
    WORKING_ON_CLIENTS = "Working on the clients"
    INVENTING_COMPANY = "Inventing a company"
    ACCEPTING_SURE = "Accepting the first days' sure lines"


Progress = Callable[[ProgressStep, int, int], None]
"""Called with the step, the units done, and the units in all (0 where unknown)."""


def silent(step: ProgressStep, done: int, total: int) -> None:
    """Report nothing."""
