"""Waiting for something that another task or process does."""

import asyncio
import time


async def until(condition, seconds=30):
    """Return the condition's value as soon as it is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        await asyncio.sleep(0.02)
    return value
