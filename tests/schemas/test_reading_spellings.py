"""Any table, written in any spelling, reads back as it was."""

import csv
import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.schemas.formats.making import parquet_file, rows, workbook

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=80)
NAMES = st.sampled_from(["model", "latency (ms)", "tok/s", "p95_ms", "gpu.name", "Größe", "批量", "a, b"])
WORDS = st.sampled_from(["red", "Q4_K_M", "a, b", "a;b", 'the "best"', "µ-net", "队", "x|y", "v1.2", "[draft]"])
NUMBERS = st.integers(-(10**9), 10**9).map(lambda hundredths: hundredths / 100)
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])
LINE_ENDS = st.sampled_from(["\n", "\r\n", "\r"])
TITLES = st.sampled_from(["", "Results\n", "Results, day 2\n\n", "\n\n# made up\n"])
SEPARATORS = st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\u202f", ","), ("'", ".")])


@st.composite
def tables(draw):
    label, first, *others = draw(st.lists(NAMES, min_size=2, max_size=6, unique=True))
    fields = {label: WORDS, first: NUMBERS} | dict.fromkeys(others, st.none() | NUMBERS)
    return [{name: draw(values) for name, values in fields.items()} for _ in range(draw(st.integers(1, 6)))]


def as_cells(table, separators, missing):
    def spell(value):
        if isinstance(value, float):
            return f"{value:,.2f}".translate(dict(zip(map(ord, ",."), separators, strict=True)))
        return missing if value is None else value

    return [list(table[0]), *([spell(value) for value in row.values()] for row in table)]


def saved(text, line_end, encoding):
    return text.replace("\n", line_end).encode(encoding)


@SEEDED
@given(tables(), st.sampled_from(",;\t"), SEPARATORS, st.sampled_from(["", "N/A"]), TITLES, LINE_ENDS, ENCODINGS)
def test_a_table_reads_back_from_csv(table, delimiter, separators, missing, title, line_end, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(as_cells(table, separators, missing))
    assert rows(saved(title + text.getvalue(), line_end, encoding)) == table


@SEEDED
@given(tables(), SEPARATORS, st.sampled_from(["{}", "**{}**", "`{}`"]), TITLES, LINE_ENDS, ENCODINGS)
def test_a_table_reads_back_from_markdown(table, separators, style, title, line_end, encoding):
    header, *body = [
        [style.format(cell.replace("|", r"\|")) for cell in row] for row in as_cells(table, separators, "—")
    ]
    text = "".join(f"| {' | '.join(row)} |\n" for row in [header, ["--:"] * len(header), *body])
    assert rows(saved(title + text, line_end, encoding)) == table


@SEEDED
@given(tables(), st.booleans(), st.sampled_from([None, 2]), st.booleans(), TITLES, LINE_ENDS, ENCODINGS)
def test_a_table_reads_back_from_json(table, one_by_one, indent, escaped, title, line_end, encoding):
    text = "\n".join(
        json.dumps(each, indent=indent, ensure_ascii=escaped) for each in (table if one_by_one else [table])
    )
    assert rows(saved(title + text, line_end, encoding)) == table


@settings(SEEDED, max_examples=8)
@given(tables())
def test_a_table_reads_back_from_xlsx(table):
    assert rows(workbook(Results=[list(table[0]), *(list(row.values()) for row in table)])) == table


@settings(SEEDED, max_examples=3)
@given(tables())
def test_a_table_reads_back_from_parquet(table):
    assert rows(parquet_file({name: [row[name] for row in table] for name in table[0]})) == table
