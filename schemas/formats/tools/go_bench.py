"""The output of `go test -bench`."""

import re
from collections.abc import Iterator

from schemas.formats.source import Source
from schemas.formats.tools import scan
from schemas.formats.tools.results import Result, tell_apart, tool_format
from schemas.formats.tools.values import number, printed
from schemas.tables import Row

_NAME = r"Benchmark(?![a-z])\S*+"
_FIGURES = r"(?P<iterations>\d{1,15})(?P<metrics>(?:[ \t]++(?:-?\d[\d.e+-]*+|NaN|[-+]Inf)[ \t]++[^\s\d]\S*+)++)"
# What a benchmark prints comes between its name and its figures, which then stand on a line of their own.
_LINE = re.compile(
    rf"""^[ \t]*+(?:
        (?P<setting>goos|goarch|pkg|cpu):[ ](?P<value>.++)
      | (?:{_NAME}[ \t]++)?---[ ]FAIL:[ ](?P<failed>{_NAME})
      | (?P<name>{_NAME})?[ \t]*+(?:{_FIGURES}[ \t]*+$)?(?(name)|(?(iterations)|(?!)))
    )""",
    re.MULTILINE | re.VERBOSE,
)
_PROCESSORS = re.compile(r"-(\d{1,4})$")


def _result(line: int, name: str, figures: Row, settings: Row) -> Result:
    # The suffix is the machine's number of processors, and would give each machine its own case.
    suffix = _PROCESSORS.search(name)
    fields: Row = {"name": name, "gomaxprocs": int(suffix[1]) if suffix else 1, **figures}
    units = {unit: unit for unit in figures if unit != "iterations"}
    headline = "ns/op" if "ns/op" in units else next(iter(units), "ns/op")
    unit = "ns" if headline == "ns/op" else headline
    value = number(figures.get(headline))
    return Result(_PROCESSORS.sub("", name), value, unit, fields, line, units=units, context=settings)


def _lines(source: Source) -> Iterator[Result]:
    settings: Row = {}
    name = None
    for line, match in scan.numbered(_LINE, source.text):
        name = match["name"] or name
        if match["setting"]:
            settings = settings | {match["setting"]: match["value"].strip()}
        elif match["failed"]:
            failed = _result(line, match["failed"], {}, settings)
            failed.failure = "go test marks the benchmark as failed"
            yield failed
        elif name and match["iterations"] and (match["name"] or "/op" in match["metrics"]):
            words = match["metrics"].split()
            figures: Row = {"iterations": int(match["iterations"])}
            figures |= zip(words[1::2], map(printed, words[::2]), strict=True)
            yield _result(line, name, figures, settings)
            name = None


def _results(source: Source) -> list[Result]:
    results = tell_apart(_lines(source), lambda result: str(result.fields["name"]))
    return tell_apart(results, lambda result: f"{result.context.get('pkg')}.{result.benchmark}")


def _claims(source: Source) -> bool:
    has_marks = "Benchmark" in source.text and ("ns/op" in source.text or "goos: " in source.text)
    return has_marks and any(_lines(source))


FORMATS = (tool_format("go-bench", _claims, _results, beside=scan.own_tables),)
