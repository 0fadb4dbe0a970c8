"""Read a choice of numbered things."""

from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.verdict import Wrong, quoted


def read_different_numbers(answer: str, count: int, noun: str) -> list[int]:
    """Different numbers from 1 to `count`."""
    known = {str(number) for number in range(1, count + 1)}
    words = [word for word in read_words(answer) if word not in (noun, f"{noun}s", "and")]
    for word in words:
        if word not in known:
            raise Wrong(f"{quoted(word)} is not a number from 1 to {count}.")
    if len(set(words)) < len(words):
        raise Wrong(f"No {noun} may be named twice.")
    return list(map(int, words))
