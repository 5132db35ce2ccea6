"""Measuring a zipped workbook before it is opened.

The library fills the whole rectangle up to the farthest cell, and copies a text for every cell that uses
it. A small file could thus take all memory, which would end the process instead of raising an error.
"""

import io
import re
import zipfile
from collections import Counter

from kontier.domain.problems import InputError
from kontier.formats.limits import SPREADSHEET_BYTES, check_size
from kontier.formats.tables.delimited import check_extent
from kontier.i18n.messages import Message

_UNPACKED = Message("limit.unpacked_spreadsheet")
_COLUMN_LETTERS = re.compile(rb"""r=["']([A-Za-z]+)[0-9]+["'][^>]*+(?<!/)>""")
_ROW_NUMBER = re.compile(rb"""r=["'][A-Za-z]*+([0-9]+)["'][^>]*+(?<!/)>""")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^>]*+><(?:\w+:)?v>([0-9]{1,9})<""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["']([0-9]{1,18})""")


def check_workbook(content: bytes) -> None:
    """Refuse an xlsx or ods file that would unpack, or spread out, beyond the limits."""
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), SPREADSHEET_BYTES, _UNPACKED)
        parts = {name.lower(): archive.read(name) for name in archive.namelist()}
    if "xl/workbook.bin" in parts:
        raise InputError("table.binary_workbook")
    if "content.xml" in parts:
        _check_ods(parts["content.xml"])
    sheets = [part for part in parts.values() if b"sheetData" in part]
    for sheet in sheets:
        _check_xlsx_sheet(sheet)
    _check_shared_texts(parts.get("xl/sharedstrings.xml", b""), sheets)


def _check_xlsx_sheet(xml: bytes) -> None:
    """Refuse a sheet whose farthest cell lies beyond the limits."""
    letters = set(_COLUMN_LETTERS.findall(xml))
    columns = max(map(_column_number, letters), default=0)
    if not letters:  # positions are optional: cells then simply follow each other
        columns = max(row.count(b"<c") for row in xml.split(b"<row")[1:] or [b""])
    rows = max(map(int, set(_ROW_NUMBER.findall(xml))), default=0)
    check_extent(rows or xml.count(b"<row"), columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters.upper()[::-1][:8]))


def _check_shared_texts(xml: bytes, sheets: list[bytes]) -> None:
    """Refuse a workbook whose shared texts, copied for every use, would be too large."""
    lengths = dict(enumerate(map(len, re.split(rb"<(?:\w+:)?si[\s/>]", xml)[1:])))
    if (
        max(lengths.values(), default=0) * sum(sheet.count(b"v>") // 2 for sheet in sheets)
        > SPREADSHEET_BYTES
    ):
        uses = Counter(int(index) for sheet in sheets for index in _SHARED_TEXT_USE.findall(sheet))
        size = sum(lengths.get(index, 0) * count for index, count in uses.items())
        check_size(size, SPREADSHEET_BYTES, _UNPACKED)


def _check_ods(xml: bytes) -> None:
    """Refuse an ods file that is too large once its repeated rows and cells are expanded."""
    row = row_repeats = column = widest = size = 0
    for tag in _ODS_TAG.finditer(xml):
        repeats = int(match[1]) if (match := _ODS_REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            row = widest = 0
        elif tag[1] == b"table-row":
            row, row_repeats, column = row + repeats, repeats, 0
        else:
            column += repeats
            if b"value" in tag[2]:
                widest = max(widest, column)
                check_extent(row, widest)
                if repeats * row_repeats > 1:
                    size += repeats * row_repeats * (xml.find(b"table-cell", tag.end()) - tag.start())
    check_size(size, SPREADSHEET_BYTES, _UNPACKED)
