"""The benchmarks that data is compared with."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rlvr_envs.contamination.items import Item, items_of
from rlvr_envs.contamination.overlap import Match, OverlapIndex
from rlvr_envs.contamination.paraphrases import ParaphraseIndex, load_embedder
from rlvr_envs.contamination.pictures import Look, look_of, may_be_alike
from rlvr_envs.contamination.texts import Text, TextReader, with_options_apart
from rlvr_envs.contamination.tokens import tokens_of
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.prompts import question_of
from rlvr_envs.data.layout import question_key
from rlvr_envs.data.tables import DataSource, is_path
from rlvr_envs.util.files import DataError
from rlvr_generators.identity import digest
from rlvr_verifiers.errors import UsageError

FORMAT_VERSION, PRIVATE_FORMAT_VERSION = 1, 2
"""A record of version 2 quotes no text."""
SIMILARITY = 0.75
_LONG_STEM = 15
_EXCERPT = 300


@dataclass
class Benchmarks:
    """Plain data, so that it can be sent to workers. Each builds the indexes that it needs."""

    files: dict[str, list[tuple[str, Text]]]
    embedding_model: str | None = None
    similarity: float = SIMILARITY
    near_copies: bool = True

    @classmethod
    def read(
        cls, sources: Sequence[DataSource], column: str | None, model: str | None, similarity: float
    ) -> "Benchmarks":
        if not 0 < similarity <= 1:
            raise UsageError(f"the similarity must be above 0 and at most 1, not {similarity!r}")
        reader, files = TextReader(column, "--against-column"), {}
        for number, source in enumerate(sources, 1):
            name = os.fspath(source) if is_path(source) else private_name(number)
            files[name] = list(reader.texts(source, "" if is_path(source) else f"{name}, "))
            if not files[name]:
                raise DataError(f"{name} holds no rows")
        if not files:
            raise UsageError("name at least one benchmark with --against")
        return cls(files, model, similarity)

    def without_paths(self) -> "Benchmarks":
        files = {
            private_name(number): [(f"{private_name(number)}, row {at}", text) for at, (_, text) in enumerate(rows, 1)]
            for number, rows in enumerate(self.files.values(), 1)
        }
        return replace(self, files=files)

    def describe(self) -> list[dict[str, Any]]:
        return [
            {"name": name, "rows": len(rows), "texts_sha256": digest([_hashed(text) for _, text in rows]).hex()}
            for name, rows in self.files.items()
        ]

    def learn_boilerplate(self, sample: Sequence[Text]) -> None:
        if texts := [text.whole for text in sample if not text.id]:
            self._foreign.overlap.learn_boilerplate(texts)

    def match(self, texts: Sequence[Text]) -> list[Match | None]:
        matches = [self._by_tokens(text) for text in texts]
        if self.embedding_model and (left := [at for at, match in enumerate(matches) if not match]):
            for at, match in zip(left, self._foreign.paraphrases.match([texts[at].whole for at in left]), strict=True):
                matches[at] = match
        return [self._by_image(*pair) if pair[0].image else pair[1] for pair in zip(texts, matches, strict=True)]

    def _by_image(self, text: Text, by_text: Match | None) -> Match | None:
        """The same words about another image are another problem."""
        if by_text and (by_text.method == "id" or self._images.get(by_text.place) == text.image):
            return by_text
        if twin := self._by_words_and_image.get(_words_and_image(text)):
            return twin
        # The words of a generated problem say nothing without its image.
        if text.id or not (by_text or _words(text) in self._pictured):
            return None
        if by_text and by_text.place not in self._images:
            return by_text
        look = look_of(text.pictures)
        candidates = [*([by_text] if by_text else []), *self._pictured.get(_words(text), ())]
        return next((match for match in candidates if may_be_alike(look, self._looks[match.place])), None)

    def _by_tokens(self, text: Text) -> Match | None:
        """A generated problem with other numbers is another problem, so only a whole copy of one counts."""
        if text.id in self._ids:
            return self._ids[text.id]
        if self._foreign.items and (match := self._foreign.overlap.match(text.whole, not text.id, self.near_copies)):
            return match
        if (
            self._bare_questions
            and not text.bare
            and (match := self._bare_questions.get(tuple(tokens_of(text.question))))
        ):
            return match
        if (apart := with_options_apart(text)) and (match := self._foreign.overlap.match(apart.whole, in_part=False)):
            return match
        return self._generated.overlap.match(text.whole, in_part=False) if self._ids and not text.id else None

    @cached_property
    def embedder(self) -> Any:
        return load_embedder(str(self.embedding_model))

    @cached_property
    def _ids(self) -> dict[str | None, Match]:
        rows = (row for rows in self.files.values() for row in rows)
        return {text.id: Match("id", 1.0, place, text.question) for place, text in rows if text.id}

    @cached_property
    def _bare_questions(self) -> dict[tuple[str, ...], Match]:
        """A copy may leave out the passages or the choices."""
        rows = ((place, text.bare) for rows in self.files.values() for place, text in rows if text.bare)
        return {tokens: Match("exact", 1.0, place, bare) for place, bare in rows if (tokens := tuple(tokens_of(bare)))}

    @cached_property
    def _images(self) -> dict[str, str]:
        return {place: text.image for rows in self.files.values() for place, text in rows if text.image}

    @cached_property
    def _by_words_and_image(self) -> dict[tuple[str, str], Match]:
        rows = ((place, text) for rows in self.files.values() for place, text in rows if text.image)
        return {_words_and_image(text): Match("exact", 1.0, at, text.question) for at, text in rows}

    @cached_property
    def _looks(self) -> dict[str, Look]:
        return {place: look_of(text.pictures) for rows in self.files.values() for place, text in rows if text.image}

    @cached_property
    def _pictured(self) -> dict[str, list[Match]]:
        """Many rows with a picture can share their words, such as "Find x."."""
        found: dict[str, list[Match]] = {}
        for (words, _), match in self._by_words_and_image.items():
            found.setdefault(words, []).append(match)
        return found

    @cached_property
    def _foreign(self) -> "_Indexes":
        return _Indexes(self, is_generated=False)

    @cached_property
    def _generated(self) -> "_Indexes":
        return _Indexes(self, is_generated=True)


@dataclass
class _Indexes:
    benchmarks: Benchmarks
    is_generated: bool

    @cached_property
    def items(self) -> list[Item]:
        items: list[Item] = []
        for rows in self.benchmarks.files.values():
            rows = [(place, text) for place, text in rows if bool(text.id) == self.is_generated]
            rows = [(place, text) for place, text in rows if not (text.id and text.image)]
            items += items_of([(place, text.whole, tuple(tokens_of(text.whole))) for place, text in rows])
            apart = [(place, each) for place, text in rows if (each := with_options_apart(text))]
            items += items_of([(place, text.whole, tuple(tokens_of(text.whole))) for place, text in apart])
            # A long question is recognisable without its choices.
            stems = [(place, text.question, tuple(tokens_of(text.question))) for place, text in rows if text.choices]
            items += items_of([stem for stem in stems if len(stem[2]) >= _LONG_STEM])
        return items

    @cached_property
    def overlap(self) -> OverlapIndex:
        return OverlapIndex(self.items)

    @cached_property
    def paraphrases(self) -> ParaphraseIndex:
        return ParaphraseIndex(self.items, self.benchmarks.embedder, self.benchmarks.similarity)


def _words(text: Text) -> str:
    return question_key(question_of(text.whole))


def _words_and_image(text: Text) -> tuple[str, str]:
    return _words(text), text.image


def _hashed(text: Text) -> tuple[str | None, ...]:
    """Without an empty image, so that the hashes in stored manifests hold."""
    return text[:4] if text.image else text[:3]


def private_name(number: int) -> str:
    return f"benchmark {number}"


def private_record(match: Match) -> dict[str, Any]:
    """The dropped text is left out too, since it is a copy of the benchmark's."""
    return {
        "format_version": PRIVATE_FORMAT_VERSION,
        "method": match.method,
        "score": match.score,
        "match": match.place,
    }


def report_record(text: Text, match: Match, **where: object) -> dict[str, Any]:
    found = {"method": match.method, "score": match.score, "match": match.place}
    excerpts = {"text": text.whole[:_EXCERPT], "match_text": match.text[:_EXCERPT]}
    return {"format_version": FORMAT_VERSION, **where, **found, **excerpts}


def sources_in(against: Any) -> list[DataSource]:
    """One source or several, where a source may itself be a list of rows."""
    if (
        is_path(against)
        or isinstance(against, Mapping)
        or hasattr(against, "iterrows")
        or not isinstance(against, Iterable)
    ):
        return [against]
    items = sorted(against, key=str) if isinstance(against, set | frozenset) else list(against)
    return [items] if items and isinstance(items[0], Mapping | Problem) else items
