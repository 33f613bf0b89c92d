"""How sure a measurement is, as far as its own run can tell."""

import math
from collections.abc import Sequence

from schemas.expressions.functions import apply_once, finite
from schemas.judging.columns import NUMERIC
from schemas.judging.sheet import Sheet
from schemas.tables import Value


def relative_error(numbers: Sequence[float]) -> float | None:
    """Return the standard error of repetitions, as a fraction of their mean."""
    count = len(numbers)
    mean = sum(numbers) / count if count > 1 else 0
    if not mean:
        return None
    error = math.dist(numbers, [mean] * count) / math.sqrt(count * (count - 1)) / abs(mean)
    return error if math.isfinite(error) else None


def row_errors(sheet: Sheet) -> list[float | None]:
    """Return each row's relative error, from its samples, or else from the deviation that it states."""
    plan, metric = sheet.plan, sheet.metric
    # A tool's own `samples` and `stddev` speak of its headline, not of whichever field is ranked.
    own = sheet.table.columns if plan.from_tool and metric.source == "value" else {}
    samples = sheet.fields[plan.board.samples].values if plan.board.samples else own.get("samples")
    deviations = metric.reading.spreads or own.get("stddev")
    errors: list[float | None] = [None] * len(sheet)
    if deviations:
        errors = finite(list(map(_fraction, deviations, metric.reading.numbers)))
    if samples:
        sampled = apply_once(lambda items: relative_error(_numbers(items)), samples)
        errors = [stated if own is None else own for own, stated in zip(sampled, errors, strict=True)]
    return errors


def _fraction(deviation: Value, value: float | None) -> float | None:
    # How many runs lie behind a deviation is unknown, so it counts as one run's error.
    return abs(deviation / value) if value and isinstance(deviation, int | float) and abs(deviation) < 1e308 else None


def _numbers(items: Value) -> list[float]:
    if not isinstance(items, list):
        return []
    numbers = items if set(map(type, items)) <= NUMERIC else [item for item in items if type(item) in NUMERIC]
    return [number for number in finite(numbers) if number is not None]
