"""Duties that just one of an event's processes has at a time, and that outlive their own failures."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from typing import Any

from bot.contest.contest import Contest
from bot.store.locks import lock
from schemas.problems import PodiumError, UsageError

log = logging.getLogger(__name__)

Duty = Callable[[], Coroutine[Any, Any, None]]

_LOOK_EVERY = 1.0
_LONGEST_REST = 300.0


async def persist(name: str, duty: Duty) -> None:
    """Keep a duty going. Rests between failures grow, since Discord resets a token that logs in too often."""
    loop, rest = asyncio.get_running_loop(), _LOOK_EVERY
    while True:
        started = loop.time()
        try:
            await duty()
        except UsageError:
            raise  # only the organizer can mend it
        except PodiumError as error:
            log.warning("The %s stopped, and will start again: %s", name, error)
        except Exception:
            log.exception("The %s failed, and will start again", name)
        rest = _LOOK_EVERY if loop.time() - started > _LONGEST_REST / 5 else min(2 * rest, _LONGEST_REST)
        await asyncio.sleep(rest)


async def lead(contest: Contest, name: str, duty: Duty, leading: set[str]) -> None:
    """Wait until no other process has this duty, then do it until it ends or the lock is lost."""
    while True:
        with ExitStack() as held:
            if still_held := await asyncio.to_thread(held.enter_context, lock(contest.database, name, wait=False)):
                log.info("This process runs the %s", name)
                leading.add(name)
                task = asyncio.create_task(duty())
                try:
                    while not task.done() and await asyncio.to_thread(still_held):
                        await asyncio.wait([task], timeout=_LOOK_EVERY)
                finally:
                    leading.discard(name)
                    task.cancel()
                    await asyncio.wait([task])
                return None if task.cancelled() else task.result()
        await asyncio.sleep(_LOOK_EVERY)
