"""Find the first wrong step of a worked solution."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import TabledTask
from rlvr_generators.math import expression
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.expression import Expression, Operand, Operation
from rlvr_generators.parts import split_of_part
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.wording import numbered
from rlvr_verifiers.general.number import Number


@dataclass(frozen=True)
class FindError(TabledTask):
    """Name the first wrong step in the worked steps of an Arithmetic problem, or say that there is none."""

    example = "12345"
    measure_name = "steps times digits"
    levels = ((3, 1), (7, 1), (13, 1), (14, 2), (17, 2), (21, 2), (20, 3), (26, 3), (28, 4), (36, 5))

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
            # A long result keeps its last digit and its size, which are checked at a glance.
            places = len(str(abs(step.value)))
            slip = rng.choice((1, -1)) * rng.between(1, 3) * 10 ** (rng.between(1, places - 2) if places > 2 else 0)
            return Operation(step.value + slip, step.symbol, step.left, step.right)

        lines, instance = expression.worked_steps(reworked(tree)), expression.canonical(tree)
        return Draft(
            question=(
                f"Someone works out {expression.written(tree)} in these steps.\n\n{numbered(lines)}\n\n"
                "Which is the first step whose equation is false? Answer with its number, or with 0 if all are true."
            ),
            identity=(instance, lines),
            answer=str(fault),
            verifier=Number(fault),
            measure=self.steps * self.digits,
            split=split_of_part(source, instance),
        )
