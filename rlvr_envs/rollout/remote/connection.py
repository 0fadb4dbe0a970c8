"""HTTP to one server, with its key kept out of every message."""

import json
from contextlib import suppress
from typing import Any

import httpx

from rlvr_envs.rollout.policy import PolicyError

_SECONDS_FOR_A_QUESTION = 10.0
_CHAT = "/chat/completions"


class Connection:
    def __init__(self, base_url: str, api_key: str | None, timeout: float, concurrency: int) -> None:
        self._url, self._api_key = _endpoint(base_url), api_key
        self.shown_url = str(self._url.copy_with(username=None, password=None, query=None))
        if api_key and not (api_key.isascii() and api_key.isprintable()):
            raise PolicyError("the API key holds characters that an HTTP header cannot carry")
        self._client = httpx.Client(
            headers={"Content-Type": "application/json"} | ({"Authorization": f"Bearer {api_key}"} if api_key else {}),
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=concurrency),
        )
        self._question_timeout = min(timeout, _SECONDS_FOR_A_QUESTION)

    def complete(self, body: dict[str, Any]) -> httpx.Response:
        return self._client.post(self._url, content=json.dumps(body))

    def models(self) -> Any:
        """None if the server does not say."""
        return self._ask("GET", self._url.path.removesuffix(_CHAT) + "/models")

    def ask_engine(self, route: str, body: dict[str, Any]) -> Any:
        """A route of vLLM and SGLang, which is beside /v1. None if the server does not say."""
        return self._ask("POST", self._url.path.removesuffix(_CHAT).removesuffix("/v1") + route, json.dumps(body))

    def excerpt(self, response: httpx.Response) -> str:
        text = response.text.replace(self._api_key, "***") if self._api_key else response.text
        return " ".join(text[:300].split())

    def close(self) -> None:
        self._client.close()

    def _ask(self, method: str, path: str, content: str | None = None) -> Any:
        with suppress(httpx.RequestError):
            url = self._url.copy_with(path=path)
            response = self._client.request(method, url, content=content, timeout=self._question_timeout)
            return json_in(response) if response.is_success else None
        return None


def json_in(response: httpx.Response) -> Any:
    with suppress(ValueError, RecursionError):
        return response.json()
    return None


def _endpoint(base_url: str) -> httpx.URL:
    try:
        url = httpx.URL(base_url)
    except httpx.InvalidURL as error:
        raise PolicyError(f"the base URL is not valid: {error}") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise PolicyError("the base URL must start with http:// or https://, as in http://localhost:8000/v1")
    return url.copy_with(path=(url.path.rstrip("/").removesuffix(_CHAT) or "/v1") + _CHAT)
