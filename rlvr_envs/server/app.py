"""The routes."""

import asyncio
import json
import logging
from collections.abc import Callable
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from starlette.requests import ClientDisconnect

from rlvr_envs.adapters.openrlhf import columns_of
from rlvr_envs.episodes.result import Result
from rlvr_envs.server.access import require_access
from rlvr_envs.server.bodies import Batch, OpenRlhfBatch, Scored, SlimeSample, converted, loaded
from rlvr_envs.server.episodes import Episodes
from rlvr_envs.server.scorer import Scorer
from rlvr_envs.server.settings import FORMAT_VERSION, MALFORMED, Refusal, ServerSettings, why_malformed
from rlvr_envs.util.formats import header
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import RlvrError, SandboxError

_DESCRIPTION = "Scores replies over HTTP. Episodes are played on the WebSocket `/ws`, in the protocol of OpenEnv."
_ROUTES: dict[str, tuple[Any, Any, Callable[[list[Result]], object], str]] = {
    "/score": (Batch, Scored, Scored, "Score a batch of replies"),
    "/openrlhf": (OpenRlhfBatch, dict[str, Any], columns_of, "OpenRLHF's remote reward"),
    "/slime": (SlimeSample, float, lambda results: results[0].reward, "slime's remote reward"),
}
"""For each path: the request, the response, how to make that, and a summary."""
_ERRORS = {
    400: "Not JSON.",
    401: "The token is missing or wrong.",
    408: "The body took too long.",
    413: "The body is too large.",
    422: "A row or a spec is not valid. Nothing is scored.",
    500: "The sandbox or a toolchain is missing on the server.",
}


def create_app(settings: ServerSettings) -> FastAPI:
    app = FastAPI(title="rlvr-envs", version=__version__, description=_DESCRIPTION, redoc_url=None)
    scorer, episodes = Scorer(settings), Episodes(settings)
    app.add_api_websocket_route("/ws", episodes.serve)

    @app.get("/health", summary="Whether the server is up")
    async def health() -> dict[str, Any]:
        return {"status": "healthy", **header(FORMAT_VERSION), "open_episodes": episodes.open}

    def add_route(path: str, kind: Any, respond: Callable[[list[Result]], object], **description: Any) -> None:
        @app.post(path, operation_id=path[1:], **description)
        async def route(request: Request) -> Response:
            try:
                require_access(request.headers, settings.token)
                body = await _body(request, settings)
                results = await scorer.results(
                    lambda: converted(loaded(body), kind).attempts(), request.is_disconnected
                )
            except RlvrError as error:
                status = 500 if isinstance(error, SandboxError) else getattr(error, "status", 422)
                return _json({"error": str(error)[:2000]}, status)
            except MALFORMED as error:
                return _json({"error": why_malformed(error)[:2000]}, 422)
            except Exception as error:
                logging.getLogger("rlvr").exception("A request failed")
                return _json({"error": f"the server failed: {type(error).__name__}"}, 500)
            return _json(respond(results))

    kinds = [kind for request, response, _, _ in _ROUTES.values() for kind in (request, response)]
    schemas, components = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    for (path, (kind, _, respond, summary)), taken, given in zip(
        _ROUTES.items(), schemas[::2], schemas[1::2], strict=True
    ):
        responses = {status: {"description": text} for status, text in _ERRORS.items()} | {200: _content(given)}
        extra = {
            "requestBody": _content(taken) | {"required": True},
            "security": [{"token": []}] * bool(settings.token),
        }
        add_route(path, kind, respond, summary=summary, responses=responses, openapi_extra=extra)
    app.openapi()["components"] = {
        "schemas": components,
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    }
    return app


async def _body(request: Request, settings: ServerSettings) -> bytes:
    limit, body = settings.max_body_bytes, bytearray()
    too_large = Refusal(413, f"the body is over {limit:,} bytes; send smaller batches, or see --max-body-mb")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    try:
        async with asyncio.timeout(settings.idle_seconds):
            async for piece in request.stream():
                body += piece
                if len(body) > limit:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, f"the body did not arrive within {settings.idle_seconds:g} s") from None
    return bytes(body)


def _content(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def _json(value: object, status: int = 200) -> Response:
    def plain(item: Any) -> Any:
        return msgspec.structs.asdict(item) if isinstance(item, msgspec.Struct) else vars(item)

    return Response(json.dumps(value, default=plain), status, media_type="application/json")
