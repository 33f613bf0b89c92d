from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pyarrow

from schemas.event import Limits
from schemas.problems import TooLargeError
from tests.schemas.formats.making import parquet_file, refusal, rows


def test_columns_keep_their_types_and_are_flattened_as_json_is():
    columns = {
        "release": ["4.10\0"],
        "gpu": [{"name": "T4"}],
        "runs": [[{"s": 1.5}, {"s": 2.5}]],
        "env": pyarrow.array([[("seed", 1)]], pyarrow.map_(pyarrow.string(), pyarrow.int8())),
        "day": [date(2026, 1, 2)],
        "at": pyarrow.array([datetime(2026, 1, 2, 3, 4, tzinfo=UTC)], pyarrow.timestamp("ns", "UTC")),
        "took": [timedelta(microseconds=1500)],
        "price": [Decimal("1.25")],
        "__index_level_0__": [7],
    }
    assert rows(parquet_file(columns)) == [
        {
            "release": "4.10",
            "gpu.name": "T4",
            "runs.s": [1.5, 2.5],
            "env.seed": 1,
            "day": "2026-01-02",
            "at": "2026-01-02T03:04:00+00:00",
            "took": "0.001500 s",
            "price": 1.25,
        }
    ]


def test_a_single_precision_number_is_read_as_it_prints():
    assert rows(parquet_file({"accuracy": pyarrow.array([0.7], pyarrow.float32())})) == [{"accuracy": 0.7}]


def test_a_file_that_was_cut_short_is_refused():
    assert "damaged, cut short" in refusal(parquet_file({"ms": [1]})[:-9])


def test_too_many_rows_are_refused():
    assert "more than 2 rows" in refusal(parquet_file({"ms": [1, 2, 3]}), TooLargeError, limits=Limits(rows=2))


def test_a_small_file_that_repeats_a_long_text_is_refused():
    texts = pyarrow.DictionaryArray.from_arrays([0] * 100_000, ["x" * 90_000])
    assert "unpacked" in refusal(parquet_file({"note": texts}, store_schema=False), TooLargeError)
