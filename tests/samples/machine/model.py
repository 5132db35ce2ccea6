"""What is true, whatever the books believe: which files they hold, and what the ledger has been sent."""

import datetime
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import groupby

from samples.machine.world import REAL, Facts, File, real_of

VERSION_FLAGS = {"correction", "corrected", "correction_booked", "waits_for"}
DUPLICATE_FLAGS = {"possible_duplicate", "possible_overlap", *VERSION_FLAGS}
WAITING = ("open", "held", "ready")


def real_invoice(stored):
    """The name of the one real invoice that a stored invoice's lines belong to."""
    names = {real_of(line.description) for line in stored.invoice.lines}
    assert len(names) == 1, f"one document mixes invoices: {names}"
    return names.pop()


def flags_of(document):
    return {flag.code for flag in document.entry.flags}


class Model:
    """`imports` has the files by import id, and `batches` the rows of postings.csv by batch id."""

    def __init__(self):
        self.imports, self.batches = {}, {}
        self.has_excluded = set()

    @property
    def files(self):
        return [file for files in self.imports.values() for file in files]

    @property
    def has_conflicting_journals(self):
        """Whether two journals give one invoice different amounts. Then the later import counts."""
        booked = {
            (one.real, one.net) for file in self.files if file.kind == "journal" for one in file.invoices
        }
        return len(booked) > len({real for real, _ in booked})

    @property
    def has_conflicting_histories(self):
        booked = {one for file in self.files if file.kind == "history" for one in file.invoices}
        return len(booked) > len({one.real for one in booked})

    def amounts(self, *, in_ledger):
        """By real invoice, the totals that the ledger's files give it, or those that the others do."""
        found = defaultdict(set)
        for facts in (one for file in self.files if file.is_ledgers == in_ledger for one in file.invoices):
            found[facts.real].add(facts.net)
        return dict(found)

    def exported(self):
        """By real invoice, the sum of its rows in the batches that stand."""
        sums = Counter()
        for row in (row for rows in self.batches.values() for row in rows):
            sums[real_of(row["description"])] += Decimal(row["amount"])
        return sums

    def journal(self, batch_id, changed_account):
        """The ledger's journal of a batch, perhaps with its first row moved to another account."""
        rows = self.batches[batch_id]
        invoices = [
            Facts(*head, tuple((row["description"], Decimal(row["amount"])) for row in own))
            for (*head, _), own in groupby(rows, _head)
        ]
        accounts = [changed_account or rows[0]["account"], *(row["account"] for row in rows[1:])]
        return File("journal", tuple(invoices), tuple(accounts))

    def note_export(self, batch_id, rows, documents):
        """Take a batch, which must hold the ready documents to the cent, and nothing that the ledger has."""
        sent = Counter()
        for row in rows:
            sent[real_of(row["description"])] += Decimal(row["amount"])
        before, booked = self.exported(), self.amounts(in_ledger=True)
        self.batches[batch_id] = rows
        ready = [document.stored for document in documents if document.state == "ready"]
        assert set(sent) <= set(map(real_invoice, ready)), f"exported, though not ready: {sent}"
        for stored in ready:
            real = real_invoice(stored)
            earlier = {before[real], *booked.get(real, ())} - {0} or {0}
            assert stored.net - sent[real] in earlier, f"exported twice or with another amount: {real} {rows}"

    def check(self, documents):
        """Each real invoice is there with its amounts, and goes to the ledger at most once unasked."""
        by_real = defaultdict(list)
        for document in documents:
            by_real[real_invoice(document.stored)].append(document)
        received, booked = self.amounts(in_ledger=False), self.amounts(in_ledger=True)
        exported = self.exported()
        for real in REAL:
            own = by_real[real]
            shown, stated = {document.stored.net for document in own}, received.get(real, set())
            assert stated <= shown, f"an invoice or an amount is gone: {real} {stated} {shown}"
            assert shown <= stated, f"an amount has appeared: {real} {stated} {shown}"
            for document in own:
                self._check_state(document, real, real in booked, exported[real])
            unasked = [one for one in own if one.state in WAITING and not flags_of(one) & DUPLICATE_FLAGS]
            has_left = real in booked or bool(exported[real])
            new = [one for one in unasked if not (has_left and _replaces(one))]
            assert len(new) + has_left <= 1, f"about to be booked twice: {real}"
            if own and real not in self.has_excluded:
                assert {one.state for one in own} != {"excluded"}, f"excluded by nobody: {real}"

    def _check_state(self, document, real, is_booked, exported):
        stored, state = document.stored, document.state
        assert state != "in ledger" or is_booked, f"said to be in the ledger, which lacks it: {real}"
        assert state != "exported" or exported, f"said to be exported, though no batch has it: {real}"
        assert state != "held" or document.entry.flags, f"held without a reason: {real}"
        assert stored.batch in (0, *self.batches), f"in a batch that does not stand: {real}"
        assert not (stored.batch and state in WAITING), f"waits, though it was exported: {real}"


def _replaces(document):
    """Whether a person has said that it replaces another, which its entry then takes back."""
    return any(given.answer == "replaces" for given in document.handling.settlements)


def _head(row):
    day = datetime.date.fromisoformat(row["date"])
    return row["supplier"], row["invoice_id"], day, real_of(row["description"])
