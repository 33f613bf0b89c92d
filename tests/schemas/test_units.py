import pytest

from schemas.units import parse_unit, show


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("tok/s", ["t/s", "tokens/sec", "Tokens/s", "tokens per second", "TOK / S", "tps"]),
        ("µs", ["us", "µs", "μs", "usec", "Microseconds"]),
        ("ns", ["ns/op", "ns/iter", "nanoseconds (ns)"]),
        ("ms", ["MS", "millis", "msecs"]),
        ("MB", ["Megabytes", "mb", "MB/op"]),
        ("Mbit/s", ["Mb/s", "Mbps"]),
        ("MiB", ["mib"]),
        ("%", ["Percent", "pct"]),
        ("tok/J", ["Tok/J", "tokens/joule"]),
        ("frames/s", ["FPS"]),
        ("TFLOP/s", ["TFLOPS", "tflop/s"]),
        ("elo", ["Elo", " ELO "]),
    ],
)
def test_usual_spellings_have_one_name(name, spellings):
    assert {parse_unit(spelling).name for spelling in spellings} == {name}


@pytest.mark.parametrize(
    ("source", "target", "factor"),
    [
        ("min", "ms", 60_000),
        ("GiB", "MiB", 1024),
        ("GB", "MB", 1000),
        ("MB/s", "Mbps", 8),
        ("req/min", "req/s", 1 / 60),
        ("mW", "W", 0.001),
        ("Wh", "J", 3600),
        ("widgets/ms", "Widgets/s", 1000),
        ("ms", "MB", None),
        ("tok/s", "req/s", None),
        ("ms/tok", "tok/s", None),
        ("W", "J", None),
        ("MW", "W", None),
        ("elo", "points", None),
    ],
)
def test_only_units_of_one_kind_convert(source, target, factor):
    assert parse_unit(source).factor(parse_unit(target)) == factor


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ((33.7, "ms"), "33.7 ms"),
        ((12175.425, "tok/s"), "12,175 tok/s"),
        ((100, None), "100"),
        ((0.790449, None), "0.7904"),
        ((9.99996, "s"), "10 s"),
        ((-81.0, "%"), "-81%"),
        ((-0.0, None), "0"),
        ((1.23456e-9, "s"), "1.235e-09 s"),
        ((1e300, None), "1e+300"),
        ((11.3970031, "tok/s", 7), "11.397 tok/s"),
    ],
)
def test_shows_a_score(arguments, text):
    assert show(*arguments) == text
