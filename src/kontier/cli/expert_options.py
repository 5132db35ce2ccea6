"""The options that give an expert rule a split and a tax treatment."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Annotated

import typer

from kontier.cli.typed_options import parse_amount
from kontier.domain.coding import Coding, Part
from kontier.domain.problems import InputError

SharesOption = Annotated[
    list[str] | None,
    typer.Option(
        "--part",
        metavar="OTHER=N%[@CENTRE]",
        help="A share on another account or cost centre, such as 4654=30%. ACCOUNT takes the rest.",
    ),
]
RuleTreatmentOption = Annotated[
    str,
    typer.Option(
        "--treatment", help="The tax treatment, such as reverse-charge:construction or domestic:40%."
    ),
]


def rule_coding(shares: Sequence[str], common: Part) -> Coding:
    """The parts that were typed, and one for any rest. Each takes from `common` what it does not name."""
    parts = [_parse_share(text, common) for text in shares]
    has_rest = sum((part.percent or 0 for part in parts), Decimal(0)) < 100
    return (common, *parts) if has_rest else tuple(parts)


def _parse_share(text: str, common: Part) -> Part:
    account, _equals, size = text.partition("=")
    percent, sign, centre = size.partition("%")
    if not sign or centre[:1] not in ("", "@"):
        raise InputError("expert.part_not_understood", text=text)
    return replace(
        common, account=account, percent=parse_amount(percent), cost_centre=centre[1:] or common.cost_centre
    )
