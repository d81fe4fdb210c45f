"""Workbooks, as other libraries write them."""

import io

import openpyxl
from odf import opendocument
from odf import table as odf_table
from odf import text as odf_text


def as_xlsx(rows, **more_sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, sheet_rows in {"Party": rows, **more_sheets}.items():
        page = book.create_sheet(name)
        page.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in sheet_rows:
            page.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def as_ods(rows):
    page = odf_table.Table(name="Party")
    for row in rows:
        line = odf_table.TableRow(parent=page)
        for value in row:
            if isinstance(value, str):
                odf_text.P(text=value, parent=odf_table.TableCell(valuetype="string", parent=line))
            else:
                odf_table.TableCell(valuetype="float", value=value, parent=line)
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(page)
    file = io.BytesIO()
    book.write(file)
    return file.getvalue()
