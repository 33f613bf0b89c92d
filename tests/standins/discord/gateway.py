"""The stand-in's gateway: one session at a time, whose events are sent again after a resume."""

import asyncio
import json

from aiohttp import WSMsgType, web

from tests.standins.discord.world import APPLICATION, BOT, TOKEN

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11
_PRIVILEGED = 1 << 1 | 1 << 8 | 1 << 15


class Gateway:
    """Its methods run on the stand-in's own loop. `guilds` returns the servers that the bot is in."""

    def __init__(self, guilds, violations):
        self._guilds, self._violations = guilds, violations
        self._events, self._outbox, self._socket = [], None, None
        self.logins = self.resumes = 0

    @property
    def connected(self):
        return self._outbox is not None

    def dispatch(self, name, data):
        self._events.append(json.dumps({"op": _DISPATCH, "s": len(self._events) + 1, "t": name, "d": data}))
        if self._outbox:
            self._outbox.put_nowait(self._events[-1])

    async def drop(self, code=4000):
        self._outbox = None
        if self._socket is not None:
            await self._socket.close(code=code)

    async def serve(self, request):
        socket, outbox = web.WebSocketResponse(timeout=1), asyncio.Queue()
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41_250}})
        sending = asyncio.create_task(self._send(socket, outbox))
        try:
            async for frame in socket:
                heard = frame.json() if frame.type == WSMsgType.TEXT else {"op": None}
                if heard["op"] == _HEARTBEAT:
                    outbox.put_nowait(json.dumps({"op": _HEARTBEAT_ACK}))
                elif heard["op"] in (_IDENTIFY, _RESUME) and heard["d"]["token"] != TOKEN:
                    await socket.close(code=4004)
                elif heard["op"] in (_IDENTIFY, _RESUME):
                    self._socket, self._outbox = socket, outbox
                    (self._identify if heard["op"] == _IDENTIFY else self._resume)(heard["d"], request)
        finally:
            sending.cancel()
            if self._outbox is outbox:
                self._outbox = None
        return socket

    def _identify(self, identity, request):
        if identity["intents"] & _PRIVILEGED:
            self._violations.append("the bot asked for a privileged intent")
        self._events, guilds = [], self._guilds()
        ready = {
            "user": BOT,
            "guilds": [{"id": guild["id"], "unavailable": True} for guild in guilds],
            "session_id": f"session-{self.logins}",
            "resume_gateway_url": f"ws://{request.host}/",
            "application": {"id": str(APPLICATION), "flags": 0},
        }
        self.dispatch("READY", ready)
        for guild in guilds:
            self.dispatch("GUILD_CREATE", guild | {"unavailable": False})
        self.logins += 1

    def _resume(self, session, _request):
        for event in self._events[session["seq"] or 0 :]:
            self._outbox.put_nowait(event)
        self.dispatch("RESUMED", {})
        self.resumes += 1

    @staticmethod
    async def _send(socket, outbox):
        try:
            while True:
                await socket.send_str(await outbox.get())
        except ConnectionError:
            return
