"""Dyck words: close the brackets, find the first fault, or find the wrong step of a trace."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import numbered, spaced
from rlvr_verifiers.general.characters import Characters
from rlvr_verifiers.general.numbers import Labelled

# No braces, since unbalanced ones cannot stand in a box.
_CLOSERS = {"(": ")", "[": "]", "<": ">"}
_RULES = (
    "The brackets ( ), [ ] and < > must nest: a closing bracket closes the latest one still open, and must match it."
)


def _walk(rng: Rng, length: int, open_at_end: int) -> list[tuple[str, str]]:
    """Each bracket, and those that are open after it."""
    walk, stack = [], ""
    for left in range(length, 0, -1):
        closings = (left + len(stack) - open_at_end) // 2
        if closings >= left or (stack and rng.random() * left < closings * (len(stack) + 2) / (len(stack) + 3)):
            bracket, stack = _CLOSERS[stack[-1]], stack[:-1]
        else:
            stack += (bracket := rng.choice(list(_CLOSERS)))
        walk.append((bracket, stack))
    return walk


@dataclass(frozen=True)
class Dyck(Task):
    """Close the brackets that a sequence leaves open."""

    default_format = "tags"
    example = "bracket bracket ..."
    measure_name = "brackets in the sequence"
    partial_credit = "the share of the brackets that is right from the start, less the first"
    levels = LevelTable(pairs=(2, 3, 4, 7, 11, 17, 27, 44, 75, 130), unclosed=(3, 3, 4, 5, 6, 8, 11, 15, 20, 28))

    pairs: int = knob("pairs that are already closed", low=0, high=2_000)
    unclosed: int = knob("brackets to close", low=1, high=200)

    def generate(self, rng: Rng) -> Draft:
        walk = _walk(rng, 2 * self.pairs + self.unclosed, self.unclosed)
        text, closing = spaced(bracket for bracket, _ in walk), [_CLOSERS[bracket] for bracket in walk[-1][1][::-1]]
        return Draft(
            question=f"{_RULES}\n\n{text}\n\nWhich closing brackets must follow, in order, so that none stays open?",
            identity=text,
            answer=spaced(closing),
            verifier=Characters("".join(closing)),
            measure=len(walk),
            worked_steps=[f"Still open: {spaced(walk[-1][1])}"],
        )


@dataclass(frozen=True)
class DyckErrors(Task):
    """Find the first bracket that breaks the nesting."""

    example = "12345"
    measure_name = "brackets in the sequence"
    levels = LevelTable(pairs=(5, 10, 22, 28, 36, 46, 60, 80, 110, 160))

    pairs: int = knob("pairs of brackets, before the fault is put in", low=3, high=2_000)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            walk = _walk(rng, 2 * self.pairs, 0)
            if len(faults := _hidden_faults(walk, gap=min(4, self.pairs // 4))) > self.pairs // 3:
                break
        brackets, fault = [bracket for bracket, _ in walk], rng.choice(list(faults))
        brackets[fault] = rng.choice(faults[fault])
        return Draft(
            question=(
                f"{_RULES}\n\n{spaced(brackets)}\n\nReading from the left, which is the first closing bracket that "
                "does not match? Answer with its position, counting all brackets from 1."
            ),
            identity=brackets,
            answer=str(fault + 1),
            verifier=Labelled(fault + 1, words=("position", "bracket", "the")),
            measure=len(brackets),
        )


def _hidden_faults(walk: list[tuple[str, str]], gap: int) -> dict[int, list[str]]:
    """By place, wrong closers that take a stack to spot.

    At least `gap` brackets hide the latest open one, and one of the wrong kind is open too, so counts show nothing.
    """
    faults, opened = {}, list[int]()
    for at, (bracket, stack) in enumerate(walk[:-1]):
        opened = [*opened, at] if bracket in _CLOSERS else opened[:-1]
        if stack and at - opened[-1] >= gap and (others := sorted(set(stack) - {stack[-1]})):
            faults[at + 1] = [_CLOSERS[other] for other in others]
    return faults


@dataclass(frozen=True)
class DyckTrace(Task):
    """Find the first wrong step in a trace of a stack of brackets, or say that there is none."""

    example = "12345"
    measure_name = "steps"
    levels = LevelTable(steps=(6, 10, 15, 20, 27, 36, 50, 70, 100, 140))

    steps: int = knob("steps in the trace", low=4, high=500)

    def generate(self, rng: Rng) -> Draft:
        walk, fault = _walk(rng, self.steps, self.steps % 2 + 2 + 2 * (self.steps // 12)), rng.between(0, self.steps)
        lines, stack = [], ""
        for number, (bracket, _) in enumerate(walk, 1):
            if bracket not in _CLOSERS:  # After a slip the sequence follows the slip, so that no later step shows it.
                bracket = _CLOSERS[stack[-1]] if stack else rng.choice(list(_CLOSERS))
            stack = stack + bracket if bracket in _CLOSERS else stack[:-1]
            if number == fault:
                at, other = rng.below(len(stack) or 1), rng.choice(list(_CLOSERS))
                slips = {stack[:at] + piece + stack[at + cut :] for piece in ("", other) for cut in (0, 1)}
                subtle = {stack[:at] + each + stack[at + 1 :] for each in _CLOSERS if stack}  # They keep its height.
                stack = rng.choice(sorted((subtle if subtle and rng.chance(0.95) else slips) - {stack}))
            lines.append(f"Read {bracket} and the stack is: {spaced(stack) or 'empty'}")
        return Draft(
            question=(
                "Someone traces brackets with a stack that starts empty, and is written from bottom to top. An "
                "opening bracket, one of ( [ <, goes on top. A closing bracket takes the top one off. Nothing else may "
                f"change.\n\n{numbered(lines)}\n\nWhich is the first step whose stack is wrong? Answer with its "
                "number, or with 0 if every step is right."
            ),
            identity=lines,
            answer=str(fault),
            verifier=Labelled(fault, words=("step", "the")),
            measure=self.steps,
        )
