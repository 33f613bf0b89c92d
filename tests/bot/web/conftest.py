from contextlib import AsyncExitStack

import pytest
from aiohttp import ClientSession

from bot.web.intake import Bounds
from bot.web.server import listen
from tests.bot.web.door import Door


@pytest.fixture
async def serve():
    """Serve an event on a free port, within any other bounds that are given."""
    async with AsyncExitStack() as stack:

        async def serve(contest, leading=frozenset(), **bounds):
            address = await stack.enter_async_context(listen(contest, "127.0.0.1", 0, leading, Bounds(**bounds)))
            return Door(contest, address, await stack.enter_async_context(ClientSession(address)))

        yield serve


@pytest.fixture
async def door(serve, contest):
    return await serve(contest)
