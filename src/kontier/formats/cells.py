"""Keeping users' text from being run as a formula by a spreadsheet."""

from kontier.domain.spreadsheet_cells import inert

__all__ = ["inert"]
