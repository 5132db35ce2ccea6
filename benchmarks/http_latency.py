"""Time a real `kontier serve` over loopback HTTP, as an integrator and as the review page use it.

    python benchmarks/http_latency.py DATA [--open 2000] [--requests 200]

DATA is a folder with history.csv and later.csv, which may be packed as .xz. The history is imported, and the
first later lines are imported without their accounts. Each decision books the line's true account, so that
the model takes in corrections as it would in daily work. Requests follow each other without a pause on one
connection, and a time runs from sending the request to having read the whole answer.
"""

import argparse
import html
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlencode

from folders import Row, as_csv, books_of, markdown, rows

from kontier import Books, Source

API, PAGES = "/api/clients/books", "/c/books"


class Session:
    """One connection, signed in as a browser is."""

    def __init__(self, port: int, token: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self._connection.request("GET", f"/?token={token}")
        answer = self._connection.getresponse()
        answer.read()
        self._headers = {"Cookie": answer.headers["set-cookie"].partition(";")[0]}
        self._headers["X-CSRF-Token"] = _first(r'name="csrf" content="(\w+)"', self._send("/clients"))

    def api(self, path: str, body: object = None) -> Any:
        content = None if body is None else json.dumps(body)
        return json.loads(self._send(API + path, content, {"Content-Type": "application/json"}))

    def part(self, path: str, form: dict[str, str] | None = None) -> str:
        headers = {"X-Part": "1", "Content-Type": "application/x-www-form-urlencoded"}
        return self._send(path, form and urlencode(form), headers)

    def close(self) -> None:
        self._connection.close()

    def _send(self, path: str, body: object = None, headers: dict[str, str] | None = None) -> str:
        content = body.encode() if isinstance(body, str) else None
        self._connection.request("POST" if content else "GET", path, content, self._headers | (headers or {}))
        answer = self._connection.getresponse()
        text = answer.read().decode()
        if answer.status != 200:
            raise SystemExit(f"{path} answered {answer.status}: {text[:500]}")
        return text


@contextmanager
def running_server(books: Books) -> Iterator[Session]:
    """Run `kontier serve` in a process of its own."""
    command = [
        sys.executable,
        "-m",
        "kontier",
        "serve",
        "--books",
        books.location,
        "--port",
        "0",
        "--no-browser",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            printed = "".join(server.stdout.readline() for _ in range(2))
            port, token = re.findall(r":(\d+)/\?token=(\S+)", printed)[0]
            with closing(Session(int(port), token)) as session:
                yield session
        finally:
            server.terminate()


def suggestions(session: Session, later: Sequence[Row], _: dict[int, str]) -> Iterator[Callable[[], object]]:
    """One line per request, each a different one."""
    for row in later:
        line = {name: row[name] for name in ("supplier", "description", "amount", "date") if row[name]}
        body = {"lines": [line | {"area": row["booking_area"]}]}
        yield lambda body=body: session.api("/suggestions", body)


def api_decisions(
    session: Session, _: Sequence[Row], truth: dict[int, str]
) -> Iterator[Callable[[], object]]:
    """Two requests: the decision, and the head of the queue."""
    queue = session.api("/queue?limit=1")

    def step() -> None:
        line = queue["items"][0]["line"]["line"]
        session.api(
            f"/lines/{line['id']}/decision", {"account": truth[line["id"]], "revision": line["revision"]}
        )
        queue.update(session.api("/queue?limit=1"))

    while True:
        yield step


def page_decisions(
    session: Session, _: Sequence[Row], truth: dict[int, str]
) -> Iterator[Callable[[], object]]:
    """The review page's form, whose answer holds the queue and the next line with its reasons."""
    pages = [session.part(f"{PAGES}/review")]
    while True:
        page = pages.pop()
        action = html.unescape(_first(r'action="([^"]*/review/decide[^"]*)"', page))
        form = {
            "other": truth[int(_first(r"line=(\d+)", action))],
            "ticket": _first(r'name="ticket" value="([^"]*)"', page),
        }
        yield lambda action=action, form=form: pages.append(session.part(action, form))


def prepare(books: Books, later: Sequence[Row]) -> dict[int, str]:
    """Import the lines as open, and give each one's true account."""
    blank = [{name: value for name, value in row.items() if not name.startswith("account")} for row in later]
    books.imports.add(Source("open.csv", as_csv(blank)), "invoices")
    for number in {row["account"].strip() for row in later} - {
        account.number for account in books.accounts.list()
    }:
        books.accounts.add(number)
    accounts: dict[str, list[str]] = {}
    for row in later:
        accounts.setdefault(row["invoice_id"], []).append(row["account"])
    return {line.id: accounts[line.invoice][line.position - 1] for line in books.suggestions.open_lines()}


def main() -> None:
    """Print milliseconds per request."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--open", type=int, default=2000, help="how many lines are open")
    parser.add_argument("--requests", type=int, default=200, help="how many to time of each kind")
    arguments = parser.parse_args()
    later = rows(arguments.data, "later.csv")[: arguments.open]
    kinds = {
        "One suggestion": suggestions,
        "Decision and next line, API": api_decisions,
        "Decision and next line, review page": page_decisions,
    }
    table = []
    with books_of(rows(arguments.data, "history.csv")) as books:
        truth, booked = prepare(books, later), books.lines.counts()["booked"]
        start = time.perf_counter()
        with running_server(books) as session:
            session.api("/queue?limit=1")
            print(f"{booked:,} booked and {len(truth):,} open lines.", end=" ")
            print(
                f"First queue after the start, with no cached model: {time.perf_counter() - start:.1f} s.\n"
            )
            for name, kind in kinds.items():
                steps = zip(range(arguments.requests), kind(session, later, truth), strict=False)
                times = [_milliseconds(step) for _, step in steps]
                figures = median(times), quantiles(times, n=20)[-1], max(times)
                table.append((name, len(times), *(f"{figure:.1f}" for figure in figures)))
    markdown(("Milliseconds", "Count", "Median", "95th percentile", "Longest"), table)


def _milliseconds(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    return 1000 * (time.perf_counter() - start)


def _first(pattern: str, text: str) -> str:
    return re.findall(pattern, text)[0]


if __name__ == "__main__":
    main()
