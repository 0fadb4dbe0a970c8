"""Find the first wrong step of a worked solution."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import expression
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.expression import Expression, Operand, Operation
from rlvr_generators.parts import split_of_part
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import numbered
from rlvr_verifiers.general.numbers import Labelled


@dataclass(frozen=True)
class FindError(Task):
    """Name the first wrong step in the worked steps of an Arithmetic problem, or say that there is none."""

    example = "12345"
    measure_name = "steps times digits"
    levels = LevelTable(steps=(3, 7, 13, 16, 19, 23, 20, 26, 28, 36), digits=(1, 1, 2, 2, 2, 2, 3, 3, 4, 5))

    steps: int = knob("steps in the solution", low=2, high=100)
    digits: int = knob("digits in each number", low=1, high=8)

    def generate(self, rng: Rng) -> Draft:
        source = Arithmetic(self.steps, self.digits, "+-*")
        tree, fault, done = source.tree(rng, self.steps), rng.between(0, self.steps), 0

        def reworked(node: Expression) -> Expression:
            """Later steps carry the slip along, so only one is wrong in itself."""
            nonlocal done
            if isinstance(node, Operand):
                return node
            step = expression.combine(reworked(node.left), node.symbol, reworked(node.right))
            if (done := done + 1) != fault:
                return step
            return Operation(self._slipped(rng, int(step.value)), step.symbol, step.left, step.right)

        lines, instance = expression.worked_steps(reworked(tree)), expression.canonical(tree)
        return Draft(
            question=(
                f"Someone works out {expression.written(tree)} in these steps.\n\n{numbered(lines)}\n\n"
                "Which is the first step whose equation is false? Answer with its number, or with 0 if all are true."
            ),
            identity=(instance, lines),
            answer=str(fault),
            verifier=Labelled(fault, words=("step", "the")),
            measure=self.steps * self.digits,
            split=split_of_part(source, instance),
        )

    def _slipped(self, rng: Rng, value: int) -> int:
        """Where it can, it keeps the sign, the size and the last digit, which are checked at a glance."""
        size, places = abs(value), len(str(abs(value)))
        unit = 1 if self.digits == 1 and places < 3 else 10 ** rng.between(1, max(1, places - 2))
        near = [size + times * unit for times in (-3, -2, -1, 1, 2, 3) if size + times * unit >= 0]
        slipped = rng.choice([each for each in near if len(str(each)) == places] or [size + unit])
        return -slipped if value < 0 else slipped
