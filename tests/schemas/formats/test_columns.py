import math

import pytest

from tests.schemas.formats.making import document, table


def column(cells, name="value"):
    return table(f"row\t{name}\n" + "".join(f"r\t{cell}\n" for cell in cells)).columns[name]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "2.5", "", "1e3", "-4"], [1, 2.5, None, 1000.0, -4]),
        (["1,234.5", "65,120", "7"], [1234.5, 65120, 7]),
        (["12,5", "1.234", "7"], [12.5, 1234, 7]),
        (["12.5", "OOM", "—", "N/A"], [12.5, None, None, None]),
        (["12.5", "13 ms", "14 ± 1"], [12.5, "13 ms", "14 ± 1"]),
        (["4", "8", "auto"], [4, 8, "auto"]),
        (["1", "inf", "true"], [1, math.inf, True]),
        (["TRUE", "false", ""], [True, False, None]),
        (["ok", "FAILED", "—"], ["ok", "FAILED", None]),
        (["none", "none"], ["none", "none"]),
    ],
)
def test_cells_get_the_type_that_their_column_suggests(cells, values):
    assert [(type(each), each) for each in column(cells)] == [(type(each), each) for each in values]


@pytest.mark.parametrize(
    "cells",
    [["007", "12"], ["12345678901234567890", "1"], ["1e10", "9f3ab2c"], ["1234e567", "1"], ["10.10", "10.2.0"]],
)
def test_identifiers_stay_text(cells):
    assert column(cells) == cells


def test_a_version_or_a_commit_is_a_number_only_if_nothing_is_lost():
    assert column(["4.10", "4.1"], "version") == ["4.10", "4.1"]
    assert column(["12e4"], "commit") == ["12e4"]
    assert column(["4.2", "5"], "version") == [4.2, 5]


def test_a_version_with_a_decimal_comma_gets_its_point_back():
    assert table("version;ms\n4,10;12,5\n").columns["version"] == ["4.10"]


def test_nan_is_kept_for_the_judge_to_see():
    assert math.isnan(column(["NaN"])[0])


def test_the_written_text_is_kept():
    assert list(table("release,ms\n4.10,1\n,2\n").written["release"]) == ["4.10", None]


@pytest.mark.parametrize(
    ("content", "decimal", "value"),
    [
        ('a,b\n"1,234",0.5\n', ".", 1234),
        ("a;b\n1,234;0,5\n", ",", 1.234),
        ("a;b\n1.234;0,5\n", ",", 1234),
        ("a,b\n1.234,5\n", None, 1.234),
        ('a,b\n"1,234",5\n', None, "1,234"),
        ("a;b\n1.234;5\n", "?", "1.234"),
        ("a;b;c\n1,234;0,5;0.5\n", "?", "1,234"),
        ('a,gpus\n5.684,"0,1"\n', "?", "5.684"),
    ],
)
def test_other_columns_settle_a_doubt_or_the_cell_stays_text(content, decimal, value):
    read = table(content)
    assert (read.decimal, read.columns["a"]) == (decimal, [value])


def test_a_list_of_devices_is_no_decimal_in_a_file_with_points():
    assert table('ms,gpus\n12.5,"0,1"\n').rows() == [{"ms": 12.5, "gpus": "0,1"}]


def test_one_table_settles_the_separators_of_another():
    first, _ = document("|tokens|\n|-|\n|65,120|\n\n|ms|\n|-|\n|0.5|\n").tables
    assert first.columns["tokens"] == [65120]
