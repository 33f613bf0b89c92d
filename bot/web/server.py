"""Putting the routes together, and listening."""

import asyncio
import logging
from collections.abc import AsyncIterator, Set
from contextlib import asynccontextmanager
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.contest.contest import Contest
from bot.web.api import ENDPOINTS
from bot.web.failures import STATUSES, advice, explain
from bot.web.intake import Bounds, Intake, invite_later
from schemas.problems import UsageError

log = logging.getLogger(__name__)


@asynccontextmanager
async def listen(contest: Contest, host: str, port: int, leading: Set[str]) -> AsyncIterator[str]:
    """Serve the page and the API, and yield their address. On leaving, requests under way are finished."""
    intake = Intake(contest, Bounds())

    @web.middleware
    async def handle(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except Exception as error:  # noqa: BLE001
            failure = explain(error)
            status = STATUSES[failure.code]
            headers = advice(status, failure.retry_at, contest.clock())
            return web.json_response(text=failure.model_dump_json(), status=status, headers=headers)

    async def health(_: web.Request) -> web.Response:
        await asyncio.to_thread(contest.rules)
        return web.json_response({"ok": True, "leading": sorted(leading)})

    app = web.Application(middlewares=[handle])
    app.router.add_get("/healthz", health)
    for each in ENDPOINTS:
        app.router.add_route(each.method, each.path, partial(each.handle, contest, intake), expect_handler=invite_later)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError as error:
            raise UsageError.at(f"{host}:{port}", f"{error.strerror}. Choose another --host or --port.") from None
        address = f"http://{host}:{runner.addresses[0][1]}"
        log.info("The page and the API are at %s", address)
        yield address
    finally:
        await runner.cleanup()
