"""Parses what people type for a coding: parts with their sizes and fields, periods, and rates."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, replace
from decimal import Decimal
from typing import Any

import typer

from kontier.books.reviewing.typed_codings import parse_treatment
from kontier.cli.typed_options import parse_amount, parse_date
from kontier.domain.coding import Part
from kontier.domain.periods import ServicePeriod
from kontier.i18n.localizer import gettext as _

_RATE = re.compile(r"[0-9]{1,12}([.,][0-9]{1,12})?")
_WORDS = {"booking_text": "text", "accrual": "accrue"}
_FIELDS_BY_WORD = {
    _WORDS.get(field.name, field.name.replace("_", "-")): field.name
    for field in fields(Part)
    if field.name not in ("account", "amount", "percent")
}


def parse_rate(text: str) -> Decimal:
    """Parse an exchange rate or a percentage. It has no thousands separator, so 1,084 is not ambiguous."""
    if not _RATE.fullmatch(text.strip()):
        raise typer.BadParameter(_('"{text}" is no rate. Write it like 1.0842 or 1,0842.', text=text))
    return Decimal(text.strip().replace(",", "."))


def parse_period(text: str) -> ServicePeriod:
    """Parse START..END."""
    start, dots, end = text.partition("..")
    if not dots:
        raise typer.BadParameter(_('"{text}" is no period. Write it like 2025-12-01..2026-11-30.', text=text))
    return ServicePeriod(parse_date(start.strip()), parse_date(end.strip()))


_PARSERS: Mapping[str, Callable[[str], Any]] = {"treatment": parse_treatment, "accrual": parse_period}


def with_typed_fields(part: Part, **typed: str | None) -> Part:
    """A part with those of its fields that were typed, by name. A field without a parser is text."""
    values = {name: _PARSERS.get(name, str)(text) for name, text in typed.items() if text is not None}
    return replace(part, **values)


def parse_parts(words: Iterable[str]) -> list[Part]:
    """Parse parts such as `4650=70% cost-centre=300 4654`. A field belongs to the part before it."""
    parts: list[Part] = []
    for word in words:
        key, equals, value = word.partition("=")
        if parts and equals and (name := _FIELDS_BY_WORD.get(key.replace("_", "-"))):
            parts[-1] = with_typed_fields(parts[-1], **{name: value})
        else:
            parts.append(_sized_part(word))
    return parts


def _sized_part(text: str) -> Part:
    if "=" not in text:
        return Part(text)
    account, _equals, size = text.strip().rpartition("=")
    if size.endswith("%"):
        return Part(account, percent=parse_rate(size[:-1]))
    return Part(account, parse_amount(size))
