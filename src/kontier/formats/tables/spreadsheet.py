"""Workbooks (xlsx, xls, ods) as rows of cells."""

import datetime
import io
from decimal import Decimal

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from kontier.domain.problems import InputError
from kontier.formats.tables.delimited import NumericCell, Sheet, check_extent
from kontier.formats.tables.workbook_size import check_workbook

_FLOAT_DIGITS = 15


def read_sheets(content: bytes) -> list[Sheet]:
    """The visible worksheets. Dates become ISO dates, and numbers keep the digits that the sheet shows."""
    try:
        check_workbook(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            return [
                _read_sheet(workbook, sheet.name)
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
    except PasswordError as error:
        raise InputError("table.spreadsheet_encrypted") from error
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is no `Exception`
        raise InputError("table.spreadsheet_damaged") from error


def _read_sheet(workbook: CalamineWorkbook, name: str) -> Sheet:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.end is None:
        return Sheet(name, [])
    check_extent(sheet.end[0] + 1, sheet.end[1] + 1)
    rows = sheet.to_python(skip_empty_area=False)
    return Sheet(name, [[cell if type(cell) is str else _cell_text(cell) for cell in row] for row in rows])


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        shown = f"{cell:.{_FLOAT_DIGITS}g}"
        return NumericCell(f"{Decimal(shown):f}" if "e" in shown else shown)
    return cell.date().isoformat() if isinstance(cell, datetime.datetime) else str(cell)
