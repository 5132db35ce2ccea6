"""Taking the invoice's XML out of a ZUGFeRD or Factur-X PDF."""

import io
import logging
from collections.abc import Iterator

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError
from pypdf.generic import EmbeddedFile

from kontier.domain.problems import InputError
from kontier.formats import limits
from kontier.i18n.messages import Message

_STANDARD_NAMES = ("factur-x.xml", "zugferd-invoice.xml", "xrechnung.xml")
_MOST_TO_TRY = 10

# pypdf remarks on every flaw that it works around, which tells an accountant nothing.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def no_invoice_data() -> InputError:
    """The error for a PDF that holds only pages."""
    return InputError("einvoice.pdf_without_data")


def embedded_xml(content: bytes) -> Iterator[tuple[bytes, bool]]:
    """Each attached XML file, and whether it has a standard name for the invoice. Those come first."""
    try:
        attached = [(_attachment_name(file), file) for file in PdfReader(io.BytesIO(content)).attachment_list]
        attached.sort(key=lambda pair: pair[0] not in _STANDARD_NAMES)
        for name, file in [pair for pair in attached if pair[0].endswith(".xml")][:_MOST_TO_TRY]:
            xml = file.content
            limits.check_size(len(xml), limits.PDF_STREAM_BYTES, Message("limit.unpacked_pdf_part"))
            yield xml, name in _STANDARD_NAMES
    except InputError:
        raise
    except (FileNotDecryptedError, DependencyError):
        raise InputError("einvoice.pdf_encrypted") from None
    except LimitReachedError:
        megabytes = limits.PDF_STREAM_BYTES // limits.MEGABYTE
        raise InputError("limit.pdf_part", megabytes=megabytes) from None
    except Exception:  # a damaged file makes pypdf raise nearly every built-in error
        raise InputError("einvoice.pdf_damaged") from None


def _attachment_name(file: EmbeddedFile) -> str:
    """An attachment's key or its file name, whichever looks more like an invoice's."""
    names = [str(name).lower() for name in (file.alternative_name, file.name) if name]
    return min(names, key=lambda name: (name not in _STANDARD_NAMES, not name.endswith(".xml")), default="")
