"""The refusals of a file that is past a limit, made before the work that the limit guards against."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from schemas.event import Limits
from schemas.problems import TooLargeError
from schemas.tables import Table

MOST_PROBLEMS = 50
"""A reader stops looking for further faults after this many."""
LONGEST_NAME = 1_000
MOST_TABLES = 500
_ROOM_FOR_PROSE = 10_000


def too_many(most: int, what: str, where: str = "") -> TooLargeError:
    """Return the refusal of a file that has more than `most` of something."""
    message = f"The file has more than {most:,} {what}, which is the limit. Send only the results that count."
    return TooLargeError.at(where, message)


def check(count: float, most: int, what: str, where: str = "") -> None:
    """Refuse a file that has more than `most` of something."""
    if count > most:
        raise too_many(most, what, where)


def check_shape(rows: int, fields: int, limits: Limits) -> None:
    """Refuse a table of this size before it is built."""
    check(rows, limits.rows, "rows")
    check(fields, limits.fields, "fields in a table")
    check(rows * fields, limits.cells, "cells")


def check_lines(text: str, separator: str, limits: Limits) -> None:
    """Refuse a text before it is split into cells. Empty lines, titles and margins get some room."""
    check((text.count("\n") - _ROOM_FOR_PROSE) / 2, limits.rows, "rows")
    check(text.count(separator) - limits.rows, limits.cells, "cells")


def check_unpacked(size: int, limits: Limits) -> None:
    """Refuse a file that holds too much once what it packs or shares is written out."""
    check(size, limits.unpacked_bytes, "bytes when unpacked")


def check_tables(tables: list[Table], limits: Limits) -> None:
    """Hold finished tables to every limit. A list or text that many rows share counts once for each."""
    check(len(tables), MOST_TABLES, "tables")
    check(sum(map(len, tables)), limits.rows, "rows")
    cells = characters = 0
    for table in tables:
        check_shape(len(table), len(table.columns), limits)
        for name, column in table.columns.items():
            check(len(name), LONGEST_NAME, "characters in a field's name", table.name)
            values: list[Any] = column
            cells += len(values)
            while values:
                kinds = set(map(type, values))
                lengths = list(map(len, only(str, values, kinds)))
                check(max(lengths, default=0), limits.cell_length, "characters in a cell", f'field "{name}"')
                characters += sum(lengths)
                lists = list(only(list, values, kinds))
                cells += sum(map(len, lists))
                check(cells, limits.cells, "cells")
                values = list(chain.from_iterable(lists))
    check_unpacked(characters, limits)


def only(kind: type, values: list[Any], kinds: set[type]) -> Iterable[Any]:
    """Pick the values of one type, given all of their types, without a loop in Python."""
    if kind not in kinds:
        return ()
    return values if len(kinds) == 1 else filter(kind.__instancecheck__, values)
