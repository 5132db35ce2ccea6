"""How much input is accepted. Every limit lies well above what accountants really bring."""

from kontier.domain.problems import InputError
from kontier.i18n.messages import Message

MEGABYTE = 1024 * 1024

FILE_BYTES = 500 * MEGABYTE
INVOICE_BYTES = 200 * MEGABYTE  # SdI takes 5 MB, Peppol 100 MB and Germany's federal portal 200 MB
UNPACKED_BYTES = 2000 * MEGABYTE
ZIP_FILES = 200_000
ZIP_DEPTH = 3
PDF_STREAM_BYTES = 70 * MEGABYTE
WRAPPER_DEPTH = 6
XML_DEPTH = 100
XML_TAGS = 4_000_000
CELL_CHARACTERS = 32_767  # what a spreadsheet's cell holds
AMOUNT_DIGITS = 13
CASCADING_DISCOUNTS = 20
TABLE_ROWS = 3_000_000
TABLE_COLUMNS = 1_000
TABLE_CELLS = 30_000_000  # rows times columns, blank cells included
SPREADSHEET_BYTES = 600 * MEGABYTE  # unpacked


def check_size(size: int, limit: int, subject: Message | None = None) -> None:
    """Refuse a file, or the `subject` that was measured, if it is larger than its limit in bytes."""
    if size > limit:
        raise InputError(
            "limit.too_large", subject=subject or Message("limit.file"), megabytes=limit // MEGABYTE
        )
