import re

import pytest
from samples.einvoices import ubl

from kontier import Books, KontierError
from kontier.books.importing.reading import read
from kontier.demo.build import fill, make
from kontier.demo.company import load_company
from kontier.demo.scenario import build_scenario
from kontier.domain.files import Source
from kontier.domain.reconciliation import Status
from kontier.domain.stored import LineState


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    (folder / "notes.txt").write_text("mine")
    return folder, make(folder)


def test_reconciling_recovers_novembers_accounts(made):
    folder, demo = made
    planted = {
        (invoice.supplier.name, invoice.number, position): line.account
        for invoice in build_scenario(load_company()).november
        for position, line in enumerate(invoice.lines, 1)
    }
    findings = demo.reconciled.findings
    with Books(folder / "books.kontier") as books:
        certain = books.lines.by_ids(finding.id for finding in findings if finding.status is Status.CERTAIN)
    assert len(certain) > 0.9 * len(planted)
    assert all(
        line.account == planted[line.supplier, line.invoice, line.position]
        for line in (stored.line for stored in certain)
    )
    assert {Status.AMBIGUOUS, Status.UNMATCHED} <= {finding.status for finding in findings}


def test_work_is_left_in_the_inbox(made):
    with Books(made[0] / "books.kontier") as books:
        assert 150 < books.lines.counts()[LineState.OPEN] < 400
        assert [file.name for file in books.lines.waiting().items] == ["inbox/Scan_0001.pdf"]
        assert (
            0.5
            < sum(sure := [advice.sure for advice in books.suggestions.for_open_lines()]) / len(sure)
            < 0.97
        )


def test_the_export_is_a_datev_batch(made):
    folder, demo = made
    (batch,) = read(folder / "export")
    assert (demo.export.check.held, batch.problem) == ((), None)
    assert len(batch.entries) == demo.export.batch.invoices > 10


def test_the_examples_are_new_to_the_books_and_the_rest_is_known(made):
    folder = made[0]
    with Books(folder / "books.kontier") as books:
        new = books.imports.add([folder / "new", folder / "new-invoices.csv"], dry_run=True)
        old = books.imports.add([folder / "history.csv", folder / "invoices-2025-11"], dry_run=True)
    assert [file.outcome for file in new.files] == ["imported"] * 5
    assert {file.outcome for file in old.files} == {"duplicate"}


def test_a_second_run_keeps_the_books_and_the_users_files(made, kontier):
    folder = made[0]
    before = (folder / "books.kontier").read_bytes()
    assert "stay as you left them" in kontier("demo", folder).stdout
    assert ((folder / "books.kontier").read_bytes(), (folder / "notes.txt").read_text()) == (before, "mine")


@pytest.mark.parametrize("name", ["books.kontier", "history.csv", "README.txt", "inbox"])
def test_a_users_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(KontierError, match=f"It already holds {name}, which is not the demo's"):
        make(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_real_books_are_never_filled(books):
    books.imports.add(Source("a.xml", ubl()))
    with pytest.raises(KontierError, match="not empty"):
        fill(books)


def test_a_run_that_was_cut_off_can_be_repeated(tmp_path, kontier):
    def interrupt(step, done, total):
        if step == "Reading files":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        make(tmp_path / "kontier-demo", interrupt)
    assert not (tmp_path / "kontier-demo" / "books.kontier").exists()
    printed = kontier("demo").stdout
    assert "synthetic" in printed
    assert re.search(r"Toner schwarz.*\n +\d+% +4930 +Bürobedarf.*\n.*earlier lines", printed)
    assert "kontier serve" in printed
