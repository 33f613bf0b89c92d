from tests.schemas.formats.making import refusal, rows, warnings

PAGE = """Dataset Viewer
Split (1)
model name
stringclasses 2
values | release
stringlengths 3
4
| tokens
int64 9
2.05k
⌀ | warm
bool 2
classes |
|---|---|---|---|
red | fast
|
4.10
| 2,048 | true |
blue
| null | null | false |
End of preview.
"""


def test_a_copied_table_has_the_types_that_its_headings_state():
    assert rows(PAGE) == [
        {"model name": "red | fast", "release": "4.10", "tokens": 2048, "warm": True},
        {"model name": "blue", "release": None, "tokens": None, "warm": False},
    ]
    assert "rounds its numbers" in warnings(PAGE)


def test_a_copy_with_one_line_for_each_row_is_read_too():
    page = "| model stringclasses 2 values | ms float64 1 2k |\n|---|---|\n| red | 1.5 |\n| blue | 2,000 |\n"
    assert rows(page) == [{"model": "red", "ms": 1.5}, {"model": "blue", "ms": 2000}]


def test_a_copy_that_stops_within_a_row_is_refused():
    assert "don't fit its columns" in refusal(PAGE.replace(" false |", ""))
