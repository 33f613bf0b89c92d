"""Finds the pipe tables of a text.

A Markdown library would silently drop surplus cells, skip code fences and run a table on into the prose below it.
"""

import html
import re

from schemas.cells import is_quantity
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
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}+|_{1,3}+|`)(?=\S)([^*`]{1,200}?)(?<=\S)\1(?![\w*])")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w{1,8};")
_LONGEST_TITLE = 200


def find_markdown(text: str, limits: Limits) -> list[Grid]:
    """Return each pipe table, or table drawn with box characters, with its cells as plain text."""
    for bar in _BARS:
        text = text.replace(bar, "|")
    if "|" not in text or not _RULE_BELOW_A_LINE.search(text):
        return []
    check_lines(text, "|", limits)
    lines = [line.strip().lstrip("> ") for line in text.split("\n")] + ["", ""]
    grids: list[Grid] = []
    title, index = "", 0
    while index < len(lines) - 2:
        if _is_header(lines, index):
            check(len(grids) + 1, MOST_TABLES, "tables")
            grid, index = _read_table(lines, index, title)
            grids.append(grid)
            title = ""
            continue
        if lines[index].startswith("#") and len(lines[index]) <= _LONGEST_TITLE:
            title = _plain(lines[index].strip("# "))
        index += 1
    return grids


def _is_rule(line: str) -> bool:
    return _IS_RULE.fullmatch(line) is not None and _HAS_A_JOINT.search(line) is not None


def _is_header(lines: list[str], index: int) -> bool:
    return "|" in lines[index] and _is_rule(lines[index + 1]) and not _is_rule(lines[index])


def _read_table(lines: list[str], start: int, title: str) -> tuple[Grid, int]:
    """Return the table whose header is at `start`, and the index of the line after it."""
    header = _cells(lines[start])
    is_drawn = _DRAWN.search(lines[start + 1]) is not None  # such a table may have a rule below every row
    rows: list[list[str]] = []
    places: list[int] = []
    index = start + 2
    while index < len(lines) - 2:
        line = lines[index]
        if "|" not in line and line and not _is_rule(line):
            break
        # A gap doesn't end the table if rows of the same width go on below it: those would be lost unseen.
        if not lines[index - 1] and line and (_is_header(lines, index) or len(_cells(line)) != len(header)):
            break
        if not is_drawn and _is_header(lines, index) and not any(map(is_quantity, _cells(line))):
            break
        if line and not _is_rule(line):
            rows.append(_cells(line))
            places.append(index + 1)
        index += 1
    return Grid(title, header, rows, places), index


def _cells(line: str) -> list[str]:
    inner = line.removeprefix("|")
    if not inner.endswith("\\|"):
        inner = inner.removesuffix("|")
    cells = list(map(str.strip, _PIPE.split(inner) if "\\" in inner else inner.split("|")))
    return list(map(_plain, cells)) if _HAS_MARKUP.search(inner) else cells


def _plain(cell: str) -> str:
    """Return what a reader of the rendered cell would see. Struck-out text keeps its tildes: it is no result."""
    if not _HAS_MARKUP.search(cell):
        return cell
    cell = _TAG.sub(lambda tag: " " if tag[1] else "", _LINK.sub(r"\1", cell))
    cell = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", cell.replace("**", "") if cell.count("**") == 2 else cell))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPED.sub(r"\1", cell)).strip()
