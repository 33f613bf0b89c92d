import math

import pytest

from schemas.tables import Document
from tests.schemas.judging.files import judged, reasons, refusal, scores, table, tool, warnings


@pytest.mark.parametrize(
    "content",
    [
        "latency\n4.1\n",
        "LATENCY \n4.1\n",
        "latency\n0.0041 s\n",
        "latency\n4100 µs\n",
        "latency (s)\n0.0041\n",
        "Latency [us]\n4100\n",
        "latency (s)\n4.1 ms\n",
        "latency,unit\n0.0041,s\n",
        "latency,latency_unit\n4100000,ns/op\n",
        "latency\n4.1 ± 0.2\n",
        '{"latency": "4.1"}',
    ],
)
def test_one_time_is_one_score_however_its_unit_is_stated(content):
    verdict = judged(content, unit="ms")
    assert (verdict.entries[0].score, verdict.entries[0].unit, verdict.entries[0].cohort) == (4.1, "ms", {})
    assert verdict.warnings == []


@pytest.mark.parametrize("content", ["latency\n5 MB\n", "latency (MB)\n5\n", "latency,latency_unit\n5,MB\n"])
def test_another_kind_of_unit_is_refused(content):
    assert '"MB", which can\'t be converted to ms' in refusal(content, unit="ms")


def test_a_lone_unit_field_of_another_kind_speaks_of_another_field():
    assert scores("latency,size,unit\n5,7,MB\n", unit="ms") == [5]


def test_the_unit_field_of_value_always_counts():
    assert scores("value,unit\n2,s\n", metric="value", unit="ms") == [2000]
    assert "MB" in refusal("value,unit\n2,MB\n", metric="value", unit="ms")


def test_a_cell_and_its_row_may_not_state_different_units():
    assert 'row\'s unit is "s"' in refusal("value,unit\n2 ms,s\n", metric="value", unit="ms")


def test_a_format_can_state_each_rows_unit():
    rows = [{"benchmark": "a", "latency": 1}, {"benchmark": "b", "latency": 1}]
    assert judged(tool(*rows, units={"latency": ["s", "us"]}), unit="ms").rows.score == [1000, 0.001]


def test_a_bare_number_among_other_units_is_in_the_boards_and_the_sender_is_told():
    content, keys = "n,latency\n1,1.2 s\n2,15\n", {"unit": "ms", "case": ["n"]}
    assert judged(content, **keys).rows.score == [1200, 15]
    assert "taken to be in ms" in warnings(content, **keys)


def test_a_suffix_is_a_unit_and_the_published_field_stays_true_to_its_name():
    rows = judged("n,p50_ms\n1,250\n2,1 s\n", metric="p50_ms", unit="s", case=["n"]).rows
    assert (rows.score, rows.fields["p50_ms"]) == ([0.25, 1], [250, 1000])


def test_a_name_that_the_organizer_chose_does_not_fight_the_boards_unit():
    assert scores({"items_per_second": 3}, metric="items_per_second", unit="ops/s") == [3]


def test_brackets_that_hold_no_unit_are_part_of_the_name():
    content = "Tok/s (server),Tok/s (client)\n30,20\n"
    assert scores(content, metric="Tok/s (server)", unit="tok/s") == [30]
    assert '"Tok/s (server)"' in refusal(content, metric="Tok/s", unit="tok/s")


def test_min_beside_max_is_not_minutes():
    assert scores("latency (min)\n2\n", unit="s") == [120]
    assert scores("latency (min),latency (max)\n2,3\n", metric="latency (min)", unit="s") == [2]
    assert 'no "latency"' in refusal("latency (min),latency (max)\n2,3\n", unit="s")


def test_with_no_board_unit_a_stated_one_joins_the_cohort_in_one_spelling():
    verdict = judged("n,latency\n1,4 usec\n2,5 µs\n3,6 ms\n4,7\n", case=["n"])
    assert [(entry.cohort, entry.score) for entry in verdict.entries] == [
        ({"unit": "µs"}, 4),
        ({"unit": "ms"}, 6),
        ({}, 7),
    ]
    assert verdict.rows.cohort == ['{"unit":"µs"}', '{"unit":"µs"}', '{"unit":"ms"}', "{}"]


def test_a_row_without_a_score_stays_in_the_cohort_of_the_others_unit():
    assert len(judged("n,latency\n1,4 ms\n2,OOM\n", case=["n"]).entries) == 1


def test_a_unit_in_the_metrics_own_name_is_the_boards():
    (entry,) = judged("latency (s)\n2\n", metric="latency (ms)").entries
    assert (entry.score, entry.unit, entry.cohort) == (2000, "ms", {})


def test_the_published_metric_is_numeric_and_in_the_boards_unit():
    rows = [{"n": 1, "Latency (s)": 0.5}, {"n": 2, "Latency (s)": "OOM"}, {"n": 3, "Latency (s)": "7 ms"}]
    verdict = judged(rows, unit="ms", case=["n"])
    assert verdict.rows.fields == {"n": [1, 2, 3], "latency": [500, None, 7]}
    assert verdict.rows.reason == [None, "no score (OOM)", None]


@pytest.mark.parametrize("cell", [math.nan, math.inf, True, 0, -1, "-1 s", "NaN", 10**400, "1e308 h"])
def test_an_impossible_score_is_unranked_beside_a_valid_one_and_refused_alone(cell):
    first, second = reasons([{"latency": cell}, {"latency": 3}], unit="ms")
    assert first.startswith("impossible score")
    assert second is None
    assert "row 1" in refusal([{"latency": cell}, {"latency": None}], unit="ms")


@pytest.mark.parametrize(("cell", "unit"), [(0, None), (-2.5, None), (0, "%"), (0, "MB"), (-1, "dB")])
def test_zero_or_less_is_a_score_where_it_can_be_measured(cell, unit):
    assert scores({"latency": cell}, unit=unit) == [cell]


def test_a_negative_size_is_impossible():
    assert "zero or more" in refusal({"latency": -1}, unit="MB")


def test_a_file_with_no_score_at_all_is_accepted_with_nothing_ranked():
    assert reasons({"latency": "OOM"}) == ["no score (OOM)"]
    assert scores({"latency": None}) == [None]


def test_an_ambiguous_number_is_refused_only_where_a_rule_needs_it():
    assert "1,234" in refusal('latency\n"1,234"\n')
    assert "1,234" in refusal('latency,n\n5,"1,234"\n', gates=["n > 2"])
    assert scores('latency,n\n5,"1,234"\n') == [5]


def test_a_repeated_name_is_refused_only_where_a_rule_needs_it():
    assert "several fields" in refusal("latency,latency\n1,2\n")
    assert scores("latency,n,n\n1,2,3\n") == [1]


def test_two_fields_that_match_equally_well_are_never_guessed_between():
    assert '"latency (s)" or "latency (ms)"' in refusal("latency (s),latency (ms)\n1,2\n", unit="ms")


def test_a_missing_metric_is_answered_with_the_closest_names():
    assert '"latncy"' in refusal("model,latncy\na,1\n")
    assert '"stats.latency"' in refusal('{"stats": {"latency": 1}}')


def test_a_metric_inside_an_array_is_answered_with_the_rows_key():
    content = '{"gpu": "a", "runs": [{"latency": 1}, {"latency": 3}]}'
    assert 'rows = "runs"' in refusal(content)
    assert 'rows = "runs"' in refusal(content, metric="runs.latency")
    assert scores(content, rows="runs", cohort=["gpu"]) == [2]


def test_the_tables_that_hold_the_metric_are_used_together():
    tables = [
        table([{"Model": "A", "latency (s)": 1}], "one"),
        table([{"model": "x", "power": 3}], "two"),
        table([{"model": "a", "latency": 3000, "note": "warm"}], "three"),
    ]
    verdict = judged(Document("markdown", tables), unit="ms", variant=["model"])
    assert verdict.rows.fields == {"model": ["A", "a"], "latency": [1000, 3000], "note": [None, "warm"]}
    assert [(entry.variant, entry.score) for entry in verdict.entries] == [({"model": "A"}, 2000)]


def test_a_long_table_and_a_wide_one_are_not_joined():
    tables = [table([{"latency": 1}] * 3000), table([{"latency": 1} | {f"f{n}": 1 for n in range(1900)}])]
    assert "one by one" in refusal(Document("markdown", tables))
    assert len(reasons(Document("markdown", tables), options={"lenient": True})) == 3000


def test_a_run_that_its_tool_marks_as_failed_is_unranked_whatever_the_metric():
    failed = {"benchmark": "a", "value": None, "unit": "s", "failure": "exit code 1"}
    good = {"benchmark": "b", "value": 2, "unit": "s", "latency": 2}
    verdict = judged(tool(failed | {"latency": 0.001}, good))
    assert (verdict.rows.reason, verdict.entries[0].score) == (["exit code 1", None], 2)
    assert reasons(tool(failed)) == reasons(tool(failed | {"latency": -1}), unit="s") == ["exit code 1"]


def test_past_a_hundred_problems_the_rest_are_counted():
    problems = refusal([{"latency": "5 MB"}] * 250, unit="ms").splitlines()
    assert (len(problems), problems[-1]) == (101, "There are 150 more problems.")


def test_fractions_on_a_board_in_percent_get_a_warning():
    assert "0.8 counts as 0.8%" in warnings({"error": 0.05}, metric="error", unit="%")
    assert not warnings({"error": "0.05%"}, metric="error", unit="%")
    assert not warnings({"error": 5}, metric="error", unit="%")
