"""Withdrawing a batch whose invoices a journal books."""

import pytest
from samples.exports import confirm_line

from kontier import Source
from kontier.domain.problems import ConflictError


def as_ledgers_journal(file, rows):
    """The first rows of an exported file, in other bytes."""
    lines = file.content.replace(b"Kontier 1", b"Maerz").splitlines(keepends=True)
    return Source("EXTF_Maerz.csv", b"".join(lines[: 2 + rows]))


def test_a_batch_that_was_imported_as_a_journal_goes_out_again(client):
    line = confirm_line(client)
    (file,) = client.exports.files(client.exports.write().batch.id)
    client.imports.add([file], "journal")
    withdrawal = client.exports.withdraw(1)
    assert (withdrawal.in_ledger, withdrawal.undone_files) == (0, (file.name,))
    client.accounts.add("4940")
    client.review.decide(line, "4940")
    assert b";4940;" in client.exports.download(client.exports.write().batch.id).content


def test_a_batch_that_the_ledger_has_kept_is_not_withdrawn(client):
    confirm_line(client)
    (file,) = client.exports.files(client.exports.write().batch.id)
    import_id = client.imports.add([as_ledgers_journal(file, 1)], "journal").id
    with pytest.raises(ConflictError, match=f"undo import {import_id}"):
        client.exports.withdraw(1)
    client.imports.undo(import_id)
    client.exports.withdraw(1)
    assert client.exports.write().batch.invoices == 1


def test_what_the_ledger_kept_of_a_batch_stays(client):
    confirm_line(client)
    confirm_line(client, amount="20.00", number="RE-2")
    (file,) = client.exports.files(client.exports.write().batch.id)
    client.imports.add([as_ledgers_journal(file, 1)], "journal")
    assert client.exports.withdraw(1).in_ledger == client.exports.write().batch.invoices == 1
