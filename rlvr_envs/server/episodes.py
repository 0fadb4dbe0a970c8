"""The WebSocket route. Each connection holds one episode at a time, until it closes or falls idle."""

import asyncio
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect

from rlvr_envs.server.access import require_access
from rlvr_envs.server.bodies import loaded
from rlvr_envs.server.session import Session
from rlvr_envs.server.settings import MALFORMED, Refusal, ServerSettings, why_malformed
from rlvr_verifiers.errors import RlvrError, SandboxError

_POLICY_VIOLATION, _SECONDS_TO_SPEAK = 1008, 10


class Episodes:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings, self._rows = settings, count()
        self._threads = ThreadPoolExecutor(settings.max_episodes)
        self.open = 0

    async def serve(self, socket: WebSocket) -> None:
        try:
            require_access(socket.headers, self._settings.token)
        except Refusal:
            await socket.close(_POLICY_VIOLATION)  # Before the handshake, this is HTTP 403.
            return
        # A client may leave at any point, and the server's word for that varies.
        with suppress(WebSocketDisconnect, RuntimeError, OSError, TimeoutError):
            await socket.accept()
            if self.open >= (most := self._settings.max_episodes):
                with suppress(TimeoutError):  # Clients read only after they have sent something.
                    await asyncio.wait_for(socket.receive(), _SECONDS_TO_SPEAK)
                await _end(socket, "CAPACITY_REACHED", f"all {most} episodes are open; see --max-episodes")
                return
            self.open += 1
            session = Session(self._settings, self._rows)
            try:
                await self._play(socket, session)
            finally:
                self._threads.submit(session.close)  # Ending an interpreter would hold up the other clients.
                self.open -= 1

    async def _play(self, socket: WebSocket, session: Session) -> None:
        loop, idle = asyncio.get_running_loop(), self._settings.idle_seconds
        while True:
            try:
                event = await asyncio.wait_for(socket.receive(), idle)
            except TimeoutError:
                await _end(socket, "SESSION_ERROR", f"the episode was idle for {idle:g} s; see --idle-seconds")
                return
            if event["type"] == "websocket.disconnect":
                return
            data = event.get("text") or event.get("bytes") or ""
            if (response := await loop.run_in_executor(self._threads, _respond, session, data)) is None:
                await socket.close()
                return
            await asyncio.wait_for(socket.send_text(response), idle)  # A client may also stop reading.


def _respond(session: Session, data: str | bytes) -> str | None:
    """None when the client closes."""
    try:
        message = loaded(data)
        if (kind := message.get("type") if isinstance(message, dict) else None) == "close":
            return None
        if kind not in ("reset", "step", "state"):
            return _error("UNKNOWN_TYPE", f"a message's type is reset, step, state or close, not {kind!r:.60}")
        return json.dumps(session.answer(kind, message.get("data")))
    except SandboxError as error:
        return _error("EXECUTION_ERROR", error)
    except RlvrError as error:
        return _error("INVALID_JSON" if getattr(error, "status", 0) == 400 else "VALIDATION_ERROR", error)
    except MALFORMED as error:
        return _error("VALIDATION_ERROR", why_malformed(error))
    except Exception as error:
        logging.getLogger("rlvr").exception("An episode failed")
        return _error("EXECUTION_ERROR", f"the server failed: {type(error).__name__}")


def _error(code: str, message: Any) -> str:
    return json.dumps({"type": "error", "data": {"message": str(message)[:2000], "code": code}})


async def _end(socket: WebSocket, code: str, message: str) -> None:
    async with asyncio.timeout(_SECONDS_TO_SPEAK):
        await socket.send_text(_error(code, message))
        await socket.close(_POLICY_VIOLATION, message)
