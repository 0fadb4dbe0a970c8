"""Invented names and ids, which no model can know or guess."""

from rlvr_generators.rng import Rng

_ONSETS = "b br c d dr f g gl h k l m n p r s st t tr v z".split()
_ENDINGS = "l m n r th x sk nd".split()


class Tokens:
    """Never gives the same one twice, nor one that starts another."""

    def __init__(self, rng: Rng) -> None:
        self._rng, self._given = rng, set[str]()

    def name(self) -> str:
        rng = self._rng
        while True:
            start = "".join(rng.choice(_ONSETS) + rng.choice("aeiou") for _ in range(2))
            if self._is_new(start):
                return f"{start}{rng.choice(_ONSETS)}{rng.choice('aeiou')}{rng.choice(_ENDINGS)}".title()

    def id(self, prefix: str) -> str:
        while not self._is_new(token := f"{prefix}-{self._rng.between(10_000, 99_999)}"):
            continue
        return token

    def _is_new(self, token: str) -> bool:
        is_new = token not in self._given
        self._given.add(token)
        return is_new
