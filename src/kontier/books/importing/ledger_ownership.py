"""Refusing another client's ledger file, and taking over the settings of the client's own."""

from dataclasses import replace

from sqlalchemy import Connection

from kontier.domain.files import Contents, Source
from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import Problem
from kontier.domain.profile_findings import ProfileCorrections
from kontier.formats.datev.header import is_header, read_header
from kontier.formats.tables.delimited import decode, top_rows
from kontier.store import client_facts
from kontier.store.state import LEDGER_SETTING, get_setting


def foreign_ledger_problem(connection: Connection, source: Source, contents: Contents) -> Problem | None:
    """Why a file is not this client's, if its header or a FEC's name says so."""
    if siren := client_facts.siren_in(source.name):
        return _other_company(connection, siren, source.name)
    stated = contents.ledger or _header_settings(source, contents)
    own = stated and get_setting(connection, LEDGER_SETTING, LedgerSettings)
    if not (stated and own and _names_client(stated) and _names_client(own)):
        return None
    if (stated.adviser, stated.client) == (own.adviser, own.client):
        return None
    return Problem(
        "profile.other_clients_file",
        file=source.name,
        adviser=stated.adviser,
        client=stated.client,
        own_adviser=own.adviser,
        own_client=own.client,
    )


def settings_after(connection: Connection, stated: LedgerSettings) -> LedgerSettings:
    """The ledger's settings once a file with these is imported. The later fiscal year decides."""
    known: LedgerSettings = get_setting(connection, LEDGER_SETTING, LedgerSettings) or stated
    later, earlier = (
        (known, stated) if stated.fiscal_year_start < known.fiscal_year_start else (stated, known)
    )
    numbered = stated if _names_client(stated) else known
    return replace(
        later, adviser=numbered.adviser, client=numbered.client, chart=later.chart or earlier.chart
    )


def _names_client(ledger: LedgerSettings) -> bool:
    """Programs that do not know the numbers write zeros."""
    return bool(ledger.adviser and ledger.client)


def _header_settings(source: Source, contents: Contents) -> LedgerSettings | None:
    """A file of accounts or creditors that names no chart brings no settings, but still names its client."""
    if not contents.format.startswith(client_facts.DATEV_FORMAT):
        return None
    header = next(filter(is_header, top_rows(decode(source.content), ";")), None)
    return read_header(header).ledger if header else None


def _other_company(connection: Connection, siren: str, file: str) -> Problem | None:
    corrections = get_setting(connection, client_facts.PROFILE_SETTING, ProfileCorrections)
    if corrections and siren in (corrections.tax_code or ""):
        return None
    known = client_facts.fec_sirens(connection)
    if not known or siren in known:
        return None
    return Problem("profile.other_companys_file", file=file, siren=siren, own=sorted(known))
