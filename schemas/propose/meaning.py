"""What the name and unit of a number suggest: what it measures, which way is better, and whether it is a headline."""

import re
from enum import IntEnum

from schemas.section import Direction
from schemas.units import Unit


class Sort(IntEnum):
    """What a number measures. A later one is more likely what a benchmark is about."""

    SETTING = 0
    UNKNOWN = 1
    RESOURCE = 2
    RESULT = 3
    QUALITY = 4
    TIME = 5
    RATE = 6


def words(alternatives: str) -> re.Pattern[str]:
    """Make a pattern that finds whole words in a name that `spaced` has spelt."""
    return re.compile(rf"\b(?:{alternatives})\b")


def spaced(name: str) -> str:
    """Spell a name as lower-case words: `decodeTok/s` and `decode_tok_s` are both `decode tok s`."""
    return " ".join(re.findall(r"[^\W_]+|[↑↓]", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name[:200]).lower()))


TOKEN_RATE = words(r"tps|t s|tok(?:en)?s? (?:per )?s(?:ec|econd)?")
_ERRORS = r"perplexity|ppl|loss|wer|cer|ter|fid|mse|rmse|mae|error rate|bits per byte|likelihood difference|stereotype"
_NAMES = {
    Sort.SETTING: words(r"seed|id|index|version|year|date|timestamp|created|(?:start|end) time|rank|timeout|limit"),
    Sort.RATE: words(rf"{TOKEN_RATE.pattern}|throughput|speed|speedup|bandwidth|[fqr]ps|[gt]?flops|per s(?:ec|econd)?"
                     r"|(?:pp|tg) ?\d+"),
    Sort.TIME: words(r"latency|time|runtime|duration|elapsed|ttft|tpot|itl|cycles"),
    Sort.QUALITY: words(rf"acc|accuracy|f1|top ?[15]|bleu|rouge\w*|auc|map|recall|exact match|pass|mc[12]|{_ERRORS}"),
    Sort.RESULT: words(r"score|result|value|mean|median|avg"),
    Sort.RESOURCE: words(r"mem|memory|v?ram|rss|power|energy|bytes|blocks|allocs?|cost|instructions"),
}  # fmt: skip
_LOWER = words(rf"{_ERRORS}|errors?|load|(?:lower|smaller) is better")
_HIGHER = words(r"free|(?:higher|bigger) is better")
_CENTRAL = words(r"mean|median|avg|p50|aggregate")
_DECODING = words(r"decode|output|gen|generation|tg ?\d+")
_SIDE = words(r"min|max|peak|best|p(?!50)\d+|prompt|prefill|input|total|duration|elapsed|second token|req s")
_NO_HEADLINE = words(r"std|stddev|stdev|stderr|sd|variance|warm ?up|load|target|count|sum|smoke|baseline")


def sort_of(name: str, unit: Unit | None = None) -> Sort:
    """Say what a number measures, going by its unit where that tells, and else by its name."""
    by_name = next((sort for sort, pattern in _NAMES.items() if pattern.search(spaced(name))), Sort.UNKNOWN)
    if unit is None or by_name is Sort.SETTING:
        return by_name
    above, *below = unit.kind.split("/")
    if above == "time":
        return Sort.TIME
    if below and below[0] in ("time", "energy", "power"):
        return Sort.RATE
    return Sort.RESOURCE if above in ("size", "power", "energy") else by_name


def direction_of(name: str, unit: Unit | None) -> Direction:
    """Guess which way is better."""
    text, sort = spaced(name), sort_of(name, unit)
    if "↑" in text or "↓" in text:
        return "higher" if "↑" in text else "lower"
    if sort in (Sort.RATE, Sort.TIME):
        return "higher" if sort is Sort.RATE else "lower"
    return "lower" if (sort is Sort.RESOURCE or _LOWER.search(text)) and not _HIGHER.search(text) else "higher"


def merit_of(name: str, unit: Unit | None) -> float:
    """Rate a field as a headline: by what it measures, then a typical figure before an extreme or a detail."""
    text = spaced(name)
    bonus = 0.2 * bool(_CENTRAL.search(text)) + 0.3 * bool(_DECODING.search(text))
    penalty = 0.6 * bool(_SIDE.search(text)) + 3 * bool(_NO_HEADLINE.search(text)) + 0.05 * name.count(".")
    return sort_of(name, unit) + bonus - penalty
