"""Tables of a fictional firm, as text and as workbooks."""

import datetime
import io
import zipfile
from xml.sax.saxutils import escape

import xlsxwriter

from kontier.domain.files import ReadOptions, Source, TableOptions
from kontier.formats.tables.reading import read_table
from kontier.i18n.languages import Interface
from kontier.i18n.localizer import Localizer, activated


def read(content, role=None, remembered=None, **options):
    """What a table holds: given as bytes, or as its lines."""
    content = content if isinstance(content, bytes) else "\n".join([*content, ""]).encode()
    return read_table(Source("t.csv", content), ReadOptions(role, TableOptions(**options), remembered or {}))


def good(content, role=None, **options):
    contents = read(content, role, **options)
    assert contents.problem is None, contents.problem
    return contents


def refusal(content, role=None, **options):
    """The table's problem, as the command line words it."""
    return for_command_line(read(content, role, **options).problem)


def for_command_line(problem):
    with activated(Localizer(interface=Interface.CLI)):
        return str(problem)


def lines_of(contents):
    return [line for invoice in contents.invoices for line in invoice.lines]


def flat(contents):
    return [
        (invoice.number, invoice.date, invoice.supplier.name, line.description, line.amount, line.account)
        for invoice in contents.invoices
        for line in invoice.lines
    ]


def booked(contents, role="expense"):
    """Each entry's postings of one role, as (number, supplier, account, amount)."""
    return [
        (
            entry.number,
            entry.supplier.name or entry.supplier.creditor,
            posting.account,
            f"{posting.amount:.2f}",
        )
        for entry in contents.entries
        for posting in entry.postings
        if posting.role == role
    ]


def xlsx(*sheets, stray=None):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if stray:
            sheet.write(stray, "x")
    return content.getvalue()


def ods(rows, more=""):
    body = "".join(f"<table:table-row>{''.join(map(_ods_cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    return packed(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}></manifest:manifest>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="One">{body}{more}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def packed(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _ods_cell(value):
    if isinstance(value, datetime.date):
        kind = f'"date" office:date-value="{value}"'
    else:
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    return (
        f"<table:table-cell office:value-type={kind}><text:p>{escape(str(value))}</text:p></table:table-cell>"
    )
