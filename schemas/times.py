"""Times as people and programs write them, read a whole column at a time."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

from schemas.problems import RefusedError, quoted
from schemas.tables import Value

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_ZONE = r"z|(?:utc|gmt)?\s*[+-]\d\d?(?::?\d\d)?(?:\s*utc)?|utc|gmt"
_CLOCK = re.compile(
    rf"(?:(?<=\d)t|(?<!\S)|(?<=[,_]))(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    rf"\s*(?:(?P<half>[ap])\.?m\.?)?\s*(?P<zone>{_ZONE})?(?![\w:])"
)
_FILLER = re.compile(r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of)\b|(?<=\d)(?:st|nd|rd|th)\b")
_COMPACT = re.compile(r"(\d{8})[-_ ]?(\d{6})")
_LONGEST = 64
# 1973 to 2286. A smaller number is more likely a count or a duration than a time.
_EPOCH_SECONDS = (1e8, 1e10)


class _Readings(NamedTuple):
    """What one value means if days come before months, and if months come first. Most spellings settle it."""

    day_first: datetime | None = None
    month_first: datetime | None = None


def parse_times(values: Sequence[Value]) -> list[datetime | None]:
    """Read a column of times, in UTC; None for a value that is no time. One without a zone is taken as UTC.

    The column as a whole settles whether 03/04/2027 is in March or April. If it doesn't, RefusedError says so.
    """
    readings = {value: _read(value) for value in dict.fromkeys(map(_hashable, values))}
    side = _settle_order(readings)
    moments = {value: _in_utc(reading[side]) for value, reading in readings.items()}
    return [moments[_hashable(value)] for value in values]


def lacks_zone(values: Sequence[Value]) -> bool:
    """Say whether any of the times names no zone, and so is taken as UTC."""
    readings = map(_read, dict.fromkeys(map(_hashable, values)))
    return any(moment and moment.tzinfo is None for reading in readings for moment in reading)


def _hashable(value: Value) -> str | float | None:
    return None if isinstance(value, list | bool) else value


def _settle_order(readings: dict[str | float | None, _Readings]) -> int:
    day_first = [value for value, each in readings.items() if each.day_first and not each.month_first]
    month_first = [value for value, each in readings.items() if each.month_first and not each.day_first]
    advice = "Write dates as 2027-03-04."
    if day_first and month_first:
        mixed = f"{quoted(day_first[0])} has the day first, and {quoted(month_first[0])} the month."
        raise RefusedError.at("", f"{mixed} {advice}")
    if not day_first and not month_first:
        for value, each in readings.items():
            if each.day_first != each.month_first:
                raise RefusedError.at("", f"No date shows whether {quoted(value)} has the day or month first. {advice}")
    return 1 if month_first else 0


def _in_utc(moment: datetime | None) -> datetime | None:
    if moment is None or not 1900 < moment.year < 9000:
        return None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _read(value: str | float | None) -> _Readings:
    text = "" if value is None else str(value).strip()
    if not text or len(text) > _LONGEST:
        return _Readings()
    moment = _machine_written(text)
    return _Readings(moment, moment) if moment else _handwritten(text.casefold())


def _machine_written(text: str) -> datetime | None:
    """Read ISO 8601, `20270304-153000`, or seconds since 1970 (also milli-, micro- and nanoseconds)."""
    try:
        if compact := _COMPACT.fullmatch(text):
            return datetime.fromisoformat(f"{compact[1]}T{compact[2]}")
        if not re.fullmatch(r"\d{9,}(?:\.\d+)?|\d\.\d+e\+\d+", text):
            return datetime.fromisoformat(text)
    except ValueError:
        return None
    least, most = _EPOCH_SECONDS
    scaled = (float(text) / 1000**power for power in range(4))
    return next((datetime.fromtimestamp(seconds, UTC) for seconds in scaled if least <= seconds < most), None)


def _handwritten(text: str) -> _Readings:
    text = re.sub(rf"(:\d\d) (\d{{4}}) ({_ZONE})$", r"\1 \3 \2", text)  # git puts the year before the zone
    clock = _CLOCK.search(text)
    date = _FILLER.sub(" ", _CLOCK.sub(" ", text, count=1))
    parts = re.findall(r"[^\s,./_-]+", date)
    if len(parts) != 3:
        return _Readings()
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        orders = [(first, second, third)] * 2
    elif first.isalpha():
        orders = [(third, first, second)] * 2
    elif second.isalpha() or re.search(r"\d\.\s?\d+\.", date):  # nobody writes month.day.year
        orders = [(third, second, first)] * 2
    else:
        orders = [(third, second, first), (third, first, second)]
    return _Readings(*(_moment(*order, clock) for order in orders))


def _moment(year: str, month: str, day: str, clock: re.Match[str] | None) -> datetime | None:
    named = [number for number, name in enumerate(_MONTHS, 1) if len(month) >= 3 and name.startswith(month)]
    try:
        full_year = int(f"20{year}" if len(year) == 2 else year)
        midnight = datetime.fromisoformat(f"{full_year:04}-{named[0] if named else int(month):02}-{int(day):02}")
        return _at(midnight, clock) if clock else midnight
    except ValueError:
        return None


def _at(midnight: datetime, clock: re.Match[str]) -> datetime:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
    zone = _zone(clock["zone"]) if clock["zone"] else None
    return midnight.replace(
        hour=hour, minute=int(clock["minute"]), second=int(clock["second"] or 0), microsecond=microsecond, tzinfo=zone
    )


def _zone(text: str) -> timezone:
    found = re.search(r"([+-])(\d\d?)(?::?(\d\d))?(?!\d)", text)
    if not found:
        return UTC
    offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    return timezone(offset if found[1] == "+" else -offset)
