"""Helpers for tests that need the real sandbox."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from bot.runners.sandbox import check_sandbox
from schemas.problems import UnavailableError
from tests.playing import require


@cache
def _why_not():
    try:
        check_sandbox()
    except UnavailableError as error:
        return str(error)
    return None


def need_sandbox():
    require(_why_not() is None, _why_not())


def processes_with(marker):
    """Return the ids of the processes that have this word, which the test made up, as an argument."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if marker.encode() in path.read_bytes().split(b"\0"):
                found.append(int(path.parent.name))
    return found
