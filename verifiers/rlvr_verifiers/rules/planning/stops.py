"""Read the stops of a route."""

from rlvr_verifiers.reading.words import read_words

_FILLERS = frozenset({"to", "then", "and", "vertex"})


def read_stops(answer: str) -> list[str]:
    return [part for word in read_words(answer) if word not in _FILLERS for part in word.split("-") if part]
