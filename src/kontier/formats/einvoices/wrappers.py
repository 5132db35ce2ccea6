"""Recognising an e-invoice by its first bytes, and opening what wraps it."""

import binascii
import re
from dataclasses import replace
from enum import StrEnum

from kontier.domain.files import Contents, Source
from kontier.domain.problems import InputError
from kontier.formats import limits


class Wrapper(StrEnum):
    """A file's outermost format."""

    XML = "xml"
    SIGNATURE = "p7m"
    BASE64 = "base64"
    PDF = "pdf"
    IMAGE = "image"


_HEAD = 2048
_BLANK = rb"(?:\xef\xbb\xbf)*\s*"
_EIGHT_BIT_START = re.compile(_BLANK + rb"<(?!\0)")
_WEB_TABLE = re.compile(_BLANK + rb"(?:<[?!][^>]*>\s*)*<(?:html|table|Workbook)[\s>]", re.IGNORECASE)
_ARMOUR = re.compile(rb"-----(?:BEGIN|END) [A-Z0-9 #]{1,40}-----")
_SIGNED_DATA = re.escape(bytes.fromhex("06092a864886f70d010702"))
_UTF_16_XML = rb"\xff\xfe(?:\s\0)*<\0|\xfe\xff(?:\0\s)*\0<|<\0\?\0|\0<\0\?"
_STARTS = {
    Wrapper.XML: _BLANK + rb"<(?:[?!]|[A-Za-z_][\w.:-]*(?:\s|/>|>\s*<))|" + _UTF_16_XML,
    Wrapper.SIGNATURE: rb"\x30.{1,6}" + _SIGNED_DATA,
    Wrapper.PDF: rb"(?:.{0,1000}\n)?" + _BLANK + rb"%PDF-\d",
    Wrapper.IMAGE: rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|mif1|avif)",
    Wrapper.BASE64: _BLANK + rb"(?:" + _ARMOUR.pattern + rb"\s*)?(?P<head>[A-Za-z0-9+/]{32})",
}
_PATTERNS = {wrapper: re.compile(start, re.DOTALL) for wrapper, start in _STARTS.items()}


def recognise(content: bytes) -> Wrapper | None:
    """What these bytes are, or None for anything that may be a table."""
    for wrapper, pattern in _PATTERNS.items():
        if match := pattern.match(content, 0, _HEAD):
            is_plain_text = wrapper is Wrapper.BASE64 and not recognise(binascii.a2b_base64(match["head"]))
            return None if is_plain_text else wrapper
    return None


def read_wrapped(source: Source, wrapper: Wrapper) -> Contents:
    """The invoices inside. A PDF or an image that gives none keeps that as its `format`."""
    try:
        limits.check_size(len(source.content), limits.INVOICE_BYTES)
        return _unwrap(source.name, source.content, wrapper, depth=0)[0]
    except InputError as error:
        return Contents(source.name, wrapper.value, problem=error.problem.at(source.name))


def invoice_xml(source: Source) -> bytes:
    """The bare XML of an e-invoice, or no bytes for any other file."""
    try:
        contents, xml = _unwrap(source.name, source.content, recognise(source.content), depth=0)
    except InputError:
        return b""
    return xml if contents.invoices else b""


def _unwrap(name: str, content: bytes, wrapper: Wrapper | None, depth: int) -> tuple[Contents, bytes]:
    """Decode and unsign the content until XML or a PDF appears, and give what it holds with its XML."""
    if depth > limits.WRAPPER_DEPTH:
        raise InputError("limit.wrapper_depth", limit=limits.WRAPPER_DEPTH)
    match wrapper:
        case Wrapper.XML if _WEB_TABLE.match(content, 0, _HEAD):
            raise InputError("file.web_page")
        case Wrapper.XML:
            return _read_padded_xml(name, content)
        case Wrapper.PDF:
            return _read_pdf(name, content)
        case Wrapper.IMAGE:
            raise InputError("einvoice.image_without_data")
        case Wrapper.BASE64:
            inner = decode_base64(content)
        case Wrapper.SIGNATURE:
            from kontier.formats.einvoices.signatures import signed_content

            inner = signed_content(content)
        case None:
            raise InputError("einvoice.unknown_signed_content")
    return _unwrap(name, inner, recognise(inner), depth + 1)


def _read_padded_xml(name: str, content: bytes) -> tuple[Contents, bytes]:
    from kontier.formats.einvoices.syntaxes import read_xml

    if match := _EIGHT_BIT_START.match(content):  # mail programs and editors add padding, and XML allows none
        content = content[match.end() - 1 :].rstrip(b"\0\x1a \t\r\n")
    return read_xml(name, content), content


def _read_pdf(name: str, content: bytes) -> tuple[Contents, bytes]:
    from kontier.formats.einvoices.pdf import embedded_xml, no_invoice_data

    for xml, is_the_invoice in embedded_xml(content):
        try:
            contents, bare_xml = _read_padded_xml(name, xml)
        except InputError:
            if is_the_invoice:
                raise
            continue
        if contents.invoices:
            return replace(contents, format=f"{contents.format} in pdf"), bare_xml
    raise no_invoice_data()


def decode_base64(content: bytes) -> bytes:
    """The bytes that base64 text stands for, with or without PEM's lines around it."""
    try:
        return binascii.a2b_base64(_ARMOUR.sub(b"", content) + b"==")  # some producers leave the padding off
    except binascii.Error:
        raise InputError("einvoice.base64_damaged") from None
