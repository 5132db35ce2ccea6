"""A Python program that keeps one `Books` and takes the steps that it is sent, a line of JSON each."""

import json
import sys
from pathlib import Path

from kontier import Books
from timed.features import FEATURES, Call


def main() -> None:
    """Answer with an empty line when ready, and after each step."""
    steps = {step.name: step for feature in FEATURES for step in feature.steps}
    with Books(sys.argv[1]) as books:
        books.imports.read_options()
        print(flush=True)
        for name, inputs, output, line in map(json.loads, sys.stdin):
            steps[name].python(books, Call(Path(inputs), Path(output), line))
            print(flush=True)


if __name__ == "__main__":
    main()
