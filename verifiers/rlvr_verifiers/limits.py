"""Bounds on the work that one reply can cause. Past any of them the verdict is `limit`."""

MAX_REPLY_CHARACTERS = 2_000_000
MAX_ANSWER_CHARACTERS = 50_000
MAX_DIGITS = 2_000
MAX_EXPONENT = 2_000
MAX_NESTING = 100

MAX_MATH_TOKENS = 4_000
MAX_MATH_NESTING = 40
MAX_PLUS_MINUS = 4
MAX_EXACT_BITS = 200_000
MAX_DETAIL_BITS = 2_500
MAX_MATH_STEPS = 100_000


class OverLimit(Exception):
    def __init__(self, what: str, limit: int) -> None:
        super().__init__(f"Over the limit of {limit:,} {what}.")
