"""Tables of master data: the chart of accounts, and the creditors."""

from kontier.domain.accounts import Account
from kontier.domain.files import RequiredField, SkipReason
from kontier.domain.invoices import Party
from kontier.domain.problems import InputError, Problem
from kontier.formats.tables.documents import parties
from kontier.formats.tables.table import NO_VALUE, Table

_YES = ("yes", "true", "1", "x", "y", "ja", "j", "wahr", "sì", "s", "vero", "verdadero", "oui", "vrai")
_NO = ("no", "false", "0", "n", "-", "nein", "falsch", "falso", "non", "faux")
_OPEN = (
    *("open", "active", "offen", "aktiv", "aperto", "attivo", "abierta", "abierto", "activa", "activo"),
    *("ouvert", "actif"),
)
_CLOSED = (
    *(
        "closed",
        "inactive",
        "blocked",
        "archived",
        "geschlossen",
        "gesperrt",
        "inaktiv",
        "chiuso",
        "bloccato",
    ),
    *("inattivo", "cerrada", "cerrado", "inactiva", "inactivo", "fermé", "clôturé", "inactif"),
)
_IS_CLOSED = {"open": False, "closed": True} | dict.fromkeys(_OPEN, False) | dict.fromkeys(_CLOSED, True)


def read_chart(table: Table) -> tuple[Account, ...]:
    """The accounts. One with a successor is closed unless the table says that it is open."""
    table.require(RequiredField.ACCOUNT)
    _skip_notes(table, "account", SkipReason.NO_ACCOUNT)
    _refuse_contradictions(table, "account")
    closed = table.choices("closed", _IS_CLOSED | dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False))
    not_open = table.choices("open", _IS_CLOSED | dict.fromkeys(_YES, False) | dict.fromkeys(_NO, True))
    successors = ["" if cell.lower() in {*NO_VALUE, "-", "–"} else cell for cell in table.texts("successor")]
    states = [
        next(state for state in (*stated, bool(successor)) if state is not None)
        for *stated, successor in zip(closed, not_open, successors, strict=True)
    ]
    listed = {"", *table.texts("account")}
    table.warn_of_rows(
        [successor not in listed for successor in successors],
        lambda rows: Problem("table.unlisted_successors", rows=rows),
    )
    names, long_texts = table.texts("account_name"), table.texts("description")
    if not table.has("account_name"):
        names, long_texts = long_texts, names
    return tuple(dict.fromkeys(map(Account, table.texts("account"), names, long_texts, states, successors)))


def read_creditors(table: Table) -> tuple[Party, ...]:
    """The suppliers with their creditor numbers and identifiers."""
    table.require(RequiredField.SUPPLIER)
    _skip_notes(table, "supplier", SkipReason.NO_SUPPLIER)
    return tuple(dict.fromkeys(parties(table)))


def _skip_notes(table: Table, key: str, without_key: SkipReason) -> None:
    """Leave out rows without the key, and lone remarks among numbered rows."""
    keys = table.texts(key)
    filled = [sum(map(bool, cells)) for cells in zip(*map(table.texts, table.columns), strict=True)]
    numbered = [" " not in text and any(map(str.isdigit, text)) for text in keys]
    mostly_numbered = sum(numbered) > len(keys) / 2
    reasons = {
        index: SkipReason.NOTE if text else without_key
        for index, text in enumerate(keys)
        if not text or (mostly_numbered and filled[index] == 1 and not numbered[index])
    }
    table.skip(reasons)


def _refuse_contradictions(table: Table, key: str) -> None:
    """Refuse a table that lists one key in two rows that differ."""
    first_index: dict[str, int] = {}
    rows = list(zip(*map(table.texts, table.columns), strict=True))
    for index, number in enumerate(table.texts(key)):
        if rows[earlier := first_index.setdefault(number, index)] != rows[index]:
            raise InputError(
                "table.listed_differently",
                location=table.place(index, key),
                cell=table.quote(index, key),
                earlier=table.place(earlier),
            )
