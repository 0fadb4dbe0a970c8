"""A worker's job: the candidate rows at some positions of a stream. It depends on no other chunk."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from rlvr_envs.contamination.benchmarks import Benchmarks, private_record
from rlvr_envs.contamination.texts import text_of_problem
from rlvr_envs.core.demonstration import NoDemonstration
from rlvr_envs.core.problem import Problem
from rlvr_envs.data.row_layouts import opening_messages, row_in
from rlvr_envs.export.lengths import Ruler
from rlvr_envs.export.plan import Chunk, Share
from rlvr_envs.export.recipe import Recipe
from rlvr_envs.util.files import json_line
from rlvr_envs.util.version import __version__
from rlvr_envs.wrappers.stack import with_wrappers
from rlvr_generators.identity import digest
from rlvr_generators.task import GenerationError


class Candidate(msgspec.Struct, array_like=True, gc=False):
    id: str
    draws: int
    line: bytes = b""
    """Empty if the problem has no demonstration for the `sft` layout."""
    tokens: int = 0
    match: dict[str, Any] | None = None
    error: str | None = None
    """The generator gave up here. That matters only if the position is reached."""


_decode = msgspec.msgpack.Decoder(list[Candidate]).decode


@dataclass
class Job:
    """All that a worker needs."""

    recipe: Recipe
    shares: Sequence[Share]
    ruler: Ruler | None = None
    benchmarks: Benchmarks | None = None
    known_matches: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By id, from an earlier build. They stand in for the benchmarks."""
    version: str = __version__

    def fingerprints(self) -> list[str]:
        """For each share, a hash of all that its candidates depend on."""
        recipe, against = self.recipe, self.benchmarks and self.benchmarks.describe()
        filters = self.ruler and self.ruler.fingerprint, against, recipe.embedding_model, recipe.similarity
        shared = digest(self.version, recipe.layout, recipe.system_prompt, filters, sorted(self.known_matches)).hex()
        scoring: tuple[object, ...] = recipe.answer_format, recipe.reward, recipe.thinking
        if recipe.wrappers:
            scoring += (recipe.wrappers, recipe.seed)
        own = [(str(share.source), share.source.task.revision, share.source.split, share.seed) for share in self.shares]
        return [digest(shared, scoring, *each).hex()[:20] for each in own]

    def make(self, chunk: Chunk) -> bytes:
        share, recipe = self.shares[chunk.share], self.recipe
        candidates: list[Candidate] = []
        problems: list[Problem] = []
        for position in range(chunk.start, chunk.stop):
            try:
                drawn, draws = share.source.at(share.seed, position)
            except GenerationError as error:
                candidates.append(Candidate("", 0, error=str(error)))
                break
            problem = with_wrappers(share.source.finish(drawn), recipe.wrappers, recipe.seed)
            problems.append(problem)
            try:
                line = json_line(row_in(recipe.layout, problem, recipe.system_prompt)).encode()
            except NoDemonstration:
                line = b""
            candidates.append(Candidate(drawn.id, draws, line, match=self.known_matches.get(drawn.id)))
        if self.ruler:
            lengths = self.ruler.lengths([opening_messages(problem, recipe.system_prompt) for problem in problems])
            for candidate, length in zip(candidates, lengths, strict=False):
                candidate.tokens = length
        if self.benchmarks:
            texts = list(map(text_of_problem, problems))
            for candidate, match in zip(candidates, self.benchmarks.match(texts), strict=False):
                candidate.match = match and private_record(match)
        return zlib.compress(msgspec.msgpack.encode(candidates), 1)

    def for_workers(self) -> "Job":
        """Without the indexes and models that have been loaded since."""
        return replace(self, benchmarks=self.benchmarks and replace(self.benchmarks))


def candidates_in(data: bytes) -> list[Candidate] | None:
    """None if it is damaged, as after a power cut."""
    try:
        return _decode(zlib.decompress(data))
    except (zlib.error, msgspec.DecodeError):
        return None
