"""Match texts against benchmark items by a sentence-embedding model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlvr_envs.contamination.items import Item
from rlvr_envs.contamination.overlap import Match
from rlvr_envs.rollout.loading import loading
from rlvr_envs.util.extras import require_extra

_BLOCK = 1024


def load_embedder(name: str) -> Any:
    require_extra("paraphrase", "finding paraphrases")
    import sentence_transformers

    with loading(name):
        return sentence_transformers.SentenceTransformer(name, trust_remote_code=False)


class ParaphraseIndex:
    def __init__(self, items: Sequence[Item], embedder: Any, threshold: float) -> None:
        # To such a model, two Sudokus mean the same.
        self._items = [item for item in items if item.has_own_wording]
        self._embedder = embedder
        if self._items:
            self._vectors = self._embed([item.text for item in self._items])
            self._bars = np.maximum(threshold, self._background())

    def match(self, texts: Sequence[str]) -> list[Match | None]:
        if not (self._items and texts):
            return [None] * len(texts)
        similarities = self._embed(texts) @ self._vectors.T
        best = (similarities - self._bars).argmax(axis=1)
        return [
            Match("paraphrase", round(float(row[index]), 3), self._items[index].place, self._items[index].text)
            if row[index] >= self._bars[index]
            else None
            for row, index in zip(similarities, best, strict=True)
        ]

    def _embed(self, texts: Sequence[str]) -> Any:
        readable = [text.encode(errors="replace").decode() for text in texts]
        return self._embedder.encode(readable, normalize_embeddings=True, show_progress_bar=False)

    def _background(self) -> Any:
        """A paraphrase must be clearly closer to an item than the file's other items are."""
        if len(self._items) < 3:
            return np.zeros(len(self._items))
        blocks = (self._vectors[at : at + _BLOCK] @ self._vectors.T for at in range(0, len(self._items), _BLOCK))
        # The nearest is the item itself, and the next may be a twin.
        others = np.concatenate([np.partition(block, -3, axis=1)[:, -3] for block in blocks])
        return others + (1 - others) / 2
