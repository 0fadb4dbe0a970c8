"""Rewards for a reply's form. They only add to a right episode and only take from a wrong one.

So no weight, partial credit or stack of them can lift a wrong episode above a right one.
"""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from rlvr_envs.core.problem import spec_of
from rlvr_envs.core.tools.calls import as_reply, calls_in, reasoning_of, text_of
from rlvr_envs.wrappers.base import (
    Env,
    Info,
    Step,
    Wrapper,
    followed_by,
    number,
    paid_as_right,
    positive,
    takes_one_turn,
)
from rlvr_envs.wrappers.form import answers_in_form, calls_in_form, thinks_once, waits_for_output
from rlvr_envs.wrappers.tokens import token_counter
from rlvr_verifiers.errors import UsageError, require_choice, whole_number
from rlvr_verifiers.extraction import with_thought
from rlvr_verifiers.formats.families import DEFAULT
from rlvr_verifiers.formats.table import LONGEST_MARK, table

_THINK_FIRST = f"Begin each reply with your thinking, between {DEFAULT.opens[0]} and {DEFAULT.closes[0]}."
_BUDGET_WORDS = {"limit": "at most", "shorter": "as few as you can, and at most", "exact": "about"}


class _Shaping(Wrapper):
    layer = 5
    part: ClassVar[str]

    def __init__(self, env: Env, weight: float, on_wrong: bool, **settings: Any) -> None:
        require_choice("on_wrong", on_wrong, (True, False))
        self.weight, self.on_wrong = number("weight", weight), on_wrong
        super().__init__(env, weight=weight, on_wrong=on_wrong, **settings)

    @property
    def lowest_reward(self) -> float:
        return float(self.env.get_wrapper_attr("lowest_reward")) - (self.weight if self.on_wrong else 0.0)

    def _merit(self) -> tuple[float, Info]:
        """From 0 to 1, for the whole episode."""
        raise NotImplementedError

    def _paying(self, step: Step) -> Step:
        observation, reward, terminated, truncated, info = step
        if not (terminated or truncated):
            return step
        merit, notes = self._merit()
        extra = self.weight * (merit if paid_as_right(info) else (merit - 1) * self.on_wrong)
        if parts := info.get("reward_parts"):
            notes["reward_parts"] = parts | {self.part: parts.get(self.part, 0.0) + extra}
        return observation, float(reward) + extra, terminated, truncated, info | notes


class FormatReward(_Shaping):
    """Adds `weight` to the reward of a right episode whose replies all keep to the prompt's format.

    With `on_wrong`, a wrong episode that breaks the format loses as much. With `think`, each reply must also open with
    its reasoning.
    """

    part = "format"

    def __init__(self, env: Env, weight: float = 0.1, on_wrong: bool = True, think: bool = False) -> None:
        require_choice("think", think, (True, False))
        super().__init__(env, weight, on_wrong, think=think)
        self.think = think
        self._turns: list[bool] = []

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._turns = []
        if self.think and not self.thinking:
            observation = followed_by(observation, _THINK_FIRST)
        return observation, info

    def step(self, action: Any) -> Step:
        step = self.env.step(action)
        info = step[4]
        if "valid_calls" not in info:
            in_form = answers_in_form(as_reply(action), spec_of(self.problem))
        elif takes_one_turn(self.problem):  # The turn was PythonTool's.
            in_form = calls_in_form(action, self.thinking) or (info["valid"] and waits_for_output(action, self.problem))
        else:
            in_form = calls_in_form(action, self.thinking)
        self._turns.append(in_form and (not self.think or thinks_once(action, self.thinking)))
        return self._paying(step)

    def oracle(self) -> str:
        reply: str = self.env.get_wrapper_attr("oracle")()
        if not self.think:
            return reply
        return f"I know this.{reply}" if self.thinking else with_thought("I know this.", f"\n{reply}")

    def _merit(self) -> tuple[float, Info]:
        well_formed = bool(self._turns) and all(self._turns)
        return float(well_formed), {"well_formed": well_formed}


class LengthReward(_Shaping):
    """Rewards an episode for keeping the length of all its replies, reasoning included, to a `budget`.

    Length is in characters, or in tokens if there is a `tokenizer`, which is a model's name or folder, or a function
    `count_tokens`. `rlvr train` supplies its model's tokenizer unless `unit` is "characters".
    The budget moves in a line to `final_budget` over `shrink_steps`. Set `training_step`, or episodes are counted.
    """

    part = "length"

    def __init__(
        self,
        env: Env,
        budget: int,
        kind: str = "limit",
        weight: float = 0.5,
        on_wrong: bool = False,
        final_budget: int | None = None,
        shrink_steps: int | None = None,
        announce: bool = True,
        count_tokens: Callable[[str], int] | None = None,
        training_step: int | None = None,
        tokenizer: str | None = None,
        unit: str | None = None,
    ) -> None:
        require_choice("kind", kind, _BUDGET_WORDS)
        require_choice("announce", announce, (True, False))
        if (final_budget is None) != (shrink_steps is None):
            raise UsageError("give final_budget and shrink_steps together")
        count_tokens = _counter(count_tokens, tokenizer, unit)
        self._first = positive("budget", budget)
        self._last = positive("final_budget", budget if final_budget is None else final_budget)
        self._steps = positive("shrink_steps", 1 if shrink_steps is None else shrink_steps)
        schedule = {"final_budget": final_budget, "shrink_steps": shrink_steps, "training_step": training_step}
        super().__init__(
            env, weight, on_wrong, budget=budget, kind=kind, announce=announce, count_tokens=count_tokens, **schedule
        )
        self.kind, self.announce, self.count_tokens, self.training_step = kind, announce, count_tokens, training_step
        self._budget, self._length, self._episodes = self._first, 0, 0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        observation, info = self.env.reset(seed=seed, options=options)
        done = self._episodes if self.training_step is None else whole_number("training_step", self.training_step)
        self._budget = round(self._first + (self._last - self._first) * min(1.0, done / self._steps))
        self._length = 0
        if self.announce:
            unit = "tokens" if self.count_tokens else "characters"
            observation = followed_by(observation, f"Use {_BUDGET_WORDS[self.kind]} {self._budget} {unit} in all.")
        return observation, info | {"length_budget": self._budget}

    def step(self, action: Any) -> Step:
        step = self.env.step(action)
        self._length += (self.count_tokens or len)(_all_written(action, self.thinking))
        return self._paying(step)

    def _merit(self) -> tuple[float, Info]:
        self._episodes += 1
        used = self._length / self._budget
        shortfall = {"limit": used - 1, "shorter": used, "exact": abs(used - 1)}[self.kind]
        return min(1.0, max(0.0, 1 - shortfall)), {"length": self._length, "length_budget": self._budget}


def _counter(
    count_tokens: Callable[[str], int] | None, tokenizer: str | None, unit: str | None
) -> Callable[[str], int] | None:
    """None for a length in characters."""
    require_choice("unit", unit, ("characters", "tokens", None))
    if not (count_tokens is None or callable(count_tokens)):
        raise UsageError(f"count_tokens must be a function of a text, not {count_tokens!r}")
    if not (tokenizer is None or (isinstance(tokenizer, str) and tokenizer and count_tokens is None)):
        raise UsageError(f"tokenizer must be a model's name or folder, in place of count_tokens; not {tokenizer!r}")
    if unit is not None and (unit == "tokens") != bool(count_tokens or tokenizer):
        raise UsageError("a length in tokens needs a tokenizer, and a length in characters takes none")
    return token_counter(tokenizer) if tokenizer else count_tokens


def _all_written(action: Any, opened: bool) -> str:
    """A message holds its thinking and its calls apart from its text. With `opened`, the first mark is the prompt's."""
    if not isinstance(action, Mapping):
        text = str(action)
        first = next(table().reasoning.all_in(text[:LONGEST_MARK]), None) if opened else None
        return text[first.end :].removeprefix("\n") if first and first.start == 0 and first.meaning.opens else text
    calls = calls_in(action, False) if action.get("tool_calls") else []
    return "".join([reasoning_of(action) or "", text_of(action), *(call.text() for call in calls)])
