"""The bodies that give a line's parts. Their fields are those of `Part`, so a new one needs no edit here."""

import datetime
from collections.abc import Mapping
from dataclasses import fields
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, get_args

from pydantic import AfterValidator, BeforeValidator, create_model

from kontier.books.reviewing.typed_codings import parse_treatment
from kontier.domain.coding import Part
from kontier.domain.periods import ServicePeriod
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment
from kontier.web.api.values import Amount, RequestBody, ShortText


class TreatmentBody(RequestBody):
    """How VAT is treated."""

    kind: TaxKind
    rate: Amount = Decimal(0)
    """In per cent. Without one, the printed or the standard rate is taken."""
    deductible: Amount | None = None
    """From 0 to 1. Without one, the account and the client's profile decide."""
    case: ReverseChargeCase | None = None
    case_number: ShortText = ""
    """DATEV's "Sachverhalt L+L", for a reverse charge whose case Kontier has no number for."""


class PeriodBody(RequestBody):
    """A period with both its ends."""

    start: datetime.date
    end: datetime.date


def _spelled_out(value: object) -> object:
    """A treatment may also be one word, as on the command line."""
    if not isinstance(value, str):
        return value
    treatment = parse_treatment(value)
    return {field.name: getattr(treatment, field.name) for field in fields(treatment)}


_BODY_TYPES: Mapping[object, Any] = {
    str: ShortText,
    Decimal: Amount,
    TaxTreatment: Annotated[
        TreatmentBody,
        BeforeValidator(_spelled_out, json_schema_input_type=TreatmentBody | str),
        AfterValidator(lambda body: TaxTreatment(**dict(body))),
    ],
    ServicePeriod: Annotated[PeriodBody, AfterValidator(lambda body: ServicePeriod(**dict(body)))],
}


def _part_body(name: str, description: str, *omitted: str) -> Any:
    """A body with the fields of `Part`, which is validated into a `Part`."""
    definitions: dict[str, Any] = {}
    for field in fields(Part):
        kind = _BODY_TYPES[(*get_args(field.type), field.type)[0]]
        if field.name not in omitted:
            definitions[field.name] = (kind | None if field.default is None else kind, field.default)
    model = create_model(name, __base__=RequestBody, __doc__=description, **definitions)
    return Annotated[model, AfterValidator(lambda body: Part(**dict(body)))]


if TYPE_CHECKING:
    GivenPart = Part
    GivenChanges = Part
else:
    GivenPart = _part_body(
        "PartBody", "An amount, a percentage, or with neither, the rest. Without an account, it stays open."
    )
    GivenChanges = _part_body(
        "ChangesBody", "Fields for every part of a line.", "account", "amount", "percent"
    )
