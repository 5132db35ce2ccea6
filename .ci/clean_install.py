"""Use an installed Kontier as a new user would, outside the checkout and without any extra.

Run it with the Python of an environment that holds only the wheel and its dependencies.
"""

import csv
import json
import re
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from decimal import Decimal
from http.cookiejar import CookieJar
from importlib.resources import files
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from python_calamine import CalamineWorkbook

CHECKOUT = Path(__file__).resolve().parents[1]
KONTIER = Path(sysconfig.get_path("scripts"), "kontier")

sys.path.append(str(CHECKOUT / "tests"))
from samples import german, italian  # noqa: E402


def kontier(*words: object, status: int = 0) -> str:
    """Run the installed command, and give all that it printed."""
    done = subprocess.run([KONTIER, *map(str, words)], capture_output=True, encoding="utf-8", timeout=300)
    printed = done.stdout + done.stderr
    assert done.returncode == status and "Traceback" not in printed, f"kontier {words}:\n{printed}"
    return done.stdout if "--format" in words else printed


def table(*words: object) -> list[dict[str, str]]:
    """A command's result as rows."""
    return list(csv.DictReader(kontier(*words, "--format", "csv").splitlines()))


def assert_equal(actual: object, expected: object) -> None:
    """Fail unless the values are equal, and show both."""
    assert actual == expected, f"\nactual   {actual}\nexpected {expected}"


def package() -> None:
    """Check that the installed wheel is what runs, and that it holds the migration scripts."""
    assert CHECKOUT / "src" not in Path(str(files("kontier"))).resolve().parents, "This is the checkout."
    assert files("kontier").joinpath("py.typed").is_file()
    migrations = "store/migrations"
    source = CHECKOUT / "src/kontier" / migrations
    script_names = [path.relative_to(source).as_posix() for path in source.rglob("*.py")]
    assert script_names
    assert_equal(
        [name for name in script_names if not files("kontier").joinpath(f"{migrations}/{name}").is_file()], []
    )
    assert kontier("--version").startswith("kontier ")


def demo() -> None:
    """Check the demo, the commands that read package data, and the server."""
    kontier("demo", ".")
    assert "earlier lines went to" in kontier("suggest", "new")
    assert "largest-suppliers" in kontier("graph", "examples")
    assert table("graph", "query", "--example", "largest-suppliers")
    kontier("evaluate", "--quick", "--newest", 600, "--html", "report.html", "--language", "de")
    assert "<svg" in Path("report.html").read_text("utf-8")
    with serving() as link:
        visit(link)


@contextmanager
def serving() -> Iterator[str]:
    """A server on a free loopback port; gives the link that it prints."""
    command = [KONTIER, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            link = next((line.split()[1] for line in server.stdout or () if line.startswith("Open ")), "")
            assert link.startswith("http://127.0.0.1:"), "The server did not start."
            yield link
        finally:
            server.terminate()


def visit(link: str) -> None:
    """Load a page with its assets, call the API, and check that the books need the token."""
    site, _, token = link.partition("/?token=")
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
    stranger = build_opener(ProxyHandler({}))
    browser.open(link, timeout=60).close()
    page = browser.open(f"{site}/c/books/review", timeout=60).read().decode()
    assets = set(re.findall(r'"(/static/[^"]+)"', page))
    assert {"css", "js"} <= {asset.partition("?")[0].rpartition(".")[2] for asset in assets}, assets
    for asset in assets:
        assert browser.open(site + asset, timeout=60).read(), asset
    accounts = f"{site}/api/clients/books/accounts"
    answer = stranger.open(Request(accounts, headers={"Authorization": f"Bearer {token}"}), timeout=60)
    assert "0480" in [account["number"] for account in json.load(answer)["items"]]
    for address in (accounts, f"{site}/c/books/review"):
        try:
            stranger.open(address, timeout=60)
        except HTTPError as refusal:
            assert_equal(refusal.code, 401)
        else:
            raise AssertionError(f"{address} answers without the token.")


def decide_all(corrections: dict[str, str]) -> None:
    """Accept each open line's first suggestion, except for the lines with these texts."""
    for row in table("suggest", "--top", 1):
        kontier("decide", row["line_id"], corrections.get(row["description"], row["account"]))


def german_month() -> None:
    """From DATEV exports and e-invoices to a Buchungsstapel, the final journal, and the new year."""
    german.write(Path())
    assert "Files: 18 imported" in kontier("import", "datev", "dezember")
    decide_all({"Fachbuch Lohnsteuer": "4940"})
    assert "New creditor 70006: Glanz & Schein" in kontier("export")
    batch = Path("export/batch-0001/EXTF_Buchungsstapel_2025.csv").read_bytes()
    rows = list(csv.reader(batch.decode("cp1252").splitlines()[2:], delimiter=";"))
    assert_equal(
        [" ".join(row[:2] + row[6:11]) for row in rows],
        [
            "124,39 H 70001 4930 9 0312 B-12",
            "30,00 H 70001 4940 8 0312 B-12",
            "47,60 H 70002 4920 9 0512 T-12",
            "991,66 H 70003 3400  0812 G202512",
            "213,99 H 70003 3300  0812 G202512",
            "15,35 H 70003 3800 9 0812 G202512",
            "100,00 S 70001 4930 9 1512 GS-1",
            "178,50 H 70006 4250 9 1812 77",
        ],
    )
    Path("final.csv").write_bytes(batch.replace(b"70006;4250", b"70006;4980"))
    assert "follows the journal from 4250 to 4980" in kontier("import", "final.csv", "januar")
    lines = table("lines", "list", "--limit", 200)
    assert_equal(len(lines), 11 * 7 + 9 + 1)
    assert_equal([line["account"] for line in lines if line["invoice"] == "77"], ["4980"])
    decide_all({})
    assert "EXTF_Buchungsstapel_2026.csv" in kontier("export")


def italian_month() -> None:
    """From FatturaPA files and a prima nota in Excel to the next month's postings in Excel."""
    italian.write(Path())
    assert "Files: 18 imported" in kontier("import", "fatture", "prima nota.xlsx")
    assert_equal(Counter(row["status"] for row in table("reconcile")), {"certain": 33, "likely": 8})
    assert_equal(len(table("lines", "list", "--limit", 200)), 41)
    kontier("import", "maggio")
    decide_all({})
    kontier("export")
    with CalamineWorkbook.from_path("export/batch-0001/postings.xlsx") as workbook:
        headings, *rows = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
    net: Counter[object] = Counter()
    gross: Counter[object] = Counter()
    for row in (dict(zip(headings, cells, strict=True)) for cells in rows):
        net[row["account"]] += int(Decimal(str(row["amount"])) * 100)
        gross[row["creditor"]] += int(Decimal(str(row["gross"])) * 100)
    goods = {"66.01.001": 130_00, "66.01.002": 200_00, "66.01.003": 12_50}
    services = {"68.01.001": 1040_00, "68.01.002": 300_00, "68.01.003": 8_00, "84.01.001": 2_00}
    assert_equal(net, goods | services)
    assert_equal(gross, {"40.01.001": 183_61, "40.01.002": 244_00, "40.01.003": 1268_80, "40.01.004": 302_00})


def missing_extras() -> None:
    """Check that a command whose extra is missing says how to install it, before it connects anywhere."""
    Path("history.csv").write_text("supplier,account\nMuster,4930\n", "utf-8")
    kontier("import", "history.csv")
    database = "postgresql://kontier@/kontier?client=muster&host=" + str(Path.cwd())
    assert '".[postgres]"' in kontier("accounts", "list", "--books", database, status=1)
    assert '".[cluster]"' in kontier("firm", "suggest", ".", "--scheduler", "inproc://none", status=1)


if __name__ == "__main__":
    for check in (package, demo, german_month, italian_month, missing_extras):
        started = time.monotonic()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
            check()
        print(f"{check.__name__}: passed in {time.monotonic() - started:.0f} s", flush=True)
