"""Chained problems, as in R-Horizon."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.number_theory import NumberTheory
from rlvr_generators.math.recurrence import Recurrence
from rlvr_generators.parts import parts_in_split, split_of_part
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
        tasks = [kind.at_level(self.part_level) for kind in kinds]
        task = rng.choice(tasks)
        first = task.generate(rng)
        split = split_of_part(task, first.identity)
        later = self._later_parts(rng, parts_in_split(rng, tasks, split))
        parts, lines, links = [first, *(part for part, _ in later)], [first.question], []
        for number, (before, (_, key)) in enumerate(zip(parts, later, strict=False), 1):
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
            facts=Chain(first.question, links),
        )

    def _later_parts(self, rng: Rng, candidates: Iterator[Draft]) -> list[tuple[Draft, re.Match[str]]]:
        """Each with the number that m stands for. They are drawn from the last one back."""
        later, leeway = [], inf
        for _ in range(self.problems - 1):
            parts = (next(candidates) for _ in self.attempts())
            part, key = next(
                (part, key) for part in parts for key in self._keys(rng, part) if self._is_telling(part, key, leeway)
            )
            later.append((part, key))
            leeway = max(9, abs(int(key[0])))
        return later[::-1]

    def _keys(self, rng: Rng, part: Draft) -> list[re.Match[str]]:
        """A few numbers to try, none so small that it is easily guessed."""
        if "greatest common divisor" in part.question:
            return []  # Whatever m is, the answer is one of the few divisors of the other number.
        keys = list(_FIRST_TERM.finditer(part.question)) or _KEY.finditer(part.question)
        return rng.shuffled(key for key in keys if abs(int(key[0])) >= 10 * self.part_level)[:3]

    def _is_telling(self, part: Draft, key: re.Match[str], leeway: float) -> bool:
        """Whether a wrong m gives a sound question with a wrong answer, which the next offset does not betray.

        An offset shows the answer before it to within the size of the next m, which is the `leeway`.
        """
        link, m, answer = _link_at(key), int(key[0]), int(part.answer)
        moves = []
        for miss in (1, -1, 2):
            other = link.answer(m + miss)
            if other is None or not 0 < abs(other - answer) <= leeway:
                return False
            moves.append(other - answer)
        if link.answer(m // 2) == answer + moves[0] * (m // 2 - m):
            # One division would work m back from the offset, and the slopes of several links multiply.
            return abs(moves[0]) == 1 or leeway == inf
        # Where there are few possible answers, a wrong m often meets the right one, and each link is one more chance.
        return abs(answer) >= 3 * self.problems * self.part_level

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES


def _link_at(key: re.Match[str], offset: int = 0) -> Link:
    return Link(offset, key.string[: key.start()], key.string[key.end() :])
