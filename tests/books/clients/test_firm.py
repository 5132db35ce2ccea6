import os
import shutil
import socket
import sys
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster
from samples.databases import postgres_clients  # noqa: F401
from samples.ledger import add, open_invoices, totals
from samples.purchases import load, purchases

from kontier import Books, Firm, KontierError
from kontier.books.clients import executors


@pytest.fixture
def folder(tmp_path):
    """Anton has a history, Berta only an invoice and its journal, and Caesar's file is damaged."""
    folder = tmp_path / "clients"
    folder.mkdir()
    invoice = "N1;2025-01-10;Gasthof Fiktiv"
    with Books(folder / "anton.kontier") as books:
        add(load(books, purchases(60)), open_invoices(f"{invoice};Bewirtung;40.00"))
    with Books(folder / "berta.kontier") as books:
        add(books, open_invoices(f"{invoice};Bewirtung;40.00", f"{invoice};Parken;5.00"))
        add(books, totals(f"{invoice};6640;40.00", f"{invoice};6530;5.00"), role="journal")
    (folder / "caesar.kontier").write_text("These are no books. " * 100)
    return folder


@pytest.fixture(scope="module")
def scheduler():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        processes = [psutil.Process(), *(psutil.Process(worker.pid) for worker in cluster.workers.values())]
        listening = {
            c.laddr.ip for process in processes for c in process.net_connections() if c.status == "LISTEN"
        }
        assert listening == {"127.0.0.1"}
        yield cluster.scheduler_address


def everything(firm):
    return firm.suggest(), firm.reconcile(), firm.evaluate(quick=True)


def test_a_cluster_gives_the_same_results_as_this_machine(folder, scheduler):
    copy = shutil.copytree(folder, folder.with_name("copy"))
    local, remote = everything(Firm(folder)), everything(Firm(copy, scheduler=scheduler))
    assert [results[:2] for results in local] == [results[:2] for results in remote]
    suggested, reconciled, evaluated = remote

    assert suggested[0].result[0].suggestions[0].account == "4650"
    offered = {suggestion.account for advice in suggested[1].result for suggestion in advice.suggestions}
    assert offered <= {"6640", "6530"}, "Berta learns nothing from Anton"
    assert [finding.account for finding in reconciled[1].result.findings] == ["6640", "6530"]
    with Books(copy / "berta.kontier") as berta, Books(copy / "anton.kontier") as anton:
        assert not berta.suggestions.open_lines()
        assert evaluated[0].result == anton.evaluation.quick()
    assert "at least 17 booked invoices" in evaluated[1].problem.cause
    assert all(
        results[2].problem.cause == "This does not hold Kontier books." for results in (*local, *remote)
    )


def test_a_cluster_works_on_books_in_postgres(postgres_clients, scheduler):  # noqa: F811
    urls = postgres_clients(), postgres_clients()
    with Books(urls[0]) as books:
        expected = load(books, purchases(40)).evaluation.quick()
    first, second = Firm(*urls, scheduler=scheduler).evaluate(quick=True)
    assert (first.client, first.result) == (urls[0].rpartition("=")[2], expected)
    assert second.problem.cause == "There are no books here."


def test_a_cluster_works_in_other_processes_and_survives_a_fault(folder, scheduler):
    results = Firm(folder, scheduler=scheduler).each(
        lambda books: os.getpid() // ("berta" not in books.location)
    )
    assert results[0].result not in (None, os.getpid())
    assert "ZeroDivisionError" in results[1].problem.cause


def test_a_process_that_dies_costs_only_its_own_client(folder):
    def work(books):
        return os._exit(1) if "anton" in books.location else Path(books.location).stem

    results = Firm(folder, workers=2).each(work)
    assert [outcome.result for outcome in results] == [None, "berta", "caesar"]
    assert results[0].problem.cause.startswith("The work failed")


def test_a_file_is_not_opened_from_another_machine(folder, scheduler, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "elsewhere")
    (result,) = Firm(folder / "anton.kontier", scheduler=scheduler).suggest()
    assert result.problem.cause == "Books in a file cannot be worked on from another machine."


def test_books_count_once_and_equal_names_are_told_apart(folder):
    copy = shutil.copytree(folder, folder.with_name("copy"))
    results = Firm(folder, folder / "berta.kontier", copy / "anton.kontier").each(lambda books: 1)
    assert [outcome.client for outcome in results] == [
        f"anton ({folder})",
        "berta",
        "caesar",
        f"anton ({copy})",
    ]


def test_an_empty_folder_is_explained(tmp_path):
    with pytest.raises(KontierError, match="There are no clients here"):
        Firm(tmp_path).suggest()


def test_missing_dask_is_explained(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(KontierError, match=r"Dask is not installed.*\.\[cluster\]"):
        Firm(folder, scheduler="tcp://127.0.0.1:0").suggest()


def test_an_absent_scheduler_is_explained(folder, monkeypatch):
    monkeypatch.setattr(executors, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as silent, pytest.raises(KontierError, match="The scheduler cannot be reached"):
        silent.bind(("127.0.0.1", 0))
        Firm(folder, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}").suggest()


def test_tls_without_certificates_is_explained(folder, kontier, scheduler):
    done = kontier("firm", "suggest", folder, "--scheduler", scheduler.replace("tcp", "tls"), status=1)
    assert "The scheduler cannot be reached" in done.stderr


def test_the_command_reports_a_failure_after_the_other_clients(folder, kontier, scheduler):
    done = kontier("firm", "reconcile", folder, "--scheduler", scheduler, "--format", "csv", status=1)
    assert done.stdout.splitlines()[2:] == ["berta,2,0,0,0", "caesar,,,,"]
    assert "caesar: " in done.stderr
    records = kontier("firm", "suggest", folder / "anton.kontier", "--format", "jsonl").records
    assert records[0]["result"][0]["suggestions"][0]["account"] == "4650"
