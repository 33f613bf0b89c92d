import io
import zipfile
from datetime import date

from schemas.event import Limits
from schemas.problems import TooLargeError
from tests.schemas.formats.making import ROWS, document, refusal, rows, table, workbook

LINES = [["model", "ms"], ["red", 12.5], ["blue", 1234.5]]


def test_every_sheet_is_a_table():
    power = [["day", "watts", "warm"], [date(2026, 1, 2), 7, True]]
    first, second = document(workbook(Speed=[[], ["Results"], [], *LINES], Empty=[], Power=power)).tables
    assert (first.rows(), first.where(0)) == (ROWS, "Speed, row 5")
    assert second.rows() == [{"day": "2026-01-02", "watts": 7, "warm": True}]


def test_a_real_number_is_never_in_doubt_and_settles_nothing():
    assert rows(workbook(S=[["a", "b"], [5.684, "12,5"]])) == [{"a": 5.684, "b": 12.5}]
    assert rows(workbook(S=[["a", "b"], [0.5, "1,234"]])) == [{"a": 0.5, "b": "1,234"}]


def test_a_cell_that_is_merged_down_holds_for_each_of_its_rows():
    content = workbook(lambda sheet: sheet.merge_cells("A2:A3"), S=LINES)
    assert table(content).columns["model"] == ["red", "red"]


def test_a_remark_beside_the_table_is_a_field():
    assert table(workbook(S=[*LINES, ["green", 3, "warm"]])).columns["column 3"] == [None, None, "warm"]


def test_one_far_away_cell_is_refused():
    content = workbook(lambda sheet: sheet.cell(1_048_576, 16_384, "x"), S=LINES)
    assert "far from the table" in refusal(content, TooLargeError)


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    file = io.BytesIO(workbook(S=LINES))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 2_000_000)
    assert "unpacked" in refusal(file.getvalue(), TooLargeError, limits=Limits(unpacked_mb=1))


def test_a_workbook_that_was_cut_short_is_refused():
    assert "damaged, cut short" in refusal(workbook(S=LINES)[:-50])


def test_merged_headings_name_the_columns_below_them():
    def merge(sheet):
        for cells in ("A1:A2", "B1:C1", "D1:E1"):
            sheet.merge_cells(cells)

    lines = [["model", "CPU (ms)", None, "GPU (ms)"], [None, "p50", "p99", "p50", "p99"], ["red", 4, 5, 1, 2]]
    assert rows(workbook(merge, S=lines)) == [
        {"model": "red", "CPU p50 (ms)": 4, "CPU p99 (ms)": 5, "GPU p50 (ms)": 1, "GPU p99 (ms)": 2}
    ]
