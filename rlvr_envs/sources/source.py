"""Turn an env's settings and a seed into problems."""

import json
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, count
from typing import Any, NamedTuple

from rlvr_envs.core.images import url_of
from rlvr_envs.core.play import PLAY_SETTINGS, Play
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.prompts import CODE_INSTRUCTION, INSTRUCTIONS, WHOLE_REPLY_INSTRUCTION
from rlvr_envs.core.registry import Entry
from rlvr_envs.episodes.episode import with_tools
from rlvr_generators.identity import SPLITS, digest, digest_of_json, seed_in, split_of
from rlvr_generators.knobs import changed_knobs, configure, knobs_of
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, GenerationError, Task
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.errors import UsageError, require_choice, whole_number
from rlvr_verifiers.extraction import marked, reply_giving
from rlvr_verifiers.spec import SCORING_CHOICES, AnswerFormat, RewardMode, Spec

MAX_DRAWS = 10_000
"""Draws in a row without a new problem of the split, after which a level counts as used up."""
BLOCK = 16
"""Doing each step for so many problems in a row keeps its code in the processor's cache, which cheap tasks feel.

In a larger block, drafts would live long enough to set off full garbage collections.
"""
_Placed = tuple[Draft, str, bytes, bytes | None]
"""A draft, its split, the hash of its invariant, and the hash of its identity if that is the same one."""


def play_settings(entry: Entry) -> list[str]:
    return [name for name in PLAY_SETTINGS if entry.has_tools and name not in knobs_of(entry.task_class())]


def _with_example(instruction: str, example: str) -> str:
    gap = "\n" if "\n" in example else " "
    return f"{instruction}{gap}{example}"


@lru_cache(maxsize=256)
def _answer_ending(instruction: str, example: str, answer_format: AnswerFormat) -> str:
    return _with_example(instruction, marked(example, answer_format))


class Drawn(NamedTuple):
    """A draft, with the id and split that its identity gives it."""

    draft: Draft
    id: str
    split: str
    split_key: bytes
    """A hash that the instance shares with its turned, mirrored, renamed and reordered copies."""


@dataclass(frozen=True)
class Source:
    """One env at one level."""

    entry: Entry
    difficulty: int = 2
    split: str = "train"
    answer_format: AnswerFormat | None = None
    reward: RewardMode = "binary"
    thinking: bool = False
    knobs: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_choice("split", self.split, SPLITS)
        default_format = self.task.default_format  # Bad knobs fail here, not at the first draw.
        answer_format = default_format if self.answer_format is None else self.answer_format
        for name, value in (("answer_format", answer_format), ("reward", self.reward), ("thinking", self.thinking)):
            require_choice(name, value, SCORING_CHOICES[name])

    def __str__(self) -> str:
        knobs = "".join(f", {name}={value!r}" for name, value in self.knobs.items())
        return f"{self.entry.env_id} (difficulty={self.difficulty}{knobs})"

    @cached_property
    def task(self) -> Task:
        knobs = {name: value for name, value in self.knobs.items() if name not in self.play}
        try:
            Play.of(self.play)
            return configure(self.entry.task_class(), self.difficulty, knobs)
        except UsageError as error:
            raise UsageError(f"{self.entry.env_id}: {error}") from None

    @cached_property
    def play(self) -> dict[str, Any]:
        """For an env with tools, these come among the knobs."""
        return {name: self.knobs[name] for name in play_settings(self.entry) if name in self.knobs}

    def problem(self, seed: int, index: int) -> Problem:
        """The problem at a position of a seed's endless stream."""
        return self.finish(next(self.stream(seed, start=index)))

    def stream(self, seed: int, start: int = 0, excluded: Container[str] = (), ahead: int = 0) -> Iterator[Drawn]:
        """One instance of the split for each position, skipping positions whose id is excluded.

        The first `ahead` positions are drawn in blocks, before they are asked for. That gives the same instances.
        """
        fruitless = 0
        one_by_one = (self.at(seed, index) for index in count(start + ahead))
        for drawn, draws in chain(self._in_blocks(seed, range(start, start + ahead)), one_by_one):
            if (fruitless := fruitless + draws) > MAX_DRAWS:
                raise self.used_up()
            if drawn.id not in excluded:
                fruitless = 0
                yield drawn

    def at(self, seed: int, index: int) -> tuple[Drawn, int]:
        """The instance at one position of the stream, and the draws that it took."""
        rng = self._rng_at(seed, index)
        return self._first_of_split(self._placed(self.task.generate(rng)), rng)

    def used_up(self) -> GenerationError:
        return GenerationError(f"{self} gave no new {self.split} problem in {MAX_DRAWS:,} draws")

    def draws(self, seed: int, index: int) -> Iterator[Drawn]:
        """Instances of every split. Each position has a random source of its own."""
        rng = self._rng_at(seed, index)
        while True:
            yield self._identified(*self._placed(self.task.generate(rng)))

    def finish(self, drawn: Drawn) -> Problem:
        draft, answer_format = drawn.draft, self.answer_format or self.task.default_format
        floor = round(float(draft.credit_floor), 4)
        if not 0 <= floor <= 1:
            raise GenerationError(f"{self}: a draft's credit_floor must be from 0 to 1, not {floor}")
        problem = Problem(
            id=drawn.id,
            env_id=self.entry.env_id,
            difficulty=int(self.difficulty),
            split=drawn.split,
            prompt=draft.question if self._has_tools else f"{draft.question}\n\n{self._ending(draft, answer_format)}",
            answer=str(draft.answer),
            verifier=Spec(draft.verifier, answer_format, self.thinking, self.reward, credit_floor=floor).to_dict(),
            worked_steps=tuple(draft.worked_steps),
            image=self._image(draft),
            revision=self.task.revision,
        )
        return with_tools(problem, self.play) if self._has_tools else problem

    def _rng_at(self, seed: int, index: int) -> Rng:
        return Rng(seed_in(digest_of_json(f'"{self._settings_key}",{whole_number("seed", seed)},{index}')))

    def _in_blocks(self, seed: int, indices: range) -> Iterator[tuple[Drawn, int]]:
        for first in range(0, len(indices), BLOCK):
            rngs = [self._rng_at(seed, index) for index in indices[first : first + BLOCK]]
            drafts = list(map(self.task.generate, rngs))
            yield from map(self._first_of_split, list(map(self._placed, drafts)), rngs)

    def _first_of_split(self, placed: _Placed, rng: Rng) -> tuple[Drawn, int]:
        """Goes on from a position's first draw, and counts the draws."""
        draws = 1
        while placed[1] != self.split:
            if draws == MAX_DRAWS:
                raise self.used_up()
            placed = self._placed(self.task.generate(rng))
            draws += 1
        return self._identified(*placed), draws

    def _placed(self, draft: Draft) -> _Placed:
        invariant = self.task.invariant(draft.identity)
        split_key = digest(self._namespace, invariant)
        return draft, draft.split or split_of(split_key), split_key, split_key if invariant is draft.identity else None

    def _identified(self, draft: Draft, split: str, split_key: bytes, key: bytes | None) -> Drawn:
        key = key or digest(self._namespace, draft.identity)
        # The prefix keeps spreadsheets from reading an id as a number.
        return Drawn(draft, "p" + digest_of_json(f'{self._name_as_json},"{key.hex()}"').hex()[:23], split, split_key)

    def _ending(self, draft: Draft, answer_format: AnswerFormat) -> str:
        if answer_format == "plain" and draft.verifier.reads_whole_reply:
            return WHOLE_REPLY_INSTRUCTION
        example = draft.example or self.task.example
        if isinstance(draft.verifier, CodeVerifier):
            return _with_example(CODE_INSTRUCTION, reply_giving(example, draft.verifier, answer_format))
        return _answer_ending(self._instruction, example, answer_format)

    def _image(self, draft: Draft) -> str:
        image, size = draft.image, self.task.image_size
        if image is None and size is None:
            return ""
        if size is None or image is None or (image.shape, image.dtype.name) != ((*size, 3), "uint8"):
            raise GenerationError(f"{self}: a draft's image must be uint8 RGB of the task's image_size, here {size}")
        return url_of(image)

    @cached_property
    def _instruction(self) -> str:
        answer_format = self.answer_format or self.task.default_format
        return INSTRUCTIONS[answer_format].format("move" if self.entry.multi_turn else "final answer")

    @cached_property
    def _has_tools(self) -> bool:
        return self.entry.has_tools

    @cached_property
    def _namespace(self) -> str:
        return self.task.split_namespace or self.entry.name

    @cached_property
    def _name_as_json(self) -> str:
        return json.dumps(self.entry.name)

    @cached_property
    def _settings_key(self) -> str:
        # The level is left out, since it is only a preset of the knobs.
        return digest(self.entry.env_id, changed_knobs(self.task), self.split).hex()
