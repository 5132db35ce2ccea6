"""Translates the English words that tables share with CSV and JSON: column names and enumeration values."""

from enum import StrEnum
from functools import cache

from kontier.i18n.localizer import Localizer, active_localizer
from kontier.i18n.messages import Term


def column_heading(name: str) -> str:
    """A column's heading in the reader's language. An unknown name stays as it is."""
    return _column_headings(active_localizer()).get(name, name)


def value_label(value: StrEnum) -> str:
    """A member of an enumeration in the reader's language. An unknown one, such as a format, stays."""
    if isinstance(value, Term):
        return active_localizer().term(value)
    return _value_labels(active_localizer()).get(value, value.value)


@cache
def _column_headings(localizer: Localizer) -> dict[str, str]:
    pgettext = localizer.pgettext
    return {
        "accepted": pgettext("column", "accepted"),
        "account": pgettext("column", "account"),
        "accounts": pgettext("column", "accounts"),
        "action": pgettext("column", "action"),
        "added": pgettext("column", "added"),
        "ambiguous": pgettext("column", "ambiguous"),
        "amount": pgettext("column", "amount"),
        "assigned": pgettext("column", "assigned"),
        "author": pgettext("column", "author"),
        "batch": pgettext("column", "batch"),
        "booked": pgettext("column", "booked"),
        "breaks": pgettext("column", "breaks"),
        "certain": pgettext("column", "certain"),
        "chosen": pgettext("column", "chosen"),
        "client": pgettext("column", "client"),
        "Clients": pgettext("column", "Clients"),
        "closed": pgettext("column", "closed"),
        "confidence": pgettext("column", "confidence"),
        "cost_centre": pgettext("column", "cost_centre"),
        "created": pgettext("column", "created"),
        "Created": pgettext("column", "Created"),
        "creditor": pgettext("column", "creditor"),
        "currency": pgettext("column", "currency"),
        "date": pgettext("column", "date"),
        "description": pgettext("column", "description"),
        "difference": pgettext("column", "difference"),
        "example": pgettext("column", "example"),
        "file": pgettext("column", "file"),
        "files": pgettext("column", "files"),
        "first file": pgettext("column", "first file"),
        "first": pgettext("column", "first"),
        "fixes": pgettext("column", "fixes"),
        "format": pgettext("column", "format"),
        "from": pgettext("column", "from"),
        "id": pgettext("column", "id"),
        "import": pgettext("column", "import"),
        "invoice": pgettext("column", "invoice"),
        "invoices": pgettext("column", "invoices"),
        "kind": pgettext("column", "kind"),
        "known": pgettext("column", "known"),
        "Label": pgettext("column", "Label"),
        "last": pgettext("column", "last"),
        "likely": pgettext("column", "likely"),
        "line": pgettext("column", "line"),
        "lines": pgettext("column", "lines"),
        "name": pgettext("column", "name"),
        "Name": pgettext("column", "Name"),
        "net": pgettext("column", "net"),
        "note": pgettext("column", "note"),
        "number": pgettext("column", "number"),
        "open lines": pgettext("column", "open lines"),
        "open": pgettext("column", "open"),
        "parameters": pgettext("column", "parameters"),
        "proposal": pgettext("column", "proposal"),
        "question": pgettext("column", "question"),
        "remark": pgettext("column", "remark"),
        "replaced": pgettext("column", "replaced"),
        "replayed": pgettext("column", "replayed"),
        "result": pgettext("column", "result"),
        "reviewed": pgettext("column", "reviewed"),
        "role": pgettext("column", "role"),
        "rule": pgettext("column", "rule"),
        "Runs out": pgettext("column", "Runs out"),
        "says": pgettext("column", "says"),
        "settles": pgettext("column", "settles"),
        "share": pgettext("column", "share"),
        "spellings": pgettext("column", "spellings"),
        "state": pgettext("column", "state"),
        "status": pgettext("column", "status"),
        "step": pgettext("column", "step"),
        "successor": pgettext("column", "successor"),
        "suggested": pgettext("column", "suggested"),
        "suggestions": pgettext("column", "suggestions"),
        "supplier": pgettext("column", "supplier"),
        "sure right": pgettext("column", "sure right"),
        "sure": pgettext("column", "sure"),
        "sure_accepted": pgettext("column", "sure_accepted"),
        "tax_key": pgettext("column", "tax_key"),
        "to review": pgettext("column", "to review"),
        "topic": pgettext("column", "topic"),
        "total": pgettext("column", "total"),
        "unfamiliar": pgettext("column", "unfamiliar"),
        "unmatched": pgettext("column", "unmatched"),
        "unseen": pgettext("column", "unseen"),
        "user": pgettext("column", "user"),
        "User": pgettext("column", "User"),
        "vat_id": pgettext("column", "vat_id"),
        "vat_rate": pgettext("column", "vat_rate"),
        "when": pgettext("column", "when"),
    }


@cache
def _value_labels(localizer: Localizer) -> dict[str, str]:
    pgettext = localizer.pgettext
    return {
        "accept": pgettext("value", "accept"),
        "accept sure": pgettext("value", "accept sure"),
        "correct": pgettext("value", "correct"),
        "split": pgettext("value", "split"),
        "postpone": pgettext("value", "postpone"),
        "reopen": pgettext("value", "reopen"),
        "certain": pgettext("value", "certain"),
        "likely": pgettext("value", "likely"),
        "ambiguous": pgettext("value", "ambiguous"),
        "unmatched": pgettext("value", "unmatched"),
        "history": pgettext("value", "history"),
        "journal": pgettext("value", "journal"),
        "decision": pgettext("value", "decision"),
        "written": pgettext("value", "written"),
        "unwritten": pgettext("value", "unwritten"),
        "withdrawn": pgettext("value", "withdrawn"),
        "item": pgettext("value", "item"),
        "charge": pgettext("value", "charge"),
        "discount": pgettext("value", "discount"),
        "fund": pgettext("value", "fund"),
        "stamp duty": pgettext("value", "stamp duty"),
        "rounding": pgettext("value", "rounding"),
        "other tax": pgettext("value", "other tax"),
        "totals-only": pgettext("value", "totals-only"),
        "description": pgettext("value", "description"),
        "issuer": pgettext("value", "issuer"),
        "supplier": pgettext("value", "supplier"),
        "text": pgettext("value", "text"),
        "topic": pgettext("value", "topic"),
        "area": pgettext("value", "area"),
        "issuer_topic": pgettext("value", "issuer_topic"),
        "article": pgettext("value", "article"),
        "account_hint": pgettext("value", "account_hint"),
        "supplier+topic": pgettext("value", "supplier+topic"),
        "area+topic": pgettext("value", "area+topic"),
        "supplier+band": pgettext("value", "supplier+band"),
        "cyclic": pgettext("value", "cyclic"),
        "empty": pgettext("value", "empty"),
    }
