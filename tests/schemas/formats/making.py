"""Makes files for the readers' tests, and reads them back. All figures are made up."""

import io

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from schemas.problems import RefusedError
from schemas.reading import read

ROWS = [{"model": "red", "ms": 12.5}, {"model": "blue", "ms": 1234.5}]


def document(content, **options):
    return read(content if isinstance(content, bytes) else content.encode(), **options)


def table(content, **options):
    (only,) = document(content, **options).tables
    return only


def rows(content, **options):
    return [row for each in document(content, **options).tables for row in each.rows()]


def warnings(content):
    return "\n".join(map(str, document(content).warnings))


def refusal(content, kind=RefusedError, **options):
    with pytest.raises(kind) as caught:
        document(content, **options)
    return str(caught.value)


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    if edit:
        edit(book.worksheets[0])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def parquet_file(columns, **options):
    file = io.BytesIO()
    parquet.write_table(pyarrow.table(columns), file, **options)
    return file.getvalue()
