"""Sample from an OpenAI-compatible server, with concurrent requests and retries."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any

import httpx

from rlvr_envs.evaluation.policy import (
    Arrival,
    Message,
    Policy,
    PolicyError,
    Reply,
    RequestFailed,
    Sampling,
    Tools,
    images_in,
)

_CONTEXT_FULL = re.compile(r"context[ _](length|size|window)|model's context|max(imum)?[-_ ]model[-_ ]len", re.I)
_WORTH_RETRYING = {408, 409, 425, 429}
_LASTING = {401, 402, 403, 404, 405}
"""A wrong key, URL or model, or no credit left."""
_LONGEST_WAIT = 60.0


@dataclass(frozen=True)
class Server:
    base_url: str
    api_key: str | None = field(default=None, repr=False)
    concurrency: int = 16
    retries: int = 5
    timeout: float = 600.0
    extra_body: dict[str, Any] = field(default_factory=dict)
    """Merged into each request. A null value removes the field."""
    image_check: bool = True


class ServerPolicy(Policy):
    def __init__(self, model: str, sampling: Sampling, server: Server) -> None:
        self.name, self.sampling, self.server, self.capacity = model, sampling, server, server.concurrency
        self.url = _endpoint(server.base_url)
        self.shown_url = str(self.url.copy_with(username=None, password=None, query=None))
        if server.api_key and not (server.api_key.isascii() and server.api_key.isprintable()):
            raise PolicyError("the API key holds characters that an HTTP header cannot carry")
        self.client = httpx.Client(
            headers={"Authorization": f"Bearer {server.api_key}"} if server.api_key else {},
            timeout=httpx.Timeout(server.timeout, connect=min(server.timeout, 10)),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=server.concurrency),
        )
        self.results: SimpleQueue[tuple[int, Reply | RequestFailed | Exception | None]] = SimpleQueue()
        self.closed = threading.Event()
        self._checking = threading.Lock()
        self._is_blind: bool | None = None if server.image_check else False

    def submit(
        self, key: int, messages: list[Message], seed: int, previous: Reply | None = None, tools: Tools = None
    ) -> None:
        # Daemon threads, so that Ctrl-C does not wait for slow requests.
        threading.Thread(target=self._work, args=(key, self._body(messages, seed, tools)), daemon=True).start()

    def collect(self) -> list[Arrival]:
        arrivals: list[Arrival] = []
        with suppress(Empty):
            while True:
                key, result = self.results.get(block=not arrivals, timeout=0.01)
                if isinstance(result, Exception):
                    raise result
                arrivals.append((key, result))
        return arrivals

    def describe(self) -> dict[str, Any]:
        return {"engine": "server", "model": self.name, "url": self.shown_url, "extra_body": self.server.extra_body}

    def close(self) -> None:
        self.closed.set()
        self.client.close()

    def _body(self, messages: list[Message], seed: int, tools: Tools) -> dict[str, Any]:
        body = {
            "model": self.name,
            "messages": messages,
            "tools": tools,
            "max_tokens": self.sampling.max_tokens,
            "temperature": self.sampling.temperature,
            "top_p": self.sampling.top_p,
            "top_k": self.sampling.top_k,
            "seed": seed % 2**31,
            "chat_template_kwargs": self.sampling.chat_template_kwargs or None,
        }
        return {name: value for name, value in (body | self.server.extra_body).items() if value is not None}

    def _work(self, key: int, body: dict[str, Any]) -> None:
        try:
            self.results.put((key, self._request(body)))
        except Exception as error:
            self.results.put((key, error))

    def _request(self, body: dict[str, Any]) -> Reply | RequestFailed | None:
        is_lasting = False
        for attempt in range(self.server.retries + 1):
            wait = 0.5 * 2 ** min(attempt, 10)
            try:
                response = self._post(body)
            except httpx.RequestError as error:
                failure = f"{type(error).__name__}: {error}"
            else:
                if response.is_success and self._ignored_the_image(body, response):
                    return RequestFailed(
                        f"{self.shown_url} counts as many prompt tokens without the image as with it, so {self.name!r} "
                        "does not see it; use a vision-language model, or --no-image-check if it is one",
                        is_lasting=True,
                    )
                if response.is_success:
                    return self._reply(response)
                if response.status_code in (400, 413, 422) and _CONTEXT_FULL.search(response.text):
                    return None
                failure = f"HTTP {response.status_code}: {self._excerpt(response)}"
                if response.status_code in (400, 415, 422) and images_in(body.get("messages", [])):
                    failure += " (the request holds an image, so it needs a vision-language model)"
                if not (response.is_server_error or response.status_code in _WORTH_RETRYING):
                    is_lasting = response.status_code in _LASTING
                    break
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    wait = float(asked)
            if attempt == self.server.retries or self.closed.wait(min(wait, _LONGEST_WAIT)):
                break
        return RequestFailed(f"the request to {self.shown_url} failed on attempt {attempt + 1}: {failure}", is_lasting)

    def _post(self, body: dict[str, Any]) -> httpx.Response:
        return self.client.post(self.url, content=json.dumps(body), headers={"Content-Type": "application/json"})

    def _ignored_the_image(self, body: dict[str, Any], response: httpx.Response) -> bool:
        """Some servers drop it for a text model, without a word. One short request without the image shows that."""
        if not (images_in(body.get("messages", [])) and (tokens := _prompt_tokens(response))):
            return False
        with self._checking:
            if self._is_blind is None:
                self._is_blind = False
                short = {name: 1 for name in ("max_tokens", "max_completion_tokens") if name in body}
                with suppress(httpx.RequestError):
                    other = self._post(body | short | {"messages": list(map(_without_images, body["messages"]))})
                    self._is_blind = _prompt_tokens(other) == tokens
            return self._is_blind

    def _reply(self, response: httpx.Response) -> Reply | RequestFailed:
        try:
            choice = response.json()["choices"][0]
            message = choice["message"]
            text = message.get("content") or ""
            if not isinstance(text, str):
                text = "".join(part["text"] for part in text if part["type"] == "text")
            reasoning = message.get("reasoning_content") or message.get("reasoning") or None
            calls = [_well_formed(call, index) for index, call in enumerate(message.get("tool_calls") or ())]
            return Reply(text, choice.get("finish_reason") == "length", reasoning, tool_calls=calls)
        except (ValueError, LookupError, TypeError, AttributeError):
            return RequestFailed(f"{self.shown_url} sent no chat completion: {self._excerpt(response)}")

    def _excerpt(self, response: httpx.Response) -> str:
        text = response.text.replace(self.server.api_key, "***") if self.server.api_key else response.text
        return " ".join(text[:300].split())


def _prompt_tokens(response: httpx.Response) -> object:
    with suppress(ValueError, LookupError, TypeError):
        return response.json()["usage"]["prompt_tokens"]
    return None


def _without_images(message: Message) -> Message:
    if not isinstance(parts := message["content"], list):
        return message
    return message | {"content": [part for part in parts if part["type"] != "image_url"]}


def _well_formed(call: dict[str, Any], index: int) -> dict[str, Any]:
    """It is sent back with the next request, and servers refuse arguments that are not JSON."""
    name, arguments = str(call["function"]["name"]), call["function"].get("arguments") or "{}"
    try:
        json.loads(arguments)
    except (ValueError, TypeError, RecursionError):
        arguments = json.dumps({"not valid JSON": arguments} if isinstance(arguments, str) else arguments)
    return {
        "id": call.get("id") or f"call_{index}",
        "type": "function",
        "function": {"name": name, "arguments": arguments},
    }


def _endpoint(base_url: str) -> httpx.URL:
    try:
        url = httpx.URL(base_url)
    except httpx.InvalidURL as error:
        raise PolicyError(f"the base URL is not valid: {error}") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise PolicyError("the base URL must start with http:// or https://, as in http://localhost:8000/v1")
    path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return url.copy_with(path=f"{path}/chat/completions")
