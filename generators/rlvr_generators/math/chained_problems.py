"""Chained problems, as in R-Horizon."""

import re
from dataclasses import dataclass
from itertools import pairwise

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.number_theory import NumberTheory
from rlvr_generators.math.recurrence import Recurrence
from rlvr_generators.parts import parts_in_one_split
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.numbers import Labelled, Numbers

# A number that the answer depends on: a recurrence's first term, or else any that stands alone.
_FIRST_TERM, _KEY = re.compile(r"(?<=^Let a\(1\) = )-?[0-9]+"), re.compile(r"(?<![\w^])[0-9]+(?![\w^])")


@dataclass(frozen=True)
class ChainedProblems(Task):
    """Solve problems in a row, where a key number of each comes from the answer before it."""

    example = "12345"
    measure_name = "problems times their level plus one"
    levels = LevelTable(problems=(2, 3, 2, 3, 4, 4, 6, 7, 10, 14), part_level=(0, 0, 1, 1, 1, 2, 2, 3, 3, 4))

    problems: int = knob("problems in the chain", low=2, high=40)
    part_level: int = knob("level of each, in Arithmetic, NumberTheory or Recurrence", low=0, high=6)
    all_answers: bool = knob("ask for every answer, not just the last", default=False)

    def generate(self, rng: Rng) -> Draft:
        kinds: tuple[type[Task], ...] = (Arithmetic, NumberTheory, Recurrence)
        for _ in self.attempts():
            parts, split = parts_in_one_split(
                rng, [rng.choice(kinds).at_level(self.part_level) for _ in range(self.problems)]
            )
            keys = [
                list(_FIRST_TERM.finditer(part.question)) or list(_KEY.finditer(part.question)) for part in parts[1:]
            ]
            if all(keys):
                break
        lines = [parts[0].question]
        for number, ((before, part), found) in enumerate(zip(pairwise(parts), keys, strict=True), 1):
            key = rng.choice(found)
            offset = int(key[0]) - int(before.answer)
            lines.append(
                f"Let m be the answer to problem {number}, {'plus' if offset >= 0 else 'minus'} {abs(offset)}. "
                f"{part.question[: key.start()]}m{part.question[key.end() :]}"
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
        )
