"""Running a query in a process of its own, since nothing else can stop the engine in mid-work."""

import faulthandler
import json
import subprocess
import sys
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from kontier.domain.graph import QueryResult, Value
from kontier.domain.problems import InputError, KontierError, StoreError

_MOST_CHARACTERS = 100_000_000
_GRACE_SECONDS = 2
_PYTHON_ERROR = 1


def ask(folder: Path, query: str, seconds: float, limit: int) -> QueryResult:
    """Query the triple store in a folder, and end the work after some seconds."""
    request = json.dumps([str(folder), query, seconds, limit]).encode()
    command = [sys.executable, "-P", "-m", __name__]  # -P: never import from the user's folder
    try:
        done = subprocess.run(command, input=request, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        cause = f"The query was stopped after {seconds:g} seconds."
        raise InputError(cause, "Narrow it down, or allow more time with --seconds.") from None
    if done.returncode == _PYTHON_ERROR:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise KontierError(f"The query's process failed: {last_words}", "Try again, or simplify the query.")
    if done.returncode:
        raise InputError("The query is too deeply nested, or needs too much memory.", "Simplify it.")
    reply = json.loads(done.stdout)
    if "problem" in reply:
        raise (StoreError if reply["unreadable"] else InputError)(*reply["problem"])
    rows = tuple(tuple(cell and _value(*cell) for cell in row) for row in reply["rows"])
    return QueryResult(tuple(reply["columns"]), rows, reply["truncated"])


def _value(text: str, kind: str) -> Value:
    """A query can make up a literal that is no value of its type, which then stays text."""
    try:
        if kind == "boolean":
            return {"true": True, "false": False}[text]
        return int(text) if kind == "integer" else Decimal(text) if kind == "decimal" else text
    except (KeyError, ValueError, InvalidOperation):
        return text


def _serve() -> None:
    folder, query, seconds, limit = json.load(sys.stdin)
    # Should the asking process be gone, this one still ends.
    faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True)
    try:
        reply = _reply(folder, query, limit)
    except KontierError as error:
        reply = {
            "problem": (error.problem.cause, error.problem.remedy, error.problem.file),
            "unreadable": isinstance(error, StoreError),
        }
    sys.stdout.write(json.dumps(reply))


def _reply(folder: str, query: str, limit: int) -> dict[str, Any]:
    from pyoxigraph import Store

    from kontier.graph.sparql import answer

    store = None
    try:
        store = Store.read_only(folder)
        columns, found = answer(store, query)
        rows: list[object] = []
        size = 0
        for row in found:
            size += sum(len(cell[0]) for cell in row if cell)
            if len(rows) == limit or size > _MOST_CHARACTERS:
                return {"columns": columns, "rows": rows, "truncated": True}
            rows.append(row)
    except (OSError, RuntimeError) as error:
        if store is None or isinstance(error, OSError):
            raise StoreError("The cached graph cannot be read.", "Delete this folder.", folder) from None
        raise InputError(f"The query cannot be answered: {error}.") from None
    return {"columns": columns, "rows": rows, "truncated": False}


if __name__ == "__main__":
    _serve()
