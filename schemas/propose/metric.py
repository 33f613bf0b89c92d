"""Chooses the field to rank, and the rows of it that are of one kind."""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from statistics import median
from typing import NamedTuple

from schemas.cells import AmbiguousNumberError, quantity
from schemas.names import named_unit, unit_fields
from schemas.propose.meaning import TOKEN_RATE, Sort, direction_of, merit_of, sort_of, spaced
from schemas.propose.sample import Sample
from schemas.section import Direction
from schemas.tables import Decimal, Value
from schemas.units import Unit, parse_unit

_LOOKED_AT = 200
_LONGEST_UNIT = 40
_CERTAIN = 100
# A table with a row for each figure says in these what the figure is.
_MEASURE_FIELDS = ("metric", "measure", "filter")


class Score(NamedTuple):
    """One row's figure. A run that failed has none."""

    value: float | None
    unit: Unit | None


@dataclass
class Metric:
    """A field that could be ranked."""

    sample: Sample
    name: str
    merit: float
    origin: str | None
    """Who says that this is the headline; None for a guess."""
    rivals: list[str]
    """The other numeric fields, the likeliest first."""
    scores: dict[int, Score] = field(default_factory=dict)
    """By row: those that share one measure, kind of unit and direction."""
    left_out: list[int] = field(default_factory=list)
    """The rows with a score of another kind."""
    sort: Sort = Sort.UNKNOWN
    better: Direction = "higher"
    is_direction_stated: bool = False
    is_unit_stated: bool = True

    @property
    def others(self) -> list[str]:
        """A few fields to offer in its place."""
        if self.origin:
            return []
        return [name for name in self.rivals if sort_of(name, named_unit(name)) > Sort.UNKNOWN][:4]

    @property
    def is_list(self) -> bool:
        """Whether the field holds repetitions, whose median is to be ranked."""
        return any(isinstance(value, list) for value in self.sample.table.columns[self.name])

    @property
    def needs_floor(self) -> bool:
        """Whether only a gate can keep a -1 from winning: with a known unit, it is no score anyway."""
        has_unit = any(score.unit for score in self.scores.values())
        can_be_gated = not self.is_list and _fits_an_expression(self.name)
        return self.sort is Sort.TIME and can_be_gated and not has_unit and not self.sample.from_tool


def choose_metric(sample: Sample) -> Metric | None:
    """Return the likeliest metric of a sample, if it has a number at all."""
    merits = {name: merit for name in sample.fields if (merit := _merit(sample, name)) is not None}
    ranked = sorted(merits, key=lambda name: -merits[name])
    named = sample.label("metric")[0]
    if sample.from_tool and ("value" in merits or "failure" in sample.fields):
        name, origin = "value", "The tool's headline figure."
    elif isinstance(named, str) and named in merits:
        name, origin = named, "The file names this as its metric."
    elif ranked:
        name, origin = ranked[0], None
    else:
        return None
    merit = _CERTAIN if origin else merits[name] + _row_merit(sample)
    metric = Metric(sample.holding(name), name, merit, origin, [each for each in ranked if each != name])
    _keep_one_kind(metric)
    return metric if metric.scores else None


def _merit(sample: Sample, name: str) -> float | None:
    column = sample.table.columns[name]
    rows = [row for row, value in enumerate(column) if value is not None][:_LOOKED_AT]
    units = _row_units(sample, name)
    scores = [score for row in rows if (score := _score(column[row], units[row], sample.table.decimal))]
    is_list = any(isinstance(column[row], list) for row in rows)
    if 2 * len(scores) <= len(rows) or (is_list and not _fits_an_expression(name)):
        return None
    is_whole = all(float(score.value or 0).is_integer() for score in scores)
    return merit_of(name, scores[0].unit) - 0.1 * is_whole - is_list


def _fits_an_expression(name: str) -> bool:
    return name.isprintable() and "`" not in name and name == name.strip()


def _row_merit(sample: Sample) -> float:
    """Favour an array's items as rows if they are named results, and not if they are a summary's repetitions."""
    if not sample.rows_key:
        return 0
    is_named = any(len({each for each in sample.label(name) if isinstance(each, str)}) > 1 for name in sample.fields)
    return 0.5 if is_named else -0.5


def _row_units(sample: Sample, name: str) -> list[Unit | None]:
    """Return each row's unit, as the format, a field beside this one or its own name gives it."""
    table, parent = sample.table, name.rpartition(".")[0]
    beside = unit_fields(name)
    if sort_of(name) is Sort.RESULT:
        beside += [f"{parent}.{word}".lstrip(".") for word in ("unit", "units")]
    texts = table.units.get(name) or next(
        (table.columns[each] for each in table.columns if each.lower() in beside), None
    )
    own = named_unit(name)
    return [
        parse_unit(text) if isinstance(text, str) and text.strip() else own for text in texts or [None] * len(table)
    ]


def _score(cell: Value, unit: Unit | None, decimal: Decimal) -> Score | None:
    if isinstance(cell, list):
        numbers = [item for item in cell if isinstance(item, int | float) and not isinstance(item, bool)]
        cell = median(numbers) if numbers and len(numbers) == len(cell) else None
    if isinstance(cell, str):
        with suppress(AmbiguousNumberError):
            if found := quantity(cell, decimal):
                cell, unit = found.value, parse_unit(found.unit) if found.unit else unit
    if isinstance(cell, bool) or not isinstance(cell, int | float) or not math.isfinite(cell):
        return None
    return Score(cell, unit if unit and 0 < len(unit.name) <= _LONGEST_UNIT else None)


def _keep_one_kind(metric: Metric) -> None:
    """Keep the largest set of rows that can be averaged: one measure, one kind of unit, one direction."""
    sample = metric.sample
    scores = _scores(metric)
    measures = [sample.label(name) for name in sample.fields if name.lower() in _MEASURE_FIELDS]
    guess = cache(lambda name, unit: (sort_of(name, unit), direction_of(name, unit)))
    kinds: dict[tuple[object, Sort, Direction, bool], list[int]] = defaultdict(list)
    for row, (_, unit) in scores.items():
        measure = " ".join(str(column[row]) for column in measures if metric.name.lower() == "value")
        # A benchmark's own name says less than its unit, so it is heard only where the unit says little.
        is_heard = sample.from_tool and metric.name == "value" and guess("", unit)[0] < Sort.TIME
        sort, better = guess(measure or (str(sample.label("benchmark")[row]) if is_heard else metric.name), unit)
        stated = _stated_direction(sample, row)
        kinds[(measure, unit and unit.kind), sort, stated or better, bool(stated)].append(row)
    if not kinds:
        return
    kind, rows = max(kinds.items(), key=lambda each: (len(each[1]), all(scores[row].value for row in each[1])))
    _, metric.sort, metric.better, metric.is_direction_stated = kind
    metric.scores = {row: scores[row] for row in rows}
    metric.left_out = [row for row in scores if row not in metric.scores]
    metric.is_direction_stated |= sample.from_tool and metric.sort >= Sort.TIME


def _scores(metric: Metric) -> dict[int, Score]:
    sample, units = metric.sample, _row_units(metric.sample, metric.name)
    found = {}
    for row, (cell, unit) in enumerate(zip(sample.table.columns[metric.name], units, strict=True)):
        score = _score(cell, unit, sample.table.decimal)
        if score and not score.unit and TOKEN_RATE.search(spaced(metric.name)):
            score, metric.is_unit_stated = score._replace(unit=parse_unit("tok/s")), False
        if score and ((score.value or 0) > 0 or sort_of(metric.name, score.unit) < Sort.TIME):
            found[row] = score
    # Even a run that failed shows what its tool measures.
    return found or ({row: Score(None, unit) for row, unit in enumerate(units)} if sample.from_tool else {})


def _stated_direction(sample: Sample, row: int) -> Direction | None:
    for name, means_higher in [("higher_is_better", True), ("biggerIsBetter", True), ("lower_is_better", False)]:
        if isinstance(flag := sample.label(name)[row], bool):
            return "higher" if flag == means_higher else "lower"
    return None
