import pytest

from tests.schemas.formats.making import ROWS, document, refusal, rows, warnings

CLEAN = "| model | ms |\n|---|---|\n| red | 12.5 |\n| blue | 1234.5 |\n"
SAME = {
    "no outer bars": "model | ms\n:--|--:\nred | 12.5\nblue | 1,234.5",
    "markup": "|**model**|ms|\n|-|-|\n|`red`|***12.5***|\n|[_blue_](https://example.org/a_(b))|<b>1234.5</b>[^1]|",
    "prose right below": CLEAN + "That is all.\n",
    "a code fence": f"look:\n```\n{CLEAN}```\n",
    "a quotation": "".join(f"> {line}\n" for line in CLEAN.splitlines()),
    "gaps": CLEAN.replace("| blue", "\n| | |\n| blue"),
    "a rule between rows": CLEAN.replace("| blue", "|---|---|\n| blue"),
    "an empty line below each": CLEAN.replace("\n", "\n\n"),
    "a picture of a GPU above": "+--+\n| SMI 550 |\n|--+--+\n| 0 T4 | Off |\n+--+--+\n\n" + CLEAN,
    "a bold average": CLEAN + "| **Average** | 623.5 |\n",
    "drawn with signs": "+--+--+\n| model | ms |\n+==+==+\n| red | 12.5 |\n+--+--+\n| blue | 1234.5 |\n+--+--+\n",
    "drawn with boxes": "┏━━┳━━┓\n┃ model ┃ ms ┃\n┡━━╇━━┩\n│ red │ 12.5 │\n│ blue │ 1234.5 │\n└──┴──┘\n",
}


@pytest.mark.parametrize("name", SAME)
def test_a_table_reads_the_same_however_it_was_typed(name):
    assert rows(SAME[name]) == ROWS


@pytest.mark.parametrize(
    ("cell", "text"),
    [(r"a \| b", "a | b"), ("Q4_K_M", "Q4_K_M"), ("2*3*4", "2*3*4"), (r"a\_b", "a_b"), ("a<br>b &amp; c", "a b & c")],
)
def test_a_cell_is_the_text_that_its_reader_would_see(cell, text):
    assert rows(f"|name|ms|\n|-|-|\n|{cell}|1|") == [{"name": text, "ms": 1}]


def test_a_struck_out_number_is_no_number():
    assert rows("|ms|\n|-|\n|~~1~~|\n|2|")[0] == {"ms": "~~1~~"}


def test_tables_are_named_after_their_headings_even_with_no_gap_between_them():
    first, second, third = document(f"# Speed\n{CLEAN}## Power\n|W|\n|-|\n|7|\n|a|b|\n|-|-|\n|1|2|").tables
    assert [first.where(0), second.where(0), third.where(0)] == ["Speed, line 4", "Power, line 9", "line 12"]


def test_a_row_that_failed_above_a_rule_is_not_a_header():
    assert len(rows("|model|ms|\n|-|-|\n|red|OOM|\n|-|-|\n|blue|2|")) == 2


def test_a_row_of_dashes_is_no_reason_to_start_a_table():
    assert rows("|model|ms|\n|---|---|\n|red|fast|\n| - | - |\n|blue|2|")[-1] == {"model": "blue", "ms": 2}


def test_every_row_with_a_cell_too_many_or_too_few_is_named():
    problems = refusal("|model|batch|ms|\n|-|-|-|\n|red|1|2|\n|a|b|1|2|\n|blue|3|\n")
    assert "line 4: This row has 4 cells" in problems
    assert "line 5: This row has 2 cells" in problems


def test_json_beside_the_tables_is_read_too():
    assert rows(f'```json\n{{"seed": 1}}\n```\n{CLEAN}') == [*ROWS, {"seed": 1}]


def test_a_broken_snippet_of_json_does_not_stop_a_report():
    content = f'```json\n{{"seed": ...}}\n```\n{CLEAN}'
    assert rows(content) == ROWS
    assert "line 2" in warnings(content)


def test_code_in_a_cell_is_kept_as_it_is():
    content = "| command | ms |\n|--|--|\n| `grep '\\.*a*' \\| wc` | 1 |\n"
    assert rows(content) == [{"command": "grep '\\.*a*' | wc", "ms": 1}]
