"""Makes workbooks with other people's libraries, or from XML where a test needs what those never write."""

import io
import zipfile

import openpyxl
import xlwt
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.defined_name import DefinedName


def xlsx(sheets, names=None, from_1904=False, adjust=None):
    """`sheets` maps each name to its rows."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    if from_1904:
        book.epoch = CALENDAR_MAC_1904
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for name, cells in (names or {}).items():
        book.defined_names.append(DefinedName(name, attr_text=cells))
    if adjust:
        adjust(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def xls(sheets):
    book = xlwt.Workbook()
    for title, rows in sheets.items():
        sheet = book.add_sheet(title)
        for down, row in enumerate(rows):
            for across, value in enumerate(row):
                sheet.write(down, across, value)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def from_xml(rows, doctype=""):
    """A workbook whose one sheet has this XML for its rows."""
    plain = zipfile.ZipFile(io.BytesIO(xlsx({"s": [[1]]})))
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in plain.namelist():
            own = f"{doctype}<worksheet><sheetData>{rows}</sheetData></worksheet>"
            archive.writestr(name, own if name.endswith("sheet1.xml") else plain.read(name))
    return saved.getvalue()


def claiming_size(book, size):
    """The workbook, with a directory which says that its sheet expands to this size."""
    plain = zipfile.ZipFile(io.BytesIO(book))
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in plain.namelist():
            archive.writestr(name, plain.read(name))
        archive.getinfo("xl/worksheets/sheet1.xml").file_size = size
    return saved.getvalue()
