import copy
import json
import math
from statistics import median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_core import from_json, to_json

from schemas.judging import fits, judge, open_questions
from schemas.judging.combine import PublishedRow, entry_scores
from schemas.labels import canonical, match_key
from schemas.problems import RefusedError
from schemas.tables import Document
from schemas.verdict import Rows
from tests.schemas.judging.files import board, document, judged, table

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

ODD = [
    None,
    True,
    0,
    -1,
    1,
    1.0,
    2,
    2.5,
    1e308,
    5e-324,
    10**400,
    math.nan,
    math.inf,
    "",
    "a",
    " A",
    "2",
    "OOM",
    "1,234",
]
ODD += ["3 ms", "2 s", "4 MB", "79%", "1 ± 2", "s", '"é\\', [], [1, 2], [1, "2 s", None], [[math.nan]], ["a"]]
FIELDS = ["latency", "Latency (s)", "a", "A", "b", "n", "unit", "benchmark", "value", "stddev", "samples", "failure"]
odd_rows = st.lists(st.dictionaries(st.sampled_from(FIELDS), st.sampled_from(ODD), min_size=4), min_size=1, max_size=4)
OPTIONS = {
    "metric": ["value", "d"],
    "better": ["higher"],
    "unit": ["ms", "%"],
    "cohort": [["a"], ["unit"]],
    "variant": [["b"], ["d"]],
    "case": [["n"]],
    "required_cases": [[{"n": 1}], [{"n": 1}, {"n": 2}]],
    "gates": [
        ["a > 0.5"],
        ["a == b"],
        ["a in b or not n"],
        ["len(b) < max(a)"],
        ['"a" in b', "latency < 9"],
        ['a < "b"'],
    ],
    "derive": [{"d": "a"}, {"d": "a ** n % b"}, {"d": "round(percentile(b, n), a)"}, {"d": 'number_after(a, "x")'}],
    "recompute": [{"latency": "mean(b)"}, {"a": "n > 1"}],
    "types": [{"a": kind} for kind in ("text", "number", "integer", "boolean", "time")] + [{"latency": "number"}],
    "allowed": [{"a": ["A", 1, True]}],
    "samples": ["b"],
    "watch": [{"a": "lower"}],
    "tradeoff": ["b"],
}
boards = st.fixed_dictionaries({}, optional={key: st.sampled_from(choices) for key, choices in OPTIONS.items()})


def assert_sound(verdict, rules):
    rows = verdict.rows
    columns = [*rows.fields.values(), rows.cohort, rows.variant, rows.case, rows.unit, rows.reason]
    assert {len(column) for column in columns} == {len(rows)}
    assert set(rows.pinned) <= set(rows.fields)
    assert Rows(**from_json(to_json(rows), allow_inf_nan=False)) == rows
    assert all(text == canonical(json.loads(text)) for text in [*rows.cohort, *rows.variant, *rows.case])
    assert all(score is not None for score, reason in zip(rows.score, rows.reason, strict=True) if reason is None)
    for entry in verdict.entries:
        assert all(each.key == match_key(json.loads(each.case)) for each in entry.measurements)
        assert all((each.reason is None) <= (entry.score is not None) for each in entry.measurements)
    ranked = [reason is None for reason in rows.reason]
    verified = entry_scores(rules, map(PublishedRow, rows.cohort, rows.variant, rows.case, rows.score, ranked))
    assert [(key, score) for key, score in verified.items() if score is not None] == [
        ((canonical(entry.cohort), canonical(entry.variant)), entry.score)
        for entry in verdict.entries
        if entry.score is not None
    ]


@seeded
@given(st.lists(odd_rows, min_size=1, max_size=2), boards, st.booleans(), st.booleans())
def test_any_file_gives_a_sound_verdict_or_a_refusal_and_stays_as_it_was(tables, keys, from_tool, imported):
    content, rules = Document("json", [table(rows) for rows in tables], from_tool), board(**keys)
    before = repr(copy.deepcopy(content))
    open_questions(content, rules, {})
    fits(content, rules)
    lenient = judge(content, rules, imported=imported, lenient=True)
    assert_sound(lenient, rules)
    try:
        assert judge(content, rules, imported=imported) == lenient
    except RefusedError:
        assert lenient.entries == []
        assert all(lenient.rows.reason)
    assert repr(content) == before


plain_row = st.fixed_dictionaries(
    {
        "model": st.sampled_from(["a", "A", "b"]),
        "n": st.sampled_from([1, 2, 2.0, 3]),
        "latency": st.none() | st.floats(0.01, 100),
        "good": st.sampled_from([True] * 5 + [False]),
    }
)


@seeded
@given(st.lists(plain_row, min_size=1, max_size=12), st.sampled_from(["best", "mean", "geomean"]))
def test_scores_equal_a_plain_recomputation(rows, combine):
    keys = {"variant": ["model"], "case": ["n"], "required_cases": [{"n": 1}, {"n": 2}], "gates": ["good"]}
    verdict = judged(rows, **keys, combine=combine)
    assert_sound(verdict, board(**keys, combine=combine))
    for entry in verdict.entries:
        own = [row for row in rows if row["model"].lower() == entry.variant["model"].lower()]
        cases = [[row for row in own if row["n"] == n] for n in (1, 2)]
        values = [[row["latency"] for row in case if row["latency"]] for case in cases]
        if not all(values) or not all(row["good"] for case in cases for row in case):
            assert entry.score is None
            continue
        one, two = map(median, values)
        expected = {"best": min(one, two), "mean": (one + two) / 2, "geomean": (one * two) ** 0.5}[combine]
        assert entry.score == pytest.approx(expected, rel=1e-10)


def test_a_lenient_judge_unranks_what_it_would_refuse_and_keeps_the_rows():
    verdict = judge(document([{"speed": 1}, {"speed": 2}]), board(), lenient=True)
    assert (verdict.entries, verdict.rows.fields, verdict.rows.score) == ([], {"speed": [1, 2]}, [None, None])
    assert all('no "latency"' in reason for reason in verdict.rows.reason)


def test_the_readers_warnings_are_passed_on():
    assert "token" in judged(json.dumps({"latency": 1, "command": "hf_" + "aB3d" * 9})).warnings[0].message


def test_a_long_list_that_many_rows_share_is_worked_on_once():
    shared = list(range(1, 30_001))
    rows = [{"n": n, "latency": 1, "all": shared} for n in range(1, 3001)]
    gates = ["n in all", "percentile(all, n / 30) > 0", "median(all) > 0", "len(all) > 0", "all == all"]
    assert judged(rows, gates=gates, samples="all").entries[0].score == 1
