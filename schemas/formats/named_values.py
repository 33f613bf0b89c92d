"""One result typed as `name: value` lines, as people do on a phone."""

import re

from schemas.cells import is_quantity
from schemas.formats.grids import Grid, table_from_grid
from schemas.formats.source import Format, Source
from schemas.tables import Table

_PAIR = re.compile(r" *+(?:[-*] )?([^\W\d][^:=,;\t]{0,200}+)(?:: |:(?=\d)|=) *+(\S.*)")
_LONGEST = 20_000


def _pairs(source: Source) -> list[tuple[str, str]]:
    """Return every line's name and value, or nothing if any line has another form."""
    lines = filter(str.strip, source.text.split("\n")) if len(source.text) <= _LONGEST else ()
    matches = list(map(_PAIR.fullmatch, lines))
    return [(match[1], match[2]) for match in matches if match] if all(matches) else []


def _read(source: Source) -> list[Table]:
    names, values = zip(*_pairs(source), strict=True)
    return [table_from_grid(Grid("", list(names), [list(values)], [1], "row"), source.limits)]


NAMED_VALUES = Format("named-values", lambda source: any(is_quantity(value) for _, value in _pairs(source)), _read)
