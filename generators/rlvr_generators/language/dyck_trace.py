"""Find the wrong steps in a trace of a stack of brackets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.language.dyck import CLOSERS, BracketTask
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language.dyck import Line, Trace, trace_strategies
from rlvr_generators.task import Draft
from rlvr_generators.wording import listed, numbered, spaced
from rlvr_verifiers.general.numbers import Labelled
from rlvr_verifiers.general.text import SetOf

_SLIPS = ("wrong top", "wrong way", "low swap", "high swap", "middle swap")
"""No check of one part of a step finds them all."""
_CHANGES = ("bottom change", "low change", "middle change", "high change")
"""One bracket becomes another. Between them, they leave no large part of a tall stack safe to skip."""
_LONG_SLIPS = ("wrong top", "wrong way", "bottom swap", "upper swap", "core swap", *_CHANGES)
"""These wait for a tall stack. Their swaps leap over a bracket, so a check of every second one misses some."""
_LONG_TRACE = 40
_TALL_STACK = 21
_STEPS_A_SLIP = 4


@dataclass(frozen=True)
class DyckTrace(BracketTask):
    """Find the wrong steps in a trace of a stack of brackets. An easy trace has one, or none."""

    example = "12345"
    measure_name = "steps"
    levels = LevelTable(steps=(6, 10, 44, 47, 51, 56, 64, 78, 100, 140), slips=(1, 1, 10, 10, 10, 11, 11, 12, 13, 14))

    steps: int = knob("steps in the trace", low=4, high=500)
    slips: int = knob("wrong steps, at most; with more than one, all are asked for", low=1, high=20)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        steps = given.get("steps", max(self.steps, _STEPS_A_SLIP * given.get("slips", 1)))
        return {"steps": steps, "slips": max(1, min(self.slips, steps // _STEPS_A_SLIP))}

    def validate(self) -> None:
        if self.steps < _STEPS_A_SLIP * self.slips:
            raise ValueError(f"{self.slips} slips need at least {_STEPS_A_SLIP * self.slips} steps")

    def generate(self, rng: Rng) -> Draft:
        asks_for_all = self.slips > 1
        planned = self._planned_slips(rng)
        for _ in self.attempts():
            lines, wrong = self._trace(rng, planned)
            if len(wrong) == len(planned) and self._is_spread(wrong):
                break
            if asks_for_all:
                planned = self._planned_slips(rng)
        shown = (f"Read {bracket} and the stack is: {spaced(stack) or 'empty'}" for bracket, stack in lines)
        request = (
            "A step is wrong if its stack does not follow from the stack shown before it, whether or not that one was "
            "right. Which steps are wrong? Answer with all their numbers, separated by commas."
            if asks_for_all
            else "Which is the first step whose stack is wrong? Answer with its number, or with 0 if every step is "
            "right."
        )
        return Draft(
            question=(
                "Someone traces brackets with a stack that starts empty, and is written from bottom to top. An "
                "opening bracket, one of ( [ <, goes on top. A closing bracket takes the top one off. Nothing else may "
                f"change.\n\n{numbered(shown)}\n\n{request}"
            ),
            identity=spaced(bracket + stack for bracket, stack in lines),
            answer=listed(wrong or [0]),
            verifier=SetOf(wrong) if asks_for_all else Labelled(max(wrong, default=0), words=("step", "the")),
            measure=self.steps,
            example="N, N, ..." if asks_for_all else None,
            facts=Trace(lines, asks_for_all),
        )

    def _is_spread(self, wrong: list[int]) -> bool:
        """Where there are slips enough, each quarter of a long trace has one."""
        if self.steps < _LONG_TRACE or self.slips < len(_LONG_SLIPS):
            return True
        return len({4 * (number - 1) // self.steps for number in wrong}) == 4

    def _planned_slips(self, rng: Rng) -> dict[int, str]:
        """The kinds of slip, by the step from which each is due. The kinds are dealt in turn."""
        if self.slips == 1:
            step = rng.between(0, self.steps)
            return {step: rng.choice(_SLIPS[:4] if step > 8 else _SLIPS[:2])} if step else {}
        count = rng.between(max(2, self.slips - 1), self.slips)
        slips = _LONG_SLIPS if self.steps >= _LONG_TRACE else _SLIPS
        # Swaps wait for the stack to grow, so a slip that need not wait comes early.
        first, *others = slips if self.slips >= len(_SLIPS) else slips[:2]
        early = rng.between(1, self.steps // 6)
        later = rng.sample([step for step in range(2, self.steps + 1) if step != early], count - 1)
        return {early: first, **dict(zip(later, [*rng.shuffled(others), first] * count, strict=False))}

    def _trace(self, rng: Rng, planned: dict[int, str]) -> tuple[list[Line], list[int]]:
        """The steps, and the numbers of the wrong ones. A slip that is due waits for a step that allows it."""
        lines, wrong, due, stack = [], [], list[str](), ""
        mixed_up: list[set[str]] = []
        height = 2 + self.steps // 3 if self.steps < _LONG_TRACE else _TALL_STACK + self.steps // 18
        for number in range(1, self.steps + 1):
            # The sequence follows each slip, so that no later step shows it.
            opens = not stack or rng.chance(0.8 if len(stack) < height else 0.3)
            before, bracket = stack, rng.choice("([<") if opens else CLOSERS[stack[-1]]
            stack = before + bracket if opens else before[:-1]
            if number in planned:
                due.append(planned[number])
            for kind in due:
                if stacks := _wrong_stacks(kind, before, stack):
                    # Slips below the top mix up different kinds, so following one kind does not find them all.
                    fresh = [each for each in stacks if _mixed_up(stack, each) not in mixed_up]
                    right, stack = stack, rng.choice(fresh or stacks)
                    mixed_up.append(_mixed_up(right, stack))
                    wrong.append(number)
                    due.remove(kind)
                    break
            lines.append(Line(bracket, stack))
        return lines, wrong

    def strategies(self) -> Sequence[Strategy]:
        return trace_strategies()


def _mixed_up(right: str, wrong: str) -> set[str]:
    """The kinds of bracket in the places where two stacks differ, apart from the top."""
    return {bracket for pair in zip(right[:-1], wrong, strict=False) if pair[0] != pair[1] for bracket in pair}


def _wrong_stacks(kind: str, before: str, right: str) -> list[str]:
    """What a slip of this kind could leave in place of the right stack."""
    opens = len(right) > len(before)
    if kind == "wrong top":
        return [before + other for other in CLOSERS if opens and other != right[-1]]
    if kind == "wrong way":  # An opener takes the top one off.
        return [before[:-1]] if opens and before else []
    height = len(right)
    if kind in _CHANGES:
        edges, part = (0, 2, 9, height - 9, height - 3), _CHANGES.index(kind)
        places = range(edges[part], edges[part + 1]) if height >= _TALL_STACK else range(0)
        return [right[:at] + other + right[at + 1 :] for at in places for other in CLOSERS if other != right[at]]
    # Two brackets change places, which keeps the height and the counts.
    gap, places = {
        "low swap": (1, range(min(height // 2 - 1, height - 4))),
        "high swap": (1, range(0) if opens else range(height // 2, height - 2)),
        "middle swap": (1, range(3, height - 4)),
        "bottom swap": (2, range(min(height // 3 - 2, height - 12))),
        "upper swap": (2, range(0) if opens else range(height // 2, height - 3)),
        "core swap": (2, range(5, height - 7)),
    }[kind]
    return [
        right[:at] + right[at : at + gap + 1][::-1] + right[at + gap + 1 :]
        for at in places
        if right[at] != right[at + gap]
    ]
