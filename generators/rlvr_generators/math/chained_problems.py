"""Chained problems, as in R-Horizon."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.number_theory import NumberTheory
from rlvr_generators.math.recurrence import Recurrence
from rlvr_generators.parts import parts_in_one_split
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.chained_problems import STRATEGIES, Chain, Link
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.numbers import Labelled, Numbers

# A number that the answer depends on: a recurrence's first term, or else any that stands alone.
_FIRST_TERM, _KEY = re.compile(r"(?<=^Let a\(1\) = )-?[0-9]+"), re.compile(r"(?<![\w^])[0-9]+(?![\w^])")


@dataclass(frozen=True)
class ChainedProblems(Task):
    """Solve problems in a row, where a key number of each comes from the answer before it."""

    revision = 2
    example = "12345"
    measure_name = "problems times their level plus one"
    grows_by = "length"
    levels = LevelTable(problems=(2, 3, 2, 3, 4, 4, 6, 7, 10, 14), part_level=(0, 0, 1, 1, 1, 2, 2, 3, 3, 4))

    problems: int = knob("problems in the chain", low=2, high=40)
    part_level: int = knob("level of each, in Arithmetic, NumberTheory or Recurrence", low=0, high=6)
    all_answers: bool = knob("ask for every answer, not just the last", default=False)

    def generate(self, rng: Rng) -> Draft:
        kinds: tuple[type[Task], ...] = (Arithmetic, NumberTheory, Recurrence)
        tasks = [rng.choice(kinds).at_level(self.part_level) for _ in range(self.problems)]
        parts, split = parts_in_one_split(rng, tasks, lambda part: any(_telling_keys(part, _keys(part))))
        lines, links = [parts[0].question], []
        for number, (before, part) in enumerate(pairwise(parts), 1):
            key = next(_telling_keys(part, rng.shuffled(_keys(part))))
            link = _link_at(key, offset=int(key[0]) - int(before.answer))
            links.append(link)
            lines.append(
                f"Let m be the answer to problem {number}, {'plus' if link.offset >= 0 else 'minus'} "
                f"{abs(link.offset)}. {link.before}m{link.after}"
            )
        answers = [part.answer for part in parts]
        request = "Give all the answers, in order." if self.all_answers else "Give the answer to the last problem."
        return Draft(
            question=f"Solve these problems in order. Each has its own m.\n\n{numbered(lines)}\n\n{request}",
            identity=(lines, self.all_answers),
            answer=listed(answers) if self.all_answers else answers[-1],
            verifier=Numbers(answers) if self.all_answers else Labelled(answers[-1]),
            measure=self.problems * (self.part_level + 1),
            worked_steps=[f"The answer to problem {number} is {answer}." for number, answer in enumerate(answers, 1)],
            split=split,
            example=listed([self.example] * self.problems) if self.all_answers else None,
            facts=Chain(parts[0].question, links),
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES


def _keys(part: Draft) -> list[re.Match[str]]:
    return list(_FIRST_TERM.finditer(part.question)) or list(_KEY.finditer(part.question))


def _link_at(key: re.Match[str], offset: int = 0) -> Link:
    return Link(offset, key.string[: key.start()], key.string[key.end() :])


def _telling_keys(part: Draft, keys: list[re.Match[str]]) -> Iterator[re.Match[str]]:
    """The numbers that a near miss would not do for, and that the question does not give away by needing them."""
    for key in keys:
        link, m = _link_at(key), int(key[0])
        if all(link.answer(m + miss) not in (None, int(part.answer)) for miss in (-1, 1, 2)):
            yield key
