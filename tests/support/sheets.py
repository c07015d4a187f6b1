"""Reading an Excel file back."""

import io

import openpyxl


def sheet_of(content):
    """A dictionary of cells for each row."""
    header, *lines = openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows()
    return [{name.value: cell for name, cell in zip(header, line, strict=True)} for line in lines]


def sheet_text(content):
    return " ".join(str(cell.value) for line in sheet_of(content) for cell in line.values())
