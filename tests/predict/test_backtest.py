from dataclasses import replace
from decimal import Decimal

from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.predict.backtest import backtest

USUAL = [Line("Mart", f"paper {n}", Decimal(n), account="4930") for n in range(20)]


LADDERS = [Line("Mart", f"ladder type{n}", Decimal(n), account="4985") for n in range(5)]


def test_a_later_label_cannot_change_an_earlier_suggestion():
    history = USUAL * 2 + LADDERS
    honest = backtest(history, Knowledge())
    altered = backtest([*history[:-2], *(replace(line, account="9") for line in history[-2:])], Knowledge())
    assert [*honest.earlier, *honest.replayed] == history
    assert honest.rankings == altered.rankings
