"""Bounds on the work that one reply can cause. Past any of them the verdict is `limit`."""

MAX_REPLY_CHARACTERS = 2_000_000
MAX_ANSWER_CHARACTERS = 50_000
MAX_DIGITS = 2_000
MAX_EXPONENT = 2_000
MAX_NESTING = 100


class OverLimit(Exception):
    def __init__(self, what: str, limit: int) -> None:
        super().__init__(f"Over the limit of {limit:,} {what}.")
