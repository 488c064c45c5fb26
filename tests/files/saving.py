"""Saves a table in the ways that people and their programs do."""

import csv
import io
import json

import openpyxl


def delimited(rows, delimiter=",", newline="\n", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline, **dialect).writerows(rows)
    return text.getvalue()


def objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def json_lines(rows, **options):
    return "".join(json.dumps(record, ensure_ascii=False, **options) + "\n" for record in objects(rows))


def workbook(rows=None, *, edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, cells in (sheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(title)
        for row in cells:
            sheet.append(row)
    if edit:
        edit(book)
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
