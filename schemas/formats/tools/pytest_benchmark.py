"""pytest-benchmark's JSON, from `--benchmark-json` or `--benchmark-save`."""

from collections.abc import Iterator
from typing import Any

from schemas.formats.tools.results import Records, Result, json_format, tell_apart
from schemas.formats.tools.values import members, number, numbers, without

_TIMES = ("min", "max", "mean", "stddev", "median", "iqr", "q1", "q3", "ld15iqr", "hd15iqr", "total", "data")
_UNITS = {f"stats.{name}": "s" for name in _TIMES} | {"stats.ops": "ops/s"}


def _is_record(record: dict[str, Any]) -> bool:
    return "machine_info" in record and isinstance(record.get("benchmarks"), list)


def _context(record: dict[str, Any]) -> dict[str, Any]:
    machine = members(record["machine_info"])
    cpu = without(members(machine.get("cpu")), "flags")
    if "brand" in cpu:  # its name before py-cpuinfo 6
        cpu.setdefault("brand_raw", cpu["brand"])
    return without(record, "benchmarks") | {"machine_info": machine | {"cpu": cpu}}


def _tests(records: Records) -> Iterator[Result]:
    for record in records:
        context = _context(record)
        for place, test in enumerate(map(members, record["benchmarks"]), 1):
            stats = members(test.get("stats"))
            result = Result(str(test.get("name")), number(stats.get("mean")), "s", test, place)
            result.stddev = number(stats.get("stddev")) or None  # 0 stands for a single round
            result.samples = numbers(stats.get("data"))
            result.units, result.context = _UNITS, context
            yield result


def _results(records: Records) -> list[Result]:
    return tell_apart(_tests(records), lambda result: str(result.fields.get("fullname")))


FORMATS = (json_format("pytest-benchmark", _is_record, _results, place_word="benchmark"),)
