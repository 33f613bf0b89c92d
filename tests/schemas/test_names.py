import pytest

from schemas.names import find, named_unit
from schemas.problems import RefusedError


@pytest.mark.parametrize(
    ("name", "fields", "found"),
    [
        ("latency", ["latency (s)", "Latency", "latency"], "latency"),
        ("latency", ["latency (s)", " LATENCY "], " LATENCY "),
        ("mean", ["Mean [ms]", "Min [ms]"], "Mean [ms]"),
        ("latency (ms)", ["latency (s)", "latency (MB)"], "latency (s)"),
        ("latency (ms)", ["latency"], "latency"),
        ("latency", ["Latency (in s) ↓"], "Latency (in s) ↓"),
        ("latency", ["latency (lower is better)"], "latency (lower is better)"),
        ("latency", ["latency (s, p99)"], None),
        ("efficiency", ["efficiency (tok/J)"], "efficiency (tok/J)"),
        ("Tok/s", ["Tok/s (server)"], None),
        ("Tok/s (server)", ["Tok/s (client)", "Tok/s"], None),
        ("latency", ["latency (p99)", "latency_ms"], None),
    ],
)
def test_a_name_matches_exactly_then_in_any_case_then_without_a_unit(name, fields, found):
    assert find(name, fields) == found


def test_the_boards_own_unit_is_a_unit():
    assert (find("rating", ["Rating (Elo)"]), find("rating", ["Rating (Elo)"], "elo")) == (None, "Rating (Elo)")


def test_two_equally_good_matches_are_a_problem():
    with pytest.raises(RefusedError, match='"Team" or "TEAM"'):
        find("team", ["Team", "TEAM"])


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("Power (W)", "W"),
        ("p50_ms", "ms"),
        ("rows.wall_seconds", "s"),
        ("memory_mib", "MiB"),
        ("Tok/s", "tok/s"),
        ("decode_tokens_per_second", "tok/s"),
        ("latency (s)*", "s"),
        ("latency (s, lower is better)", "s"),
        ("latency (s, mean)", "s"),
        ("延迟（毫秒）", "ms"),
        ("latency_us_p50", "µs"),
        ("latency_ms.mean", "ms"),
        ("latency_ms.count", None),
        ("tok_s", None),
        ("latency_min", None),
        ("result_per_accelerator", None),
        ("Tok/s (server)", None),
        ("items", None),
    ],
)
def test_a_name_may_state_a_unit(name, unit):
    assert getattr(named_unit(name), "name", None) == unit
