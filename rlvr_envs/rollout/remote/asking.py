"""Get one reply from a server: adapt the request to what it refuses, and retry what may pass."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx

from rlvr_envs.rollout.policy import Message, Reply, RequestFailed, Tools, images_in
from rlvr_envs.rollout.remote.complaints import Complaint
from rlvr_envs.rollout.remote.completions import NoReply, prompt_tokens_in, reply_in
from rlvr_envs.rollout.remote.connection import Connection, json_in
from rlvr_envs.rollout.remote.engines import comes_from_an_engine
from rlvr_envs.rollout.remote.fields import LIMITS, Body, Fields
from rlvr_envs.util.retries import LONGEST_ASKED_WAIT, seconds_to_wait

Outcome = Reply | RequestFailed | None
"""None: the context is full."""
_REFUSED = {400, 413, 422}
_WORTH_RETRYING = {408, 409, 425, 429}
_LASTING = {401, 402, 403, 404, 405}
"""A wrong key, URL or model, or no credit left."""
_MOST_SHORTENINGS = 3


@dataclass(frozen=True)
class _Failure:
    reason: str
    response: httpx.Response | None = None
    may_pass: bool = True
    is_lasting: bool = False


class Asker:
    """Its requests may run in many threads."""

    def __init__(self, connection: Connection, fields: Fields, retries: int, image_check: bool) -> None:
        self._connection, self._fields, self._retries = connection, fields, retries
        self._checking = threading.Lock()
        self._is_blind: bool | None = None if image_check else False
        self.stopped = threading.Event()

    def ask(self, messages: list[Message], seed: int, tools: Tools) -> Outcome:
        for attempt in range(self._retries + 1):
            try:
                outcome = self._attempt(lambda: self._fields.body(messages, seed, tools))
            except httpx.RequestError as error:
                outcome = _Failure(f"{type(error).__name__}: {error}")
            if not isinstance(outcome, _Failure):
                return outcome
            reason, is_lasting = outcome.reason, outcome.is_lasting
            if not outcome.may_pass or attempt == self._retries:
                break
            if (wait := seconds_to_wait(attempt, outcome.response)) > LONGEST_ASKED_WAIT:
                reason += f" (it asks for a wait of {wait:,.0f} s)"
                break
            if self.stopped.wait(wait):
                break
        url = self._connection.shown_url
        return RequestFailed(f"the request to {url} failed on attempt {attempt + 1}: {reason}", is_lasting)

    def _attempt(self, newest_body: Callable[[], Body]) -> Outcome | _Failure:
        """A changed request is no retry. The fields can change only a few times, so this ends."""
        body = usual = newest_body()
        shortenings = 0
        while True:
            response = self._connection.complete(body)
            answer = json_in(response)
            reason = f"HTTP {response.status_code}"
            if response.is_success:
                try:
                    reply = reply_in(answer)
                except NoReply as error:
                    reason = f"it sent {error}"
                else:
                    if comes_from_an_engine(answer):
                        self._fields.override_checkpoint_defaults()
                    if newest_body() == usual:
                        return self._accepted(reply, body, usual, answer)
                    body = usual = newest_body()
                    continue
            complaint = Complaint.of(answer, response.text)
            if not (response.status_code in _REFUSED or (response.is_success and _is_only_an_error(answer))):
                return self._failure(reason, response, complaint, body)
            if complaint.is_reply_cut_off:
                return self._accepted(Reply("", cut_off=True), body, usual, answer)
            self._fields.adapt(complaint, body)
            if newest_body() != usual:
                body = usual = newest_body()
            elif not complaint.is_context_full:
                return self._failure(reason, response, complaint, body)
            elif shortenings < _MOST_SHORTENINGS and (shorter := _shortened(body, complaint)):
                body, shortenings = shorter, shortenings + 1
            else:
                return None

    def _accepted(self, reply: Reply, body: Body, usual: Body, answer: Any) -> Outcome:
        if self._ignored_the_image(body, answer):
            return RequestFailed(
                f"{self._connection.shown_url} counts as many prompt tokens without the image as with it, so "
                f"{body.get('model')!r} does not see it; use a vision-language model, or --no-image-check if it is one",
                is_lasting=True,
            )
        self._fields.accept(body, is_shortened=body != usual)
        return reply

    def _failure(self, reason: str, response: httpx.Response, complaint: Complaint, body: Body) -> _Failure:
        reason += f": {self._connection.excerpt(response)}"
        if response.status_code in (400, 415, 422) and images_in(body.get("messages", [])):
            reason += " (the request holds an image, so it needs a vision-language model)"
        is_lasting = response.status_code in _LASTING or complaint.is_out_of_credit
        is_broken_off = response.is_success and not _is_another_protocol(json_in(response))
        may_pass = is_broken_off or response.is_server_error or response.status_code in _WORTH_RETRYING
        return _Failure(reason, response, may_pass and not is_lasting, is_lasting)

    def _ignored_the_image(self, body: Body, answer: Any) -> bool:
        """Some servers drop it for a text model, without a word. One short request without the image shows that."""
        if not (images_in(body.get("messages", [])) and (tokens := prompt_tokens_in(answer))):
            return False
        with self._checking:
            if self._is_blind is None:
                self._is_blind = False
                short = {name: 1 for name in LIMITS if name in body}
                with suppress(httpx.RequestError):
                    blind = body | short | {"messages": list(map(_without_images, body["messages"]))}
                    self._is_blind = prompt_tokens_in(json_in(self._connection.complete(blind))) == tokens
            return self._is_blind


def _is_only_an_error(answer: Any) -> bool:
    """Gateways send one with HTTP 200, since they have sent the status before the provider answers."""
    return isinstance(answer, dict) and not answer.get("choices")


def _is_another_protocol(answer: Any) -> bool:
    return isinstance(answer, dict) and not answer.keys() & {"choices", "error", "message", "detail"}


def _shortened(body: Body, complaint: Complaint) -> Body | None:
    """The request with the room that the context has left. None if there is none."""
    limits = {name: body[name] for name in LIMITS if isinstance(body.get(name), int)}
    if not limits:
        return None
    limit = min(limits.values())
    if (room := complaint.room(limit)) is not None and room < limit:
        return body | dict.fromkeys(limits, room) if room > 0 else None
    # With no limit, a server fills the room itself, and that is less than the limit that it refused.
    return {name: value for name, value in body.items() if name not in limits} if complaint.blames_the_reply else None


def _without_images(message: Message) -> Message:
    if not isinstance(parts := message["content"], list):
        return message
    return message | {"content": [part for part in parts if part["type"] != "image_url"]}
