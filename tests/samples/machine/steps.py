"""The state machine: what an accountant does in a month, in any order, checked against the model."""

from contextlib import contextmanager
from decimal import Decimal
from itertools import count, groupby
from random import Random

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from samples.exports import CSV, table
from samples.machine import world
from samples.machine.books import assert_same, exact_snapshot, outline
from samples.machine.model import WAITING, Model, flags_of, real_invoice

from kontier.domain.coding import Part
from kontier.domain.problems import ConflictError
from kontier.domain.suggestions import Advice

STEPS = 7

picks = st.integers(0, 11)
some_files = st.lists(world.files, min_size=1, max_size=3)
_ANSWERABLE = ("possible_duplicate", "possible_overlap", "correction")


def _pick(items, index):
    items = list(items)
    return items[index % len(items)]


@contextmanager
def _may_refuse(*codes):
    """Lets the books refuse with a code that starts with one of these."""
    try:
        yield
    except ConflictError as error:
        if not error.problem.code.startswith(codes):
            raise


class Month(RuleBasedStateMachine):
    """Works in the `main` books. The `spare` ones take the same files in another order."""

    def __init__(self, main, spare):
        super().__init__()
        self.books, self._spare = main.emptied(), spare
        self.model, self.documents = Model(), ()
        self._names = (f"file-{number}" for number in count(1))
        self._steps, self._is_untouched = [], True
        self._has_looked = False  # since the last change; listing the documents is a third of all the work
        self._reordered = []

    @initialize(slips=world.slips, files=some_files, is_exported=st.booleans())
    def start(self, slips, files, is_exported):
        """Half of the sequences begin with a batch, since few would get that far by chance."""
        self._slips = slips
        self.import_files(files)
        if is_exported:
            self.each_invoice_counts_once()
            self.review_and_export(0, 0)

    @invariant()
    def each_invoice_counts_once(self):
        if not self._has_looked:
            self._look()
        self._has_looked = False
        self.model.check(self.documents)

    @rule(files=some_files)
    def import_files(self, files):
        self.model.imports |= self._add(self.books, self._files(files))

    @precondition(lambda self: self.model.imports)
    @rule(pick=picks, same_bytes=st.booleans())
    def send_again(self, pick, same_bytes):
        file = _pick(self.model.files, pick)
        self.model.imports |= self._add(self.books, [file if same_bytes else file.resent()])

    @precondition(lambda self: self._waiting())
    @rule(pick=picks, account=st.sampled_from(world.ACCOUNTS[1:]), is_split=st.booleans())
    def decide_or_split(self, pick, account, is_split):
        line = _pick((stored.line for one in self._waiting() for stored in one.stored.lines), pick)
        if is_split:
            parts = [Part(account, Decimal(5)), Part(world.ACCOUNTS[1], cost_centre="7")]
            self.books.review.split(line.id, parts, advice=Advice.on(line))
        else:
            self.books.review.decide(line.id, account, advice=Advice.on(line))
        self._note_step()

    @precondition(lambda self: self._waiting() or self._excluded())
    @rule(pick=picks)
    def exclude_or_include(self, pick):
        document = _pick(self._waiting() + self._excluded(), pick)
        if document.handling.exclusion:
            self.books.entries.include(document.stored.id)
        else:
            self.books.entries.exclude(document.stored.id, "Not ours")
            self.model.has_excluded.add(real_invoice(document.stored))
        self._note_step()

    @precondition(lambda self: self._questions())
    @rule(pick=picks)
    def answer_truthfully(self, pick):
        stored, flag = _pick(self._questions(), pick)
        if flag.code == "correction":
            answer = "replaces"
        else:
            is_same = real_invoice(self.books.lines.invoice(flag.other_id)) == real_invoice(stored)
            answer = "same" if is_same else "separate"
        self.books.entries.settle(stored.id, flag.code, answer, subject=flag.subject)
        self._note_step()

    @precondition(lambda self: self._waiting())
    @rule(answers=st.sampled_from([0, 1, 5]), pick=picks)
    def review_and_export(self, answers, pick):
        """Answer so many flags, decide every open line, and export."""
        for _ in range(answers):
            if self._questions():
                self.answer_truthfully(pick)
                self.each_invoice_counts_once()
        for line in (stored.line for one in self._waiting() for stored in one.stored.lines):
            if not line.account:
                self.books.review.decide(line.id, world.ACCOUNTS[1], advice=Advice.on(line))
        documents = self._look()
        self._check_counts()
        export = self.books.exports.write(options=CSV)
        held = {invoice.invoice_id for invoice in export.check.held}
        leaving = [one for one in documents if one.stored.id not in held]
        if export.batch:
            self.model.note_export(export.batch.id, table(self.books, export.batch), leaving)
        else:
            assert not any(one.state == "ready" for one in leaving), "a ready document was not exported"
        self._is_untouched = False

    @precondition(lambda self: self.model.batches)
    @rule(pick=picks)
    def withdraw(self, pick):
        batch_id = _pick(self.model.batches, pick)
        with _may_refuse("export.batch_in_ledger", "export.batch_built_on"):
            self.books.exports.withdraw(batch_id)
            del self.model.batches[batch_id]

    @precondition(lambda self: self.model.batches)
    @rule(pick=picks, changed_account=st.sampled_from(["", "", world.ACCOUNTS[2]]))
    def read_back(self, pick, changed_account):
        batch_id = _pick(self.model.batches, pick)
        self.model.imports |= self._add(self.books, [self.model.journal(batch_id, changed_account)])
        states = {one.state for one in self._look() if one.stored.batch == batch_id}
        assert states == {"in ledger"}, f"read back, but not in the ledger: {states}"
        self._has_looked = True

    @precondition(lambda self: self.model.imports)
    @rule(pick=picks)
    def undo_import(self, pick):
        import_id = _pick(self.model.imports, pick)
        with _may_refuse(*["imports.lines_exported"] * bool(self.model.batches)):
            self.books.imports.undo(import_id, discard_decisions=True)
            del self.model.imports[import_id]

    @precondition(lambda self: self._steps)
    @rule(pick=picks)
    def undo_step(self, pick):
        step = _pick(reversed(self._steps), pick)
        with _may_refuse("review.", "match.changed_since"):
            self._steps.remove(step)
            self.books.review.undo(step)

    @rule(files=some_files)
    def import_and_undo_changes_nothing(self, files):
        self._check_counts()
        # Where histories give an invoice in two ways, its document may come back under another id.
        is_exact = not self.model.has_conflicting_histories

        def snapshot():
            return exact_snapshot(self.books, self.documents) if is_exact else outline(self.books)

        before = snapshot()
        for import_id in reversed(self._add(self.books, self._files(files))):
            self.books.imports.undo(import_id)
        self._look()
        assert_same(before, snapshot(), "an undone import")
        self._has_looked = True

    @precondition(lambda self: len(self.model.files) > 1 and self.model.files != self._reordered)
    @precondition(lambda self: not any(map(world.drops_legal_form, self.model.files)))
    @precondition(lambda self: not self.model.has_conflicting_journals)
    @rule(shuffle=st.integers(0, 999))
    def order_makes_no_difference(self, shuffle):
        """Untouched books must also equal those that never had the imports which were undone."""
        files = self._reordered = self.model.files
        expected = outline(self.books if self._is_untouched else self._spare_with(files))
        reordered = self._spare_with(Random(shuffle).sample(files, len(files)))
        assert_same(expected, outline(reordered), "the order")
        self._has_looked = True

    def _check_counts(self):
        totals = self.books.entries.totals()
        assert len({one.stored.id for one in self.documents}) == len(self.documents), "listed twice"
        assert totals.documents == sum(totals.states.values()) == len(self.documents), "the counts differ"
        for state, number in totals.states.items():
            own = [document for document in self.documents if document.state == state]
            assert number == len(own), f"a state's count is wrong: {state}"

    def _look(self):
        self.documents = self.books.entries.list().items
        return self.documents

    def _waiting(self):
        return [document for document in self.documents if document.state in WAITING]

    def _excluded(self):
        return [one for one in self.documents if one.state == "excluded" and one.handling.exclusion]

    def _questions(self):
        flagged = (document for document in self._waiting() if flags_of(document))
        return [(one.stored, flag) for one in flagged for flag in one.entry.flags if flag.code in _ANSWERABLE]

    def _note_step(self):
        self._steps.append(self.books.review.trail(limit=1).items[0].step)
        self._is_untouched = False

    def _files(self, drawn):
        return [world.file_of(kind, names, self._slips) for kind, names in drawn]

    def _spare_with(self, files):
        books = self._spare.emptied()
        self._add(books, files)
        return books

    def _add(self, books, files):
        """Import files in order, as many at once as one call takes, and return them by import id."""
        added = {}
        for kind, run in groupby(
            files, lambda file: file.kind if file.kind in ("typed", "journal") else None
        ):
            run = list(run)
            if kind != "typed":
                report = books.imports.add([file.source(next(self._names)) for file in run], kind)
                assert not report.unreadable, f"unreadable: {report.unreadable}"
                added[report.id] = run
            for file in run if kind == "typed" else ():
                with _may_refuse("line.invoice_exists"):
                    books.lines.enter(file.typed())
                    added[books.imports.list(limit=1).items[0].id] = [file]
        return added
