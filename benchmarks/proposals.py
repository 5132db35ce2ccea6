"""Do proposed expert rules help on later lines?

Each folder holds history.csv and later.csv. All proposals for the five worst accounts are accepted unseen.
For `rules`, as in the paper, the last 17th of the history validates and is not learned. For `combined`,
the proposals are those of `kontier expert weak`, and the whole history is learned.
"""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kontier import Books
from kontier.domain.knowledge import ExpertRule, Knowledge
from kontier.domain.lines import Line
from kontier.domain.suggestions import Method
from kontier.predict.backtest import backtest
from kontier.predict.history import invoice_boundary
from kontier.predict.predictor import Predictor
from kontier.predict.proposals import propose_rules


def read_booked_lines(file: Path) -> list[Line]:
    """A history's lines in time order."""
    with tempfile.TemporaryDirectory() as scratch, Books(Path(scratch, "books")) as books:
        books.imports.add([file])
        lines = [stored.line for stored in books.lines.find(limit=None).items]
    return sorted(lines, key=lambda line: (line.date, line.id))


def effect(predictor: Predictor, rules: tuple[ExpertRule, ...], later: Sequence[Line]) -> str:
    """How many later lines the rules fix and break."""
    aided = replace(predictor, knowledge=Knowledge(expert_rules=rules))
    before, after = (
        {
            row
            for row, ranked in enumerate(candidate_predictor.rank(later, 1))
            if ranked.accounts == [later[row].account]
        }
        for candidate_predictor in (predictor, aided)
    )
    gain = (len(after) - len(before)) / len(later)
    fixed, broken = len(after - before), len(before - after)
    return f"{len(rules):2} rules, fix {fixed:3}, break {broken:3}, hits@1 {gain:+.4f}"


def main() -> None:
    """Print a line per folder and method."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    for folder in parser.parse_args().folders:
        history, later = read_booked_lines(folder / "history.csv"), read_booked_lines(folder / "later.csv")
        cut = invoice_boundary(history, len(history) * 16 // 17)
        paper = Predictor.learn(history[:cut], method=Method.RULES)
        simulated = propose_rules(history[:cut], history[cut:], paper.rank(history[cut:], 1))
        print(f"{folder.name:16} rules     {effect(paper, simulated, later)}")
        proposed = propose_rules(*backtest(history, Knowledge()))
        print(f"{folder.name:16} combined  {effect(Predictor.learn(history), proposed, later)}", flush=True)


if __name__ == "__main__":
    main()
