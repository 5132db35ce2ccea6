import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from samples.ledger import add, everything, long_history, open_invoices, small_firm, totals

from kontier import Books
from kontier.domain.lines import Booking, Origin
from kontier.domain.problems import ConflictError
from kontier.domain.stored import LineFilter, LineState
from kontier.store import lines
from kontier.store.database import Store
from kontier.store.state import version

IMPORTER = """if True:
    import sys, kontier
    def progress(step, done, total):
        if step.name.startswith("STORING"):
            print(step, flush=True)
    with kontier.Books(sys.argv[1]) as books:
        assert not books.imports.add(sys.argv[2], progress=progress).unreadable"""

REVIEWER = """if True:
    import sys, kontier
    books = kontier.Books(sys.argv[1])
    for item in books.review.queue().items:
        books.review.decide(item.line.line.id, "4930", whole_invoice=True, advice=item.advice)
        print(item.line.line.id, flush=True)"""

AT_FIRST_WRITE = """
import sys, kontier
from kontier.domain.exports import ExportFormat, ExportOptions
from sqlalchemy import Engine, event

@event.listens_for(Engine, "before_cursor_execute")
def speak(connection, cursor, statement, *rest):
    if statement.startswith("UPDATE kontier_state"):
        print("writing", flush=True)

books = kontier.Books(sys.argv[1])
"""


@contextmanager
def running(code, *arguments):
    """A real process, killed without warning when the block ends."""
    with subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)], stdout=subprocess.PIPE
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def open_pairs(books, many):
    small_firm(books)
    rows = (f"X{n // 2};2025-02-01;Firma {n // 2};Ware {n};5.00" for n in range(2 * many))
    add(books, open_invoices(*rows))
    return [stored.line.id for stored in books.lines.find(LineFilter(import_id=3), limit=None).items]


def kill_soon_after_it_speaks(code, *arguments, within, seed):
    with running(code, *arguments) as process:
        assert process.stdout.readline()
        time.sleep(random.Random(seed).uniform(0, within))


@pytest.mark.parametrize("first", [True, False])
def test_a_killed_import_is_there_whole_or_not_at_all(location, tmp_path, first):
    with Books(location) as books:
        if not first:
            books.imports.create_books()
    for seed in (1, 2):
        (tmp_path / "long.csv").write_bytes(long_history(6_000, 6_000 * seed).content)
        kill_soon_after_it_speaks(IMPORTER, location, tmp_path / "long.csv", within=0.08, seed=seed)
    with Books(location) as books:
        books.imports.create_books()
        assert books.lines.find(limit=0).total == 6_000 * books.imports.list().total
        assert add(books, tmp_path / "long.csv").added in (0, 6_000)


def test_a_killed_reconciliation_has_booked_all_or_nothing(books):
    ids = open_pairs(books, 300)
    add(books, totals(*(f"X{n};2025-02-01;Firma {n};4930;10.00" for n in range(300))))
    kill_soon_after_it_speaks(
        AT_FIRST_WRITE + "books.reconciliation.run()", books.location, within=0.05, seed=3
    )
    assert len({stored.line.account for stored in books.lines.by_ids(ids)}) == 1
    books.reconciliation.run()
    assert {stored.line.account for stored in books.lines.by_ids(ids)} == {"4930"}


def test_a_killed_export_is_recorded_whole_or_not_at_all(books, tmp_path):
    ids = open_pairs(books, 300)
    with books._store.writing() as connection:
        lines.book(connection, [Booking(line_id, "4930", Origin.DECISION) for line_id in ids])
    export = "books.exports.write(sys.argv[2], ExportOptions(format=ExportFormat.CSV))"
    for seed in (4, 5):
        kill_soon_after_it_speaks(
            AT_FIRST_WRITE + export, books.location, tmp_path / "out", within=0.15, seed=seed
        )
        exported = books.lines.counts()[LineState.EXPORTED]
        assert (exported, len(everything(books)["batches"])) in ((0, 0), (600, 1))
        written = list(tmp_path.glob("out/batch-*/*.csv"))
        assert [len(path.read_bytes().splitlines()) for path in written] in ([], [601] * bool(exported))


def test_every_acknowledged_decision_survives_a_kill(books):
    ids, chance = set(open_pairs(books, 150)), random.Random(2)
    for _ in range(2):
        with running(REVIEWER, books.location) as process:
            said = [process.stdout.readline() for _ in range(chance.randint(2, 6))]
            time.sleep(chance.uniform(0, 0.03))
            process.kill()
            said += process.stdout.readlines()
        decided = [
            stored.line for stored in books.lines.find(LineFilter(LineState.DECIDED), limit=None).items
        ]
        assert set(map(int, said)) <= {line.id for line in decided}
        assert {line.id for line in decided} == {
            entry.line_id for entry in books.review.trail(limit=None).items
        }
        pairs = [line.invoice for line in decided if line.id in ids]
        assert len(pairs) == 2 * len(set(pairs))


def test_twenty_reviewers_and_a_backup_during_an_import(books, tmp_path):
    """Two reviewers want each line, through different connections; exactly one gets it."""
    ids = set(open_pairs(books, 20))
    queue = [item for item in books.review.queue().items if item.line.line.id in ids]
    (tmp_path / "long.csv").write_bytes(long_history(10_000).content)

    def review(person):
        won = []
        with Books(books.location) as own:
            for item in queue[person // 2 :: 10]:
                line = item.line.line
                try:
                    own.review.decide(
                        line.id, "4930", revision=line.revision, advice=item.advice, user=f"p{person}"
                    )
                except ConflictError:
                    continue
                won.append((line.id, f"p{person}"))
        return won

    with running(IMPORTER, books.location, tmp_path / "long.csv") as importer, ThreadPoolExecutor(21) as pool:
        assert importer.stdout.readline()
        backup = pool.submit(books.backups.save, tmp_path / "copy")
        won = sorted(outcome for result in pool.map(review, range(20)) for outcome in result)
        assert importer.wait() == 0
    assert [line_id for line_id, _ in won] == sorted(ids)
    assert sorted((entry.line_id, entry.user) for entry in books.review.trail(limit=None).items) == won
    assert books.lines.find(LineFilter(import_id=4), limit=0).total == 10_000
    with Books(backup.result()) as copy:
        assert copy.lines.find(LineFilter(import_id=4), limit=0).total in (0, 10_000)
        assert copy.lines.counts()[LineState.DECIDED] == copy.review.trail().total


def test_a_follower_of_revisions_misses_nothing(books):
    ids = open_pairs(books, 20)

    def postpone(part):
        with Books(books.location) as own:
            for line_id in ids[part::4]:
                own.review.postpone(line_id)

    with closing(Store(books.location)) as store, ThreadPoolExecutor(4) as pool:
        with store.reading() as connection:
            revision = version(connection).revision
        writers, seen, done = [pool.submit(postpone, part) for part in range(4)], [], False
        while not done:
            done = all(writer.done() for writer in writers)
            with store.reading() as connection:
                seen += [line.id for line in lines.changed_since(connection, revision)]
                revision = version(connection).revision
    assert sorted(seen) == ids


def test_first_imports_at_the_same_time_all_arrive(location):
    def first_import(number):
        with Books(location) as own:
            add(own, long_history(20, 20 * number))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(first_import, range(6)))
    with Books(location) as books:
        rows = everything(books, without=())
    assert (len(rows["lines"]), len(rows["kontier_state"])) == (120, 1)
