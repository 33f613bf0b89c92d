import json

from tests.schemas.formats.making import document, refusal, rows, table


def leaderboard(**keys):
    board = {"model": "tiny", "metric": "tps", "lower_is_better": False, "entries": [{"team": "red", "tps": 2}]}
    return json.dumps(board | keys)


def test_each_entry_is_a_row_that_stays_the_same_when_the_file_is_updated():
    content = leaderboard(updated_at="2026-01-02")
    assert document(content).format == "hf-hackathon"
    assert rows(content) == [{"team": "red", "tps": 2, "model": "tiny", "metric": "tps", "lower_is_better": False}]


def test_legacy_entries_never_belong_to_the_current_epoch():
    legacy = [{"tps": 9}, {"tps": 8, "hardware_epoch": "old"}, {"tps": 7, "hardware_epoch": "new"}]
    read = table(leaderboard(hardware_epoch="new", legacy_entries=legacy))
    assert read.columns["hardware_epoch"] == ["new", None, "old", None]


def test_legacy_entries_are_set_apart_even_if_the_file_names_no_epoch():
    assert table(leaderboard(legacy_entries=[{"tps": 9}])).columns["hardware_epoch"] == [None, "legacy"]


def test_entries_that_are_not_objects_are_refused():
    assert "legacy_entries" in refusal(leaderboard(legacy_entries=[1]))
