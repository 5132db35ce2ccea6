"""Time importing many e-invoices against only parsing them with the factur-x library.

    python benchmarks/einvoices.py SAMPLES --peer PEER_VENV/bin/python

SAMPLES is a folder with UBL and CII invoices. Those that both programs read are copied under new invoice
numbers until there are enough. Kontier's time is the whole `kontier import` command, from start-up to the
stored books. The library's is its parsing alone, with the schema check off and the files already in memory.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from lxml import etree

from kontier import Books
from kontier.books.importing.reading import read

PEER = """
import json, logging, sys, time
from pathlib import Path
from facturx import parse_ubl_cii_xml

logging.disable()
files = {path: Path(path).read_bytes() for path in json.load(sys.stdin)}
parsed, start = [], time.perf_counter()
for path, content in files.items():
    try:
        parse_ubl_cii_xml(content, check_xsd=False)
        parsed.append(path)
    except Exception:
        pass
json.dump({"seconds": time.perf_counter() - start, "parsed": parsed}, sys.stdout)
"""


def parse_with_peer(python: str, paths: list[str]) -> tuple[float, list[str]]:
    """The seconds that the library took, and the files that it could parse."""
    done = subprocess.run([python, "-c", PEER], input=json.dumps(paths), text=True, stdout=subprocess.PIPE)
    done.check_returncode()
    result = json.loads(done.stdout)
    return result["seconds"], result["parsed"]


def multiply(samples: list[str], count: int, folder: Path) -> list[str]:
    """Write that many different invoices."""
    paths = [folder / f"{serial:06}.xml" for serial in range(count)]
    trees = cycle([etree.parse(sample) for sample in samples])
    for path, tree in zip(paths, islice(trees, count), strict=True):
        (number,) = tree.xpath("(/* | /*/*[local-name()='ExchangedDocument'])/*[local-name()='ID']")
        number.text = f"B-{path.stem}"
        tree.write(path, encoding="utf-8", xml_declaration=True)
    return list(map(str, paths))


def import_with_kontier(folder: Path, count: int) -> float:
    """The seconds that the command took to store them all in new books."""
    with tempfile.TemporaryDirectory() as scratch:
        location = Path(scratch) / "books.kontier"
        command = [sys.executable, "-m", "kontier", "import", str(folder), "--books", str(location)]
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        with Books(location) as books:
            stored = sum(file.added > 0 for file in books.imports.files(1).items)
    if stored != count:
        sys.exit(f"Only {stored} of {count} invoices were stored.")
    return seconds


def main() -> None:
    """Alternate between the two, and print the medians."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("samples", nargs="+", help="folders with UBL and CII invoices")
    parser.add_argument("--peer", required=True, help="a Python that has factur-x installed")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    readable = [
        contents.file
        for contents in read(*options.samples)
        if contents.invoices and contents.format in ("ubl", "cii")
    ]
    _, samples = parse_with_peer(options.peer, readable)
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        paths = multiply(samples, options.count, Path(scratch))
        megabytes = sum(Path(path).stat().st_size for path in paths) / 2**20
        for _ in range(options.rounds):
            ours.append(import_with_kontier(Path(scratch), options.count))
            theirs.append(parse_with_peer(options.peer, paths)[0])
    print(f"{options.count:,} invoices from {len(samples)} samples, {megabytes:.0f} MB")
    print(f"kontier import    {median(ours):6.2f} s")
    print(f"factur-x parsing  {median(theirs):6.2f} s")
    print(f"ratio             {median(theirs) / median(ours):6.2f}")


if __name__ == "__main__":
    main()
