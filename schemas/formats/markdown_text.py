"""Finds the pipe tables of a text.

A Markdown library would silently drop surplus cells, skip code fences and run a table on into the prose below it.
"""

import html
import re
from typing import NamedTuple

from schemas.cells import is_blank, is_quantity
from schemas.event import Limits
from schemas.formats.grids import Grid
from schemas.formats.limits import MOST_TABLES, check, check_lines

_BARS = "│┃║"
_RULE = r"[ \t>]*+(?=[^\n]*?[-=─━═])[-=:|+ \t–—\u2500-\u257f]++"
_RULE_BELOW_A_LINE = re.compile(rf"\n{_RULE}(?![^\n])")
_IS_RULE = re.compile(_RULE)
_HAS_A_JOINT = re.compile(r"[|+\u2502-\u254f\u2551-\u257f]")
_DRAWN = re.compile(r"[+\u2500-\u257f]")
_PIPE = re.compile(r"(?<!\\)\|")
_HAS_MARKUP = re.compile(r"[*`\[<&\\]|(?<![^\s|])_")
_LINK = re.compile(r"!?\[([^\[\]]*+)\]\((?:[^()]|\([^()]*+\))*+\)|\[\^\w++\]")
_TAG = re.compile(
    r"<sup>[^<]*+</sup>|</?(?:b|strong|i|em|u|code|span|a|sub|mark|ins)(?: [^<>]*+)?>|(<br ?/?>)", re.IGNORECASE
)
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}+|`)(?=\S)([^*`]++)(?<=\S)\1(?![\w*])")
_CODE = re.compile(r"`([^`]++)`")
_UNDERLINED = re.compile(r"\A(_{1,2})([^_](?:.*[^_])?)\1\Z")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w{1,8};")
_LONGEST_TITLE = 200


class _Line(NamedTuple):
    number: int
    text: str


def find_markdown(text: str, limits: Limits) -> list[Grid]:
    """Return each pipe table, or table drawn with box characters, with its cells as plain text."""
    for bar in _BARS:
        text = text.replace(bar, "|")
    if "|" not in text or not _RULE_BELOW_A_LINE.search(text):
        return []
    check_lines(text, "|", limits)
    stripped = (line.strip().lstrip("> ") for line in text.split("\n"))
    lines = [_Line(number, line) for number, line in enumerate(stripped, 1) if line] + [_Line(0, "")]
    _check_size([line.text for line in lines if "|" in line.text and not _is_rule(line.text)], limits)
    grids: list[Grid] = []
    title, index = "", 0
    while index < len(lines) - 1:
        line = lines[index].text
        if _is_header(lines, index):
            grid, is_drawn = Grid(title, _cells(line), [], []), _DRAWN.search(lines[index + 1].text) is not None
            title, index = "", _read_rows(grid, lines, index + 2, is_drawn)
            # A program draws its tables evenly, so an uneven drawing, like that of nvidia-smi, is a picture.
            if not is_drawn or (grid.rows and all(len(row) == len(grid.header) > 1 for row in grid.rows)):
                grids.append(grid)
            check(len(grids), MOST_TABLES, "tables")
            continue
        if line.startswith("#") and len(line) <= _LONGEST_TITLE:
            title = plain_text(line.strip("# "))
        index += 1
    return grids


def _check_size(rows: list[str], limits: Limits) -> None:
    """Refuse before markup is taken from cells, which is the slow part."""
    check(len(rows) - MOST_TABLES, limits.rows, "rows")
    for row in rows:
        check(row.count("|") - row.count("\\|") - 1, limits.fields, "fields in a table")
        if len(row) > limits.cell_length:
            check(max(map(len, _PIPE.split(row))), limits.cell_length, "characters in a cell")


def _is_rule(line: str) -> bool:
    return _IS_RULE.fullmatch(line) is not None and _HAS_A_JOINT.search(line) is not None


def _is_header(lines: list[_Line], index: int) -> bool:
    return "|" in lines[index].text and _is_rule(lines[index + 1].text) and not _is_rule(lines[index].text)


def _read_rows(grid: Grid, lines: list[_Line], start: int, is_drawn: bool) -> int:
    """Add the rows from `start` on to a grid, and return the index of the line after them."""
    for index in range(start, len(lines) - 1):
        number, line = lines[index]
        if _is_rule(line):
            continue
        cells = _cells(line)
        # A gap doesn't end a table whose rows go on below it: those would be lost unseen.
        after_gap = number > lines[index - 1].number + 1
        if "|" not in line or (after_gap and len(cells) != len(grid.header)):
            return index
        if _is_header(lines, index):  # or a row with a rule below it
            above_dashes = lines[index + 1].text.startswith("| - |")
            has_results = any(is_quantity(cell) or is_blank(cell) for cell in cells)
            if after_gap or not (is_drawn or above_dashes or has_results):
                return index
        if any(cells):
            grid.rows.append(cells)
            grid.places.append(number)
    return len(lines)


def _cells(line: str) -> list[str]:
    inner = line.removeprefix("|")
    if not inner.endswith("\\|"):
        inner = inner.removesuffix("|")
    cells = list(map(str.strip, _PIPE.split(inner) if "\\" in inner else inner.split("|")))
    return list(map(plain_text, cells)) if _HAS_MARKUP.search(inner) else cells


def plain_text(cell: str) -> str:
    """Return what a reader of the rendered cell would see. Struck-out text keeps its tildes: it is no result."""
    if not _HAS_MARKUP.search(cell):
        return cell
    if code := _CODE.fullmatch(cell):
        return code[1].replace("\\|", "|").strip()
    cell = _TAG.sub(lambda tag: " " if tag[1] else "", _LINK.sub(r"\1", cell))
    if cell.count("**") == 2:
        cell = cell.replace("**", "")
    cell = _UNDERLINED.sub(r"\2", _EMPHASIS.sub(r"\2", cell))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPED.sub(r"\1", cell)).strip()
