import random

import pytest

from bot.contest.alerts import COPIED, fingerprints
from tests.bot.contest.alerts.cohort import case, entry


def run(seed, cases=1000, decimals=4):
    rng = random.Random(seed)
    return [case(n, round((20 + n) * rng.gauss(1, 0.01), decimals)) for n in range(cases)]


def shared(a, b, unit="ms"):
    return len(set(fingerprints(entry(a, unit))) & set(fingerprints(entry(b, unit))))


@pytest.mark.parametrize("unit", ["ms", "tok/s", None])
def test_a_shuffled_half_of_a_large_sweep_is_a_copy(unit):
    assert shared(run(1), random.Random(2).sample(run(1), 500), unit) >= COPIED


def test_a_copy_of_many_short_readings_shows():
    assert shared(run(1, 20, decimals=1), run(1, 20, decimals=1)) >= COPIED


@pytest.mark.parametrize("decimals", [0, 1, 2, 3])
def test_honest_runs_of_the_same_code_are_no_copies(decimals):
    assert max(shared(run(0, 70, decimals), run(seed, 70, decimals)) for seed in range(1, 30)) < COPIED


@pytest.mark.parametrize(
    ("values", "unit"),
    [
        ([n / 563 for n in range(400, 420)], None),
        ([100 * n / 563 for n in range(400, 420)], None),
        ([81.2345, 79.1234, 64.5678], "%"),
        ([123457, 234568, 345679], None),
        ([4685.123, 2342.561, 1171.281], "MB"),
        ([12.5, 35.8, 44.4], "ms"),
        ([999999.9] * 20, "ms"),
    ],
)
def test_exact_short_and_repeated_values_are_no_evidence(values, unit):
    assert shared(values, values, unit) < COPIED


def test_fingerprints_are_few_and_fit_a_signed_column():
    marks = fingerprints(entry(run(1)))
    assert len(marks) == 32
    assert all(-(2**62) <= mark < 2**62 for mark in marks)
