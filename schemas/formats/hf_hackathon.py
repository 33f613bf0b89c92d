"""A leaderboard file of aifoundry-org/hf-hackathon: `{model, metric, lower_is_better, entries, legacy_entries}`."""

from typing import Any

from schemas.formats.json_rows import read_quoted_numbers
from schemas.formats.limits import check_shape
from schemas.formats.records import table_from_records
from schemas.formats.source import Format, Source
from schemas.problems import RefusedError
from schemas.tables import Table

_EPOCH = "hardware_epoch"
# `updated_at` is left out: it changes with every new entry, and old entries must stay duplicates on a second import.
_SHARED = ("model", "metric", "lower_is_better")


def _claims(source: Source) -> bool:
    board = source.json[0] if len(source.json) == 1 else None
    return isinstance(board, dict) and {"metric", "lower_is_better", "entries"} <= board.keys()


def _read(source: Source) -> list[Table]:
    (board,) = source.json
    shared = {key: board[key] for key in _SHARED if key in board}
    epoch = board.get(_EPOCH)
    current, legacy = _entries(board, "entries"), _entries(board, "legacy_entries")
    check_shape(len(current) + len(legacy), 1, source.limits)
    for entry in current:
        if epoch is not None and entry.get(_EPOCH) is None:
            entry[_EPOCH] = epoch
    for entry in legacy:
        # An old result has no epoch unless it names an earlier one, or the current results have none either.
        if entry.get(_EPOCH) in (None, epoch):
            entry[_EPOCH] = "legacy" if epoch is None else None
    for entry in current + legacy:
        entry.update(shared | entry)
    table = table_from_records(current + legacy, source.limits, place_word="entry")
    read_quoted_numbers(table)
    return [table]


def _entries(board: dict[str, Any], key: str) -> list[dict[str, Any]]:
    entries = board.get(key) or []
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise RefusedError.at(key, "A leaderboard's entries must be an array of objects. Send the file as it was made.")
    return entries


HF_HACKATHON = Format("hf-hackathon", _claims, _read)
