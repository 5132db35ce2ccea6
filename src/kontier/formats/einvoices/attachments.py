"""The files that an e-invoice embeds, such as its own PDF or a time sheet."""

import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from kontier.domain.files import Source
from kontier.domain.problems import InputError
from kontier.domain.readable import Attachment
from kontier.formats import limits
from kontier.formats.einvoices.wrappers import decode_base64
from kontier.formats.einvoices.xml import Element, FieldPaths, local_name
from kontier.formats.sources import unpack

_HOLDERS = ("{*}AdditionalDocumentReference", "{*}AdditionalReferencedDocument", "{*}Allegati")
_FIELDS = FieldPaths(
    ubl="Attachment/EmbeddedDocumentBinaryObject",
    cii="AttachmentBinaryObject",
    description="DocumentDescription|Name",
)
_ITALIAN_FIELDS = FieldPaths(
    content="Attachment",
    name="NomeAttachment",
    format="FormatoAttachment",
    compression="AlgoritmoCompressione",
    description="DescrizioneAttachment",
)
_GZIP_START = b"\x1f\x8b"
_LONGEST_NAME = 150


class EmbeddedFile(NamedTuple):
    """An attachment and the element that holds its bytes, which are decoded only on demand."""

    attachment: Attachment
    element: Element
    compression: str = ""

    def opened(self) -> Source:
        """The file. One that was compressed on its own is unpacked."""
        source = Source(self.attachment.name, decode_base64((self.element.text or "").encode()))
        if not self.compression:
            return source
        if source.content.startswith(_GZIP_START):
            return Source(source.name.removesuffix(".gz"), _gunzip(source.content))
        members = list(islice(unpack(source), 2))
        if len(members) == 1 and isinstance(members[0], Source) and members[0] != source:
            return Source(_file_name(members[0].name), members[0].content)
        if members == [source] and source.content.startswith(b"%PDF"):  # it was not compressed after all
            return source
        return Source(_with_extension(source.name, self.compression), source.content)


def embedded_files(root: Element) -> list[EmbeddedFile]:
    """Every embedded file under the root, numbered from 1."""
    return [
        EmbeddedFile(
            Attachment(number, _file_name(name) or f"attachment-{number}", description), element, compression
        )
        for number, (name, description, element, compression) in enumerate(_found(root), 1)
    ]


def _found(root: Element) -> Iterator[tuple[str, str, Element, str]]:
    for holder in root.iter(*_HOLDERS):
        is_italian = local_name(holder) == "Allegati"
        fields = (_ITALIAN_FIELDS if is_italian else _FIELDS).find(holder)
        for element in (fields.values[name] for name in ("content", "ubl", "cii") if name in fields.values):
            name = element.get("filename") or fields.optional_text("name")
            if name and "." not in name:
                name = _with_extension(name, fields.optional_text("format"))
            yield name, fields.optional_text("description"), element, fields.optional_text("compression")


def _file_name(path: str) -> str:
    """The last part of a path, without the invisible characters that can disguise an extension."""
    name = path.replace("\\", "/").rpartition("/")[2]
    return "".join(filter(str.isprintable, name)).strip()[-_LONGEST_NAME:]


def _with_extension(name: str, extension: str) -> str:
    suffix = f".{extension.lower()}"
    return name + suffix if extension.isalnum() and not name.lower().endswith(suffix) else name


def _gunzip(content: bytes) -> bytes:
    unpacker = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    try:
        unpacked = unpacker.decompress(content, limits.INVOICE_BYTES + 1)
    except zlib.error:
        raise InputError("einvoice.attachment_damaged") from None
    limits.check_size(len(unpacked), limits.INVOICE_BYTES)
    if not unpacker.eof:
        raise InputError("einvoice.attachment_damaged")
    return unpacked
