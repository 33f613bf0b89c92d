"""The output of `cargo bench`, from the built-in harness or from criterion. One run may print both."""

import re
from collections.abc import Iterator

from schemas.formats.source import Source
from schemas.formats.tools import scan
from schemas.formats.tools.results import Result, tool_format
from schemas.formats.tools.values import number, printed
from schemas.tables import Row

_NUMBER = r"\d[\d,.]{0,30}"
_BENCH = re.compile(
    rf"bench: *+(?P<value>{_NUMBER}) (?P<unit>\S{{1,20}}) \(\+/- (?P<range>{_NUMBER})\)"
    rf"(?: = (?P<rate>{_NUMBER}) MB/s)?"
)
_TEST = re.compile(r"test (?P<name>.{1,500}?) \.\.\.(?: (?P<rest>.*))?")
# The intervals under "change:" are in percent, so they don't match.
_INTERVAL = re.compile(
    rf"(?<!\S)(?P<kind>time|thrpt): ++\[(?P<figures>(?: *+{_NUMBER} ++[^\s\]%\d]{{1,12}}+(?=[ \]])){{3}}) *+\]"
)


def _built_in(line: int, name: str, match: re.Match[str]) -> Result:
    value, unit = printed(match["value"]), match["unit"].removesuffix("/iter")
    # "+/-" is the range of the samples, not their standard deviation.
    fields: Row = {"name": name, match["unit"]: value, "range": printed(match["range"])}
    if match["rate"]:
        fields["MB/s"] = printed(match["rate"])
    return Result(name, number(value), unit, fields, line, units={"range": unit})


def _add_interval(result: Result, match: re.Match[str]) -> None:
    words = match["figures"].split()
    names = [f"{match['kind']}_low", match["kind"], f"{match['kind']}_high"]
    result.fields = {**result.fields, **dict(zip(names, map(printed, words[::2]), strict=True))}
    result.units = {**result.units, **dict(zip(names, words[1::2], strict=True))}
    result.value, result.unit = number(result.fields["time"]), result.units["time"]


def _results(source: Source) -> list[Result]:
    results: list[Result] = []
    test = above = ""
    for line, text in _lines(source.text):
        if started := _TEST.fullmatch(text):
            test = started["name"].strip()
        if test and (match := _BENCH.search(text)):  # what a benchmark prints may push this onto a later line
            results.append(_built_in(line, test, match))
            test = ""
        elif started and started["rest"] == "FAILED":
            results.append(Result(test, None, "ns", {"name": test}, line, failure="cargo marks it as failed"))
        elif match := _INTERVAL.search(text):
            if match["kind"] == "time":
                name = text[: match.start()].strip() or above  # a long name has a line to itself
                results.append(Result(name, None, None, {"name": name}, line))
            if results and (match["kind"] == "time" or "time" in results[-1].fields):
                _add_interval(results[-1], match)
        above = text
    return results


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return ((line, content) for line, content in enumerate(map(str.strip, text.split("\n")), 1) if content)


def _claims(source: Source) -> bool:
    text = source.text
    has_marks = any(mark in text for mark in ("bench: ", "time:   [", "time: ["))
    return has_marks and not source.json and bool(_BENCH.search(text) or _INTERVAL.search(text))


FORMATS = (tool_format("cargo-bench", _claims, _results, beside=scan.own_tables),)
