"""One entry against its entrant's past: alerts, notes, and what to remember."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from bot.contest.alerts.closeness import Noise, Pool
from schemas.board import Board
from schemas.receipts import Alert
from schemas.tables import Row
from schemas.verdict import Entry

Track: TypeAlias = dict[str, Any]
"""What an entrant's results in one cohort and epoch have shown."""


@dataclass(frozen=True)
class Review:
    """What to say about an entry, and what to keep for the next."""

    alerts: list[Alert]
    notes: list[str]
    track: Track
    pool: Pool
    noise: Noise


def review(
    board: Board,
    entry: Entry,
    *,
    submission: int,
    track: Track | None,
    pool: Pool | None,
    record: float | None,
    is_reference: bool,
    settings: Callable[[int, str], Row],
    measurements: int = 0,
) -> Review:
    """Judge an entry by its entrant's past. `measurements` is the whole file's count, if it holds other entries."""
    import numpy as np

    from bot.contest.alerts import method

    track, alerts = dict(track or {}), []
    for measurement in entry.measurements:
        if measurement.value is None or measurement.value <= 0 or measurement.reason:
            continue
        error = np.array([measurement.error or 0.0])
        beliefs = method.begin(error)
        if measurement.key in track:
            earlier, value, stored = track[measurement.key]
            step = np.array([board.cost(np.log(measurement.value / value))])
            expected = method.expected_noises(np.zeros((10, 1)))
            caution = max(measurements, len(entry.measurements))
            beliefs, reading = method.observe(method.Beliefs(*np.array(stored)), expected, step, error, caution)
            beliefs = method.settle(beliefs, reading.alert, error)
            if reading.alert[0]:
                message = f"{board.metric} got worse than #{earlier} ({value:g} → {measurement.value:g})."
                alerts.append(Alert(kind="regression", message=message))
        track[measurement.key] = [submission, measurement.value, np.array(beliefs).tolist()]
    return Review(alerts, [], track, {"variance": 0.02**2}, [0.0, 1.0])
