"""Score through a `rlvr serve`."""

import json
import os
import time
from collections.abc import Sequence
from functools import cache
from typing import Any

import httpx
import msgspec

from rlvr_envs.core.problem import Problem
from rlvr_envs.episodes.result import Result
from rlvr_envs.util.grouping import batches
from rlvr_envs.util.retries import LONGEST_ASKED_WAIT, seconds_to_wait
from rlvr_verifiers.errors import RlvrError

TOKEN_VARIABLE = "RLVR_TOKEN"
_BATCH_BYTES, _BATCH_ITEMS = 8 << 20, 1_000
_RETRIES = 5
_SECONDS_TO_ANSWER = 3_600


class ServerError(RlvrError):
    """The server cannot be reached, or refuses. This never counts as a wrong answer."""


class Client:
    def __init__(self, url: str, token: str) -> None:
        try:
            given = httpx.URL(url)
        except httpx.InvalidURL:
            given = httpx.URL()
        if given.scheme not in ("http", "https") or not given.host:
            raise ServerError("the server's URL must look like http://localhost:8000")
        self._url = given.copy_with(path=given.path.rstrip("/").removesuffix("/score") + "/score")
        self._shown = self._url.copy_with(username=None, password=None)
        self._http = httpx.Client(
            headers={"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {}),
            timeout=httpx.Timeout(_SECONDS_TO_ANSWER, connect=10),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=64),
        )

    def results(self, attempts: Sequence[tuple[Problem, Any]]) -> list[Result]:
        items = (json.dumps({"problem": problem.to_row(), "reply": reply}) for problem, reply in attempts)
        return [result for batch in batches(items, len, _BATCH_BYTES, _BATCH_ITEMS) for result in self._score(batch)]

    def _score(self, items: list[str]) -> list[Result]:
        response = self._post(f'{{"items": [{", ".join(items)}]}}')
        if response.status_code == 413 and len(items) > 1:
            return self._score(items[: len(items) // 2]) + self._score(items[len(items) // 2 :])
        if not response.is_success:
            raise ServerError(f"{self._shown} answered {response.status_code}: {' '.join(response.text[:500].split())}")
        try:
            results = msgspec.convert(response.json()["results"], list[Result])
        except (ValueError, LookupError, TypeError, msgspec.ValidationError):
            results = []
        if len(results) != len(items):
            raise ServerError(f"{self._shown} did not answer as `rlvr serve` does")
        return results

    def _post(self, body: str) -> httpx.Response:
        """Scoring changes nothing, so it is safe to ask again."""
        for attempt in range(_RETRIES + 1):
            response = None
            try:
                response = self._http.post(self._url, content=body)
                if response.status_code not in (502, 503, 504):
                    return response
                failure = f"HTTP {response.status_code}"
            except httpx.TransportError as error:
                failure = f"{type(error).__name__}: {error}"
            if attempt < _RETRIES:
                time.sleep(min(seconds_to_wait(attempt, response), LONGEST_ASKED_WAIT))
        raise ServerError(f"cannot reach {self._shown}: {failure}")


def client_for(url: str) -> Client:
    return _client(url, os.environ.get(TOKEN_VARIABLE, "").strip(), os.getpid())


@cache
def _client(url: str, token: str, _process: int) -> Client:
    """A forked process must not share its parent's connections."""
    return Client(url, token)
