"""Which settings differ between two rows. No file says which of its fields are settings, so names and values do."""

import re

from schemas.board import Board
from schemas.tables import Row, Value

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_NAMES_A_BUILD = re.compile(r"commit|sha|revision|rev|branch|version|driver|build|compiler|flags|cuda")
_NAMES_A_RESULT = re.compile(
    r"date(time)?|time(stamp|s)?|at|ts|start(ed)?|end(ed)?|created|finished|elapsed|duration|id|uuid|pid|"
    r"[nmu]?s|sec(ond)?s?|latency|throughput|speed|fps|qps|ops|per|ttft|tpot|itl|"
    r"value|score|accuracy|acc|loss|error|stderr|stddev|std|mean|avg|median|iqr|p|stats|total|peak|used|usage|rss|"
    r"samples|iterations|rounds|outliers|completed|energy|joules|watts"
)
_SUMMARIES = frozenset({"min", "max", "user", "system", "range", "extra"})
_MOMENT = re.compile(r"\d{4}[-/]\d\d[-/]\d\d|\d\d?:\d\d:\d\d|\d{8}[-_T]\d{4}")
_DECIMAL_WITH_UNIT = re.compile(r"[-+]?\d+[.,]\d+\s*(±.*|[^\d\s.]{1,8})")
_MOST_DIGITS = 2
_LARGEST_COUNT = 1_000_000


def differences(board: Board, before: Row, after: Row) -> list[tuple[str, Value, Value]]:
    """List the settings that both rows have, with other values in each. Those that name a build come first."""
    results = {board.metric, board.samples, board.tradeoff, *board.watch, *board.derive, *board.recompute}
    labels = {*board.cohort, *board.variant, *board.case}
    changed = [
        (name, before[name], value)
        for name, value in after.items()
        if name in before and before[name] != value and name not in results and name not in labels
    ]
    settings = [change for change in changed if _is_setting(*change)]
    return sorted(settings, key=lambda change: not _has_word(change[0], _NAMES_A_BUILD))


def _is_setting(name: str, *values: Value) -> bool:
    if any(isinstance(value, list) or (isinstance(value, str) and _MOMENT.match(value)) for value in values):
        return False
    if _has_word(name.rpartition(".")[2], _NAMES_A_RESULT) or name.lower() in _SUMMARIES:
        return name.lower().endswith(("commit.id", "commit_id", "commit_info.id", "model_id", "model.id"))
    return _has_word(name, _NAMES_A_BUILD) or all(map(_looks_chosen, values))


def _has_word(name: str, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(word.lower()) for word in _WORDS.findall(name))


def _looks_chosen(value: Value) -> bool:
    """Tell a value that someone typed, such as 16 or 0.7, from one that was measured, such as 35.82."""
    if isinstance(value, str):
        return not _DECIMAL_WITH_UNIT.fullmatch(value)
    if isinstance(value, int | float):
        return abs(value) < _LARGEST_COUNT and (value % 1 == 0 or float(f"{value:.{_MOST_DIGITS}g}") == value)
    return True
