"""The limits on imported data that an interface also enforces, before it hands the data over."""

from kontier.formats.limits import CELL_CHARACTERS, FILE_BYTES, MEGABYTE

__all__ = ["CELL_CHARACTERS", "FILE_BYTES", "MEGABYTE"]
