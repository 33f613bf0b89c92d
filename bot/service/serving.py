"""Starting everything, and stopping it cleanly."""

import asyncio
import logging
import os
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

from bot.contest import freezing, snapshots
from bot.contest.contest import Contest
from bot.contest.publishing import Publisher, hub_for
from bot.contest.upkeep import Upkeep
from bot.runners.readiness import runner_problems
from bot.runners.worker import work
from bot.service.leading import Duty, lead, persist
from schemas.problems import UsageError

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.5
_THREADS = 32  # most of them wait for the store's one writer; reads must still find a free one


async def serve_until_stopped(contest: Contest, host: str, port: int) -> None:
    """Serve until SIGTERM or Ctrl-C, and finish what is under way."""
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    serving = asyncio.create_task(serve(contest, host, port))
    with suppress(NotImplementedError):  # on Windows, asyncio's own Ctrl-C handling does the same
        for stop in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(stop, serving.cancel)
    with suppress(asyncio.CancelledError):
        await serving
    log.info("Stopped")


async def serve(contest: Contest, host: str, port: int) -> None:
    """Run the doors and the background duties until cancelled. A wrong set-up raises UsageError."""
    from bot.web.server import listen

    leading: set[str] = set()
    alone: dict[str, Duty] = {"publisher": partial(_publish, contest), "schedule": partial(_keep_schedule, contest)}
    if token := os.environ.get("DISCORD_TOKEN", "").strip():
        from bot.chat.attending import attend

        alone["bot"] = partial(attend, contest, token)
    else:
        log.warning("DISCORD_TOKEN is not set, so there is no bot. The page, the API and publishing work without it.")
    duties: dict[str, Duty] = {name: partial(lead, contest, name, duty, leading) for name, duty in alone.items()}
    duties["run queue"] = partial(work, contest)

    try:
        async with listen(contest, host, port, leading), asyncio.TaskGroup() as tasks:
            tasks.create_task(_check_setup(contest))
            for name, duty in duties.items():
                tasks.create_task(persist(name, duty))
    except* UsageError as failures:
        raise failures.exceptions[0] from None


async def _check_setup(contest: Contest) -> None:
    """Name what would stop runs or publishing. Submissions wait for neither, so the start doesn't."""
    rules = await asyncio.to_thread(contest.rules)
    problems = await asyncio.to_thread(runner_problems, contest.folder, rules)
    if hub := hub_for(rules.dataset):
        problems += await asyncio.to_thread(hub.check)
    for problem in problems:
        log.error("%s", problem)
    log.info("Versions go to %s", rules.dataset.repo or "the event's folder")


async def _publish(contest: Contest) -> None:
    with closing(Publisher(contest)) as publisher:
        await _repeat(Upkeep(publisher).step)


async def _keep_schedule(contest: Contest) -> None:
    def step() -> None:
        freezing.announce_scheduled_freeze(contest)
        snapshots.take_scheduled(contest)

    await _repeat(step)


async def _repeat(step: Callable[[], object]) -> None:
    """Take a blocking step again and again. When cancelled, let the one under way end."""
    while True:
        under_way = asyncio.create_task(asyncio.to_thread(step))
        try:
            await asyncio.shield(under_way)
        finally:
            await asyncio.wait([under_way])
        await asyncio.sleep(_TICK_SECONDS)
