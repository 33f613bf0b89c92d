"""The method: a Bayesian filter that tells a change in a series of results from its noise.

A series is one case of one entrant. It has a true level, which each submission keeps, improves or worsens, and a
run-to-run noise that nobody knows. The filter follows the level once for each of several noises, and keeps count of how
well each noise has predicted the results. All series of an entry advance together, as the rows of one array.

Results are costs: logarithms, turned so that lower is better, and counted from the series' latest result.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating]
Flags: TypeAlias = NDArray[np.bool_]

NOISES = np.geomspace(0.002, 0.3, 10, dtype=np.float32)
"""The standard deviations that run-to-run noise may have."""

# What a submission may do: its chance, how far the level moves and the spread of that, and a factor on the noise.
_MOVES = np.array(
    [
        (0.55, 0.0, 0.0, 1.0),  # nothing
        (0.06, 0.0, 0.0, 2.5),  # nothing, in a disturbed run
        (0.004, 0.0, 0.0, 7.0),
        (0.09, -0.02, 0.01, 1.0),  # a gain
        (0.09, -0.07, 0.035, 1.0),
        (0.09, -0.25, 0.12, 1.0),
        (0.04, -0.7, 0.3, 1.0),
        (0.03, 0.03, 0.012, 1.0),  # a loss
        (0.025, 0.09, 0.035, 1.0),
        (0.02, 0.25, 0.1, 1.0),
        (0.004, 0.8, 0.4, 1.0),
        (0.5, 0.0, 0.0, 1.0),  # a return to the level before a loss, if there was one
    ],
    dtype=np.float32,
)
_CHANCE, _SHIFT, _SPREAD, _DISTURBANCE = _MOVES.T[:, :, None, None]
_LOSSES, _RETURN = slice(7, 11), 11
_WANDER = 0.05
"""How far a machine's own speed wanders between submissions, as a share of the noise's variance."""
_LONGEST_STEP = 1.5
"""Longer steps teach nothing more, and their likelihoods would underflow."""

_ALERT_ODDS = 0.4
_SMALLEST_LOSS = 0.01
_CREEP, _CREEP_NOISES = 0.03, 3.5

_LOG_NOISES = np.log(NOISES)
_PRIOR = -0.5 * ((_LOG_NOISES - np.log(np.float32(0.015))) / 1.2) ** 2
_KINSHIP = np.exp(-0.5 * ((_LOG_NOISES[:, None] - _LOG_NOISES) / 0.45) ** 2) + 0.005
_KINSHIP /= _KINSHIP.sum(axis=0)
"""The chance of each noise for one series (rows), given the noise that is typical of its cohort (columns)."""


class Beliefs(NamedTuple):
    """What is known of some series. Each array has a row for each noise, and a column for each series."""

    fit: Floats
    """How well this noise has predicted the results; 1 for the best."""
    level: Floats
    doubt: Floats
    """The variance of `level`."""
    fallen: Floats
    """The chance that the level is a loss that has not been undone."""
    former: Floats
    """The level before that loss."""
    former_doubt: Floats


class Reading(NamedTuple):
    """What the latest result of each series says."""

    odds: Floats
    """The odds that it is a loss, as a multiple of those that call for an alert."""
    loss: Floats
    """How much worse it is than the level that was expected."""
    alert: Flags


def begin(error: Floats) -> Beliefs:
    """Start series at their first results, whose standard errors within the run are given."""
    doubt = NOISES[:, None] ** 2 + error**2
    zero = np.zeros_like(doubt)
    return Beliefs(zero + 1, zero, doubt, zero, zero, doubt)


def testimony(fit: Floats) -> Floats:
    """Return the log-likelihood that each series gives to each noise being typical of its cohort."""
    return np.log(_KINSHIP.T @ fit)


def expected_noises(testimonies: Floats) -> Floats:
    """Return the chance of each noise for a series, from the summed testimony of the others in its cohort."""
    typical = _PRIOR[:, None] + testimonies
    chances = _KINSHIP @ np.exp(typical - typical.max(axis=0))
    return chances / chances.sum(axis=0)  # type: ignore[no-any-return]


def estimate(fit: Floats, expected: Floats) -> tuple[Floats, Floats]:
    """Return the chance of each noise for each series, and the noise to quote for it."""
    chances = fit * expected
    chances /= chances.sum(axis=0)
    return chances, np.exp(_LOG_NOISES @ chances)


def observe(before: Beliefs, expected: Floats, step: Floats, error: Floats, caution: float) -> tuple[Beliefs, Reading]:
    """Take in one more result of each series, `step` worse than its last. `caution` multiplies the odds to beat."""
    shift = np.clip(step, -_LONGEST_STEP, _LONGEST_STEP)
    level, former = before.level - shift, before.former - step
    variance = NOISES[:, None] ** 2
    doubt = before.doubt + _WANDER * variance

    # Axes from here on: move, noise, series. The new result is at zero.
    chance = _CHANCE * (1 - _CHANCE[_RETURN] * before.fallen)
    centre, spread = level + _SHIFT, doubt + _SPREAD**2
    chance[_RETURN] = _CHANCE[_RETURN] * before.fallen
    centre[_RETURN], spread[_RETURN] = former, before.former_doubt
    scatter = variance * _DISTURBANCE**2 + error**2
    total = spread + scatter
    weight = chance * np.exp(np.maximum(-0.5 * centre**2 / total, -40)) / np.sqrt(total)
    likelihood = weight.sum(axis=0)

    chances = before.fit * expected
    for_loss = (chances * weight[_LOSSES].sum(axis=0)).sum(axis=0)
    against = (chances * (weight[: _LOSSES.start].sum(axis=0) + weight[_RETURN])).sum(axis=0)
    odds = for_loss / (against + 1e-20) / (_ALERT_ODDS * caution)
    fit = before.fit * likelihood
    loss = step - (estimate(fit, expected)[0] * before.level).sum(axis=0)
    alert = (odds > 1) & (loss > _SMALLEST_LOSS)

    weight /= likelihood
    trust = scatter / total
    new_level, new_doubt = _merge(weight, centre * trust, spread * trust)
    lost = weight[_LOSSES].sum(axis=0)
    fallen = lost + before.fallen * weight[:3].sum(axis=0)
    fresh = lost / (fallen + 1e-20)
    after = Beliefs(
        np.maximum(fit / fit.max(axis=0), 1e-6),
        new_level,
        new_doubt,
        fallen,
        former + fresh * (before.level - step - former),
        before.former_doubt + fresh * (doubt - before.former_doubt),
    )
    return after, Reading(odds, loss, alert)


def crept(slide: Floats, noise: Floats, caution: float) -> Flags:
    """Tell which levels have slid too far from their best, in steps that were each too small for an alert."""
    return slide > _CREEP + (_CREEP_NOISES + np.log(caution) / 2) * noise  # type: ignore[no-any-return]


def settle(beliefs: Beliefs, alerted: Flags, error: Floats) -> Beliefs:
    """Make an alerted result the new level, so that one regression alerts once."""
    return beliefs._replace(
        level=np.where(alerted, 0, beliefs.level),
        doubt=np.where(alerted, NOISES[:, None] ** 2 + error**2, beliefs.doubt),
    )


def _merge(weight: Floats, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Return the mean and variance of a mixture."""
    mean = (weight * means).sum(axis=0)
    return mean, (weight * (variances + (means - mean) ** 2)).sum(axis=0)
