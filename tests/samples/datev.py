"""DATEV files of a fictional client, written without Kontier's own writer."""

from kontier.domain.files import Source


def header(kind="21;Buchungsstapel;13", start="20250101", length=4, chart="03", mark="EXTF"):
    """A DATEV file's header line."""
    client = f"1001;42;{start};{length}"
    return f'"{mark}";700;{kind};20250801120000000;;"RE";"";"";{client};;;"";"";1;0;0;"EUR";;"";;;"{chart}"'


def row(amount, side, account, contra, key="", day="1403", number="R-1", text="Ware", foreign=";;;"):
    return f'{amount};"{side}";{foreign};{account};{contra};"{key}";{day};"{number}";"";;"{text}"'


def bookings(*rows, name="EXTF_Buchungsstapel.csv", **settings):
    """A Buchungsstapel file."""
    headings = "Umsatz;S/H;WKZ;Kurs;Basis;WKZ;Konto;Gegenkonto;BU;Datum;Beleg 1;Beleg 2;Skonto;Text"
    return _file(name, header(**settings), headings, *rows)


def creditors(*pairs):
    """A file of creditors."""
    rows = (f'{number};"{name}";"";"";"";"";"2"' for number, name in pairs)
    headings = "Konto;Name;Gegenstand;Nachname;Vorname;Name;Typ"
    return _file("EXTF_Kreditoren.csv", header("16;Debitoren/Kreditoren;5"), headings, *rows)


def account_names(*rows):
    """A file of account names."""
    return _file("EXTF_Konten.csv", header("20;Kontenbeschriftungen;3"), "Konto;Name;Sprache;Lang", *rows)


def _file(name, *lines):
    return Source(name, "\r\n".join([*lines, ""]).encode("cp1252"))
