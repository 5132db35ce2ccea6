"""Taking steps through the command line, Python and HTTP, always in processes other than this one."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from kontier import Books
from timed.features import Call, Step
from timed.site import Site

BOOKS = "books.kontier"
_LEFTOVERS = "ignore:resource_tracker"  # joblib tidies up after ended workers, and would say so
Take = Callable[[Step, Call], object]


def command(words: str, folder: Path, call: Call) -> None:
    """Run a command on the books in a folder."""
    arguments = [word.format(line=call.line, output=call.output) for word in words.split()]
    done = subprocess.run(
        [sys.executable, "-m", "kontier", *arguments],
        cwd=call.inputs,
        env=os.environ | {"KONTIER_BOOKS": str(folder / BOOKS)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    if done.returncode:
        raise RuntimeError(f"`{words}` ended with status {done.returncode}: {done.stderr.strip()[-500:]}")


@contextmanager
def cli(folder: Path) -> Iterator[Take]:
    """A new process for every step."""
    yield lambda step, call: command(step.cli, folder, call)


@contextmanager
def python(folder: Path) -> Iterator[Take]:
    """One new process, which keeps its `Books` from step to step."""
    with _running("timed.worker", str(folder / BOOKS)) as worker:

        def take(step: Step, call: Call) -> None:
            request = step.name, str(call.inputs), str(call.output), call.line
            print(json.dumps(request), file=worker.stdin, flush=True)
            if not worker.stdout.readline():
                raise RuntimeError(f"The step '{step.name}' failed.")

        worker.stdout.readline()
        yield take


@contextmanager
def http(folder: Path) -> Iterator[Take]:
    """A new server on a free port of this machine, once it has loaded the model and ordered the queue."""
    with Books(folder / BOOKS) as books:
        books.imports.create_books()
    with _running("kontier", "serve", "--books", str(folder), "--port", "0", "--no-browser") as server:
        link = next(line.split()[1] for line in server.stdout if line.startswith("Open "))
        with closing(Site(link)) as site:
            site.api("GET", "/queue?limit=1")
            site.api("POST", "/suggestions", json={"lines": [{}]})
            yield lambda step, call: step.http(site, call)


INTERFACES = {interface.__name__: interface for interface in (cli, python, http)}


@contextmanager
def _running(module: str, *arguments: str) -> Iterator[subprocess.Popen[str]]:
    """A process that is ended afterwards, with any workers that it has started."""
    words, pipe = [sys.executable, "-m", module, *arguments], subprocess.PIPE
    here, environment = Path(__file__).parents[1], os.environ | {"PYTHONWARNINGS": _LEFTOVERS}
    with subprocess.Popen(words, stdin=pipe, stdout=pipe, text=True, cwd=here, env=environment) as process:
        itself = psutil.Process(process.pid)
        try:
            yield process
        finally:
            for process in [*itself.children(recursive=True), itself]:
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
