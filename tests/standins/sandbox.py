"""Fixtures and helpers for tests that need the real sandbox."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest

from bot.runners.sandbox import check_sandbox
from schemas.problems import UnavailableError


def missing(reason):
    """Skip the test for want of a tool, except in CI, where nothing may be skipped."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@cache
def _why_not():
    try:
        check_sandbox()
    except UnavailableError as error:
        return str(error)
    return None


def need_sandbox():
    if reason := _why_not():
        missing(reason)


def processes_with(marker):
    """Return the ids of the processes that have this word, which the test made up, as an argument."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if marker.encode() in path.read_bytes().split(b"\0"):
                found.append(int(path.parent.name))
    return found
