"""The metadata files that come with a FatturaPA, from the Agenzia delle Entrate's portal or from SdI."""

import datetime
import re
from contextlib import suppress

from kontier.domain.files import Delivery
from kontier.formats.einvoices.xml import Element, local_name

_ROOTS = ("metadatifattura", "filemetadati", "metadatiinviofile")
_DATE_FIELDS = ("dataaccoglienza", "dataoraconsegna", "dataoraricezione", "signingtime")
_PORTAL_SUFFIX = re.compile(r"_metadato\.xml$", re.IGNORECASE)
_SUMMER_MONTHS = range(4, 11)


def delivery(name: str, root: Element) -> Delivery | None:
    """What a metadata file says about its invoice. None for any other XML, and where it holds no date."""
    if local_name(root).lower() not in _ROOTS:
        return None
    values = _values(root)
    received = next(filter(None, (_day_in_italy(values.get(field, "")) for field in _DATE_FIELDS)), None)
    if not received:
        return None
    # The portal renames invoices that share a name, and its metadata files with them.
    beside = _PORTAL_SUFFIX.sub("", name) if _PORTAL_SUFFIX.search(name) else ""
    digest = (values.get("hashfile") or values.get("hash", "")).lower()
    return Delivery(received, beside or values.get("nomefile", ""), digest if digest.isalnum() else "")


def _values(root: Element) -> dict[str, str]:
    """The texts by their lower-case names. The portal lists pairs of `nome` and `valore`."""
    values = {local_name(element).lower(): (element.text or "").strip() for element in root.iter("{*}*")}
    for pair in root.iter("{*}metadato"):
        values[pair.findtext("{*}nome", "").strip().lower()] = pair.findtext("{*}valore", "").strip()
    return values


def _day_in_italy(text: str) -> datetime.date | None:
    with suppress(ValueError, OverflowError):
        if day_first := re.match(r"(\d\d)/(\d\d)/(\d{4})", text):
            return datetime.date(int(day_first[3]), int(day_first[2]), int(day_first[1]))
        moment = datetime.datetime.fromisoformat(text)
        if moment.utcoffset() == datetime.timedelta(0):
            moment += datetime.timedelta(hours=2 if moment.month in _SUMMER_MONTHS else 1)
        return moment.date()
    return None
