"""A sample's scored rows, grouped by the fields that have been given a role so far."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from schemas.board import Scalar
from schemas.labels import fold
from schemas.propose.meaning import spaced
from schemas.propose.metric import Metric

_Labels = tuple[Scalar | None, ...]
_CANDIDATES = 50


class Cases(NamedTuple):
    """One entrant's cases, and whether the others have them too."""

    required: list[dict[str, Scalar]]
    is_shared: bool


class Groups:
    """Tracks which rows are still alike, and which fields are still free."""

    def __init__(self, metric: Metric) -> None:
        self._sample, self._rows = metric.sample, list(metric.scores)
        self._taken = {fold(metric.name)}
        self._keys = [0] * len(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def values(self, name: str) -> list[Scalar | None]:
        """Return a field's value in each scored row."""
        column = self._sample.label(name)
        return [column[row] for row in self._rows]

    def distinct(self, name: str) -> int:
        """Count a field's different values."""
        return len(set(self.values(name)))

    def free(self, *kinds: type, like: re.Pattern[str] | None = None) -> list[str]:
        """List the fields without a role that have values of just these types, and a name like this."""
        names = [name for name in self._sample.fields if fold(name) not in self._taken]
        names = [name for name in names if like is None or like.search(spaced(name))]
        held = {name: set(map(type, self.values(name))) - {type(None)} for name in names}
        return [name for name in names if held[name] and held[name] <= set(kinds)]

    def count(self, name: str) -> int:
        """Count the groups that there would be with one more field."""
        return len(set(self._keys_with(name)))

    def splits(self, name: str) -> bool:
        """Say whether a field tells rows apart which nothing else does yet."""
        return self.count(name) > len(set(self._keys))

    def take(self, names: Iterable[str]) -> list[str]:
        """Give a role to those of the fields that have none, and return them."""
        taken = []
        for name in names:
            if fold(name) not in self._taken:
                self._taken.add(fold(name))
                self._keys = self._keys_with(name)
                taken.append(name)
        return taken

    def cases(self, entrant: list[str], case: list[str]) -> Cases:
        """Choose the cases to require: as many as can be, while a good part of the sample's entrants has them all."""
        had: dict[_Labels, dict[_Labels, None]] = defaultdict(dict)
        for labels in zip(*map(self.values, entrant + case), strict=True):
            if case and None not in labels[len(entrant) :]:
                had[labels[: len(entrant)]][labels[len(entrant) :]] = None
        if not had:
            return Cases([], is_shared=not case)
        sets = Counter(map(frozenset, had.values()))
        having = {
            wanted: sum(count for own, count in sets.items() if wanted <= own)
            for wanted, _ in sets.most_common(_CANDIDATES)
        }
        best = max(having, key=lambda wanted: (3 * having[wanted] >= len(had), len(wanted) * having[wanted]))
        in_order = next(own for own in had.values() if own.keys() == best)
        required = [
            {name: value for name, value in zip(case, labels, strict=True) if value is not None} for labels in in_order
        ]
        return Cases(required, is_shared=2 * having[best] >= len(had) and (len(best) > 1 or len(sets) == 1))

    def _keys_with(self, name: str) -> list[int]:
        numbers: dict[tuple[int, object], int] = {}
        pairs = zip(self._keys, map(fold, self.values(name)), strict=True)
        return [numbers.setdefault(pair, len(numbers)) for pair in pairs]
