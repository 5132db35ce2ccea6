"""Reading the package's data files."""

import tomllib
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment


@cache
def read_data(name: str) -> Mapping[str, Any]:
    """The contents of a data file, with decimal numbers kept exact."""
    path = Path(__file__).with_name("data") / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"), parse_float=Decimal)


def parse_treatment(row: Mapping[str, Any]) -> TaxTreatment:
    """The treatment that a row of a data file states."""
    return TaxTreatment(
        TaxKind(row["kind"]),
        Decimal(row.get("rate", 0)),
        Decimal(row["deductible"]) if "deductible" in row else None,
        ReverseChargeCase(row["case"]) if "case" in row else None,
    )
