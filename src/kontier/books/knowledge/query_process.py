"""Running a SPARQL query in a child process, since the engine can only be stopped by ending its process.

The child runs this module. It reads the request as JSON on stdin, and writes rows or a problem on stdout.
"""

import faulthandler
import json
import subprocess
import sys
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import msgspec

from kontier.domain.graph import QueryResult, Value
from kontier.domain.problems import InputError, KontierError, StoreError
from kontier.i18n.messages import Message

_MAX_RESULT_CHARACTERS = 100_000_000
_GRACE_SECONDS = 2
_UNCAUGHT_EXCEPTION_STATUS = 1


def run_query(folder: Path, query: str, seconds: float, limit: int) -> QueryResult:
    """Query the triple store in a folder, and stop the query after `seconds`."""
    request = json.dumps([str(folder), query, seconds, limit]).encode()
    command = [sys.executable, "-P", "-m", __name__]  # -P: never import from the user's folder
    try:
        process = subprocess.run(command, input=request, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        raise InputError("query.timed_out", seconds=seconds) from None
    if process.returncode == _UNCAUGHT_EXCEPTION_STATUS:
        last_error_line = process.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise KontierError("query.process_failed", reason=last_error_line)
    if process.returncode:
        raise InputError("query.too_complex")
    reply = json.loads(process.stdout, object_hook=_decode_message)
    if "problem" in reply:
        raise _decode_error(reply)
    rows = tuple(tuple(cell and _parse_value(*cell) for cell in row) for row in reply["rows"])
    return QueryResult(tuple(reply["columns"]), rows, reply["truncated"])


def _encode_error(error: KontierError) -> dict[str, Any]:
    """An error as JSON values: its code and arguments, which the parent words in its reader's language."""
    problem = error.problem
    fields = {"problem": problem.message, "file": problem.file, "location": problem.location}
    return {**msgspec.to_builtins(fields), "unreadable": isinstance(error, StoreError)}


def _decode_error(reply: dict[str, Any]) -> KontierError:
    message: Message = reply["problem"]
    error_type = StoreError if reply["unreadable"] else InputError
    return error_type(message.code, file=reply["file"], location=reply["location"], **message.arguments)


def _decode_message(fields: dict[str, Any]) -> object:
    """A JSON object as a `Message` if it is one, and otherwise as it is."""
    return msgspec.convert(fields, Message) if fields.keys() == {"code", "arguments"} else fields


def _parse_value(text: str, kind: str) -> Value:
    """A result cell as a Python value. A literal that is not valid for its type stays text."""
    try:
        if kind == "boolean":
            return {"true": True, "false": False}[text]
        return int(text) if kind == "integer" else Decimal(text) if kind == "decimal" else text
    except (KeyError, ValueError, InvalidOperation):
        return text


def _child_main() -> None:
    """The child's main function."""
    folder, query, seconds, limit = json.load(sys.stdin)
    # Ends this process even if its parent is gone.
    faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True)
    try:
        reply = _collect_rows(folder, query, limit)
    except KontierError as error:
        reply = _encode_error(error)
    sys.stdout.write(json.dumps(reply))


def _collect_rows(folder: str, query: str, limit: int) -> dict[str, Any]:
    """Run the query, and collect its rows up to the limits."""
    from pyoxigraph import Store

    from kontier.graph.sparql import execute_query

    store = None
    try:
        store = Store.read_only(folder)
        columns, result_rows = execute_query(store, query)
        rows: list[object] = []
        size = 0
        for row in result_rows:
            size += sum(len(cell[0]) for cell in row if cell)
            if len(rows) == limit or size > _MAX_RESULT_CHARACTERS:
                return {"columns": columns, "rows": rows, "truncated": True}
            rows.append(row)
    except (OSError, RuntimeError) as error:
        if store is None or isinstance(error, OSError):
            raise StoreError("query.cache_unreadable", file=folder) from None
        raise InputError("query.unanswerable", reason=str(error)) from None
    return {"columns": columns, "rows": rows, "truncated": False}


if __name__ == "__main__":
    _child_main()
