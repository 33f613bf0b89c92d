"""Work on a whole column that is done once for each distinct value."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from schemas.tables import Value

T = TypeVar("T")
NUMERIC = frozenset([int, float, type(None)])


def identities(column: Sequence[Value]) -> Sequence[Hashable]:
    """Return something hashable for each value. `True` is not `1`, and a list is only itself."""
    kinds = set(map(type, column))
    if list in kinds or bool in kinds:
        return [(id(value),) if isinstance(value, list | bool) else value for value in column]
    return column  # type: ignore[return-value]


def per_value(function: Callable[[Any], T], column: Sequence[Value]) -> list[T]:
    """Map a column, calling the function once for each distinct value, in the order of the rows."""
    if len(column) == 1:
        return [function(column[0])]
    keys = identities(column)
    results = {key: function(value) for key, value in dict(zip(keys, column, strict=True)).items()}
    return list(map(results.__getitem__, keys))


def storable(column: list[Value]) -> list[Value]:
    """Return the column without NaN and infinity, which JSON can't hold."""
    kinds = set(map(type, column))
    if list in kinds:
        return per_value(lambda value: storable(value) if isinstance(value, list) else _finite(value), column)
    if float not in kinds or (kinds == {float} and math.isfinite(sum(column))):  # type: ignore[arg-type]
        return column
    return list(map(_finite, column))


def _finite(value: Value) -> Value:
    return None if isinstance(value, float) and not math.isfinite(value) else value
