"""How long to wait before asking again."""

import random
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from math import isfinite

import httpx

LONGEST_ASKED_WAIT = 600.0
_LONGEST_BACKOFF = 60.0


def seconds_to_wait(attempt: int, response: httpx.Response | None) -> float:
    """`attempt` counts from 0."""
    if response is not None and (asked := _asked_wait(response.headers)) is not None:
        return asked
    # Rate limits are mostly counted by the minute, which the default five retries then outlast.
    first = 2.0 if response is not None and response.status_code == 429 else 0.5
    # The spread keeps requests that failed together from coming back together.
    return min(first * 2.0 ** min(attempt, 10), _LONGEST_BACKOFF) * random.uniform(1, 1.25)


def _asked_wait(headers: httpx.Headers) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(ValueError):
            if isfinite(seconds := float(headers.get(name, "")) * unit) and seconds >= 0:
                return seconds
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(headers.get("retry-after", "")):
            return max(0.0, mktime_tz(date) - time.time())
    return None
