"""One field of an entry, followed case by case and as a whole, since a small loss shows only in all cases together."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bot.contest.alerts import method
from bot.contest.alerts.memory import BASELINE, BEST, COUNT, LATEST, OWED, VALUE, Memory
from bot.contest.alerts.method import Array
from bot.contest.alerts.series import Advance, Finding, Standard

_WHOLE_WEIGHT = 1.5
"""The whole is one more chance of a false alarm, beside its cases."""


@dataclass
class Sweep:
    """What one field's results show."""

    cases: Advance
    whole: Advance | None
    """The geometric mean of the cases, if there are several."""
    in_cases: list[Finding]
    in_whole: Finding | None
    track: dict[str, Any]
    pool: dict[str, list[float]]

    def cohort_noise(self, *, of_whole: bool) -> float:
        """Return the noise to expect of a newcomer to the cohort."""
        return method.typical_noise(np.array(self.pool["whole" if of_whole and self.whole else "cases"]))


def follow(
    results: dict[str, tuple[float, float]],
    submission: int,
    standard: Standard,
    track: dict[str, Any],
    pool: dict[str, list[float]],
) -> Sweep:
    """Advance a field by each case's value and error."""
    values, errors = np.array(list(results.values()), dtype=float).T
    memories = {"cases": Memory(track.get("cases"))}
    cases = Advance(memories["cases"], list(results), submission, values, np.fmin(errors, 1), standard)
    pool = pool | {"cases": _judge(cases, pool.get("cases"))}
    in_cases, in_whole, whole = cases.findings(), None, None

    if len(results) > 1 and (counted := _comparable(cases, values)).sum() > 1:
        memory = memories["whole"] = Memory(track.get("whole"))
        _rescale(memory, _geometric_mean(cases.previous[counted]))
        mean = np.array([_geometric_mean(values[counted])])
        error = np.array([np.linalg.norm(np.fmin(errors[counted], 1)) / counted.sum()])
        standard = replace(standard, measurements=_WHOLE_WEIGHT * standard.measurements / len(results))
        whole = Advance(memory, [""], submission, mean, error, standard)
        pool["whole"] = _judge(whole, pool.get("whole"))
        in_whole = next(iter(whole.findings()), None)
        # Where a few cases moved the mean, they speak for themselves.
        if cases.alerts.any() and np.median(cases.loss[counted]) < cases.loss[counted].mean() / 2:
            in_whole = None
        whole.close(covered=cases.alerts.any())
    cases.close(covered=in_whole is not None and in_whole.kind in {"loss", "creep"})
    return Sweep(cases, whole, in_cases, in_whole, track | {name: m.stored() for name, m in memories.items()}, pool)


def _judge(advance: Advance, pooled: list[float] | None) -> list[float]:
    updated: list[float] = advance.judge(np.array(pooled or [0.0] * len(method.NOISES))).tolist()
    return updated


def _comparable(cases: Advance, values: Array) -> Array:
    """Flag the cases that make up the whole: the positive ones that have a past, unless all are new."""
    positive: Array = (values > 0) & (cases.previous > 0)
    return positive & cases.known if cases.known.any() else positive


def _geometric_mean(values: Array) -> float:
    return float(np.exp(np.log(values).mean()))


def _rescale(memory: Memory, previous: float) -> None:
    """Restate the whole's past in terms of today's cases, so that adding or dropping one is no change."""
    if memory.facts[COUNT].any():
        latest = memory.facts[LATEST][VALUE].item()
        for mark in (LATEST, BASELINE, BEST, OWED):
            memory.facts[mark][VALUE] = memory.facts[mark][VALUE].item() / latest * previous
