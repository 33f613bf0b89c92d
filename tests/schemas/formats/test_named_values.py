from tests.schemas.formats.making import document, rows, table

TYPED = "Model: red, warm\n\n- latency (ms) = 12,5\npower:7 W\n"


def test_lines_of_names_and_values_are_one_row():
    assert rows(TYPED) == [{"Model": "red, warm", "latency (ms)": 12.5, "power": "7 W"}]


def test_a_name_with_two_values_is_marked():
    assert table("ms: 1\nms: 2").repeated == {"ms"}


def test_a_table_below_such_lines_is_read_as_a_table():
    assert document("Batch: 8\nmodel,ms\nred,1").format == "csv"
