"""Groups that each curriculum wastes on a simulated learner: python benchmarks/curriculum.py."""

import argparse
from dataclasses import dataclass
from math import exp
from statistics import fmean
from typing import Self

from rlvr_envs import Curriculum, Draft, Rng, Task, knob, register
from rlvr_verifiers import Number

GROUP_SIZE, GROUPS_PER_STEP = 8, 16


@dataclass(frozen=True)
class Ladder(Task):
    """The simulated learner reads nothing but a problem's level."""

    max_level = 99

    rung: int = knob("the level", low=0)

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(level)

    def generate(self, rng: Rng) -> Draft:
        number = rng.below(10**9)
        return Draft(f"Say {number}.", number, str(number), Number(number))


class Learner:
    """Right with odds that fall by a factor of e^`slope` for each level above its skill.

    As under GRPO, it learns from a group in proportion to the variance of its rewards, so not at all from equal ones.
    """

    def __init__(self, rate: float, slope: float, seed: int) -> None:
        self.skill, self.rate, self.slope, self.rng = 0.0, rate, slope, Rng(seed)

    def chance(self, level: int) -> float:
        return 1 / (1 + exp(self.slope * (level - self.skill)))

    def play(self, level: int) -> list[bool]:
        return [self.rng.chance(self.chance(level)) for _ in range(GROUP_SIZE)]

    def learn(self, verdicts: list[bool]) -> None:
        self.skill += self.rate * 4 * fmean(verdicts) * (1 - fmean(verdicts))


def simulate(levels: int, rate: float, slope: float, seed: int, **settings: object) -> dict[str, float]:
    """Trains until the learner is right half of the time at the last level."""
    register("benchmark/Ladder-v0", Ladder)
    curriculum = Curriculum("benchmark/Ladder-v0", difficulty=range(levels), seed=seed, **settings)
    learner, played = Learner(rate, slope, seed), []
    while learner.skill < levels - 1:
        problems = [curriculum.sample() for _ in range(GROUPS_PER_STEP)]
        groups = [learner.play(problem.difficulty) for problem in problems]
        for problem, verdicts in zip(problems, groups, strict=True):
            curriculum.update(problem, verdicts)
            learner.learn(verdicts)
        played += groups
    all_right, all_wrong = sum(map(all, played)), sum(not any(group) for group in played)
    return {"groups": len(played), "all_right": all_right, "all_wrong": all_wrong}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--rate", type=float, default=0.01, help="levels gained from an evenly split group")
    arguments = parser.parse_args()
    rules = {
        "uniform": {"rule": "fixed"},
        "adaptive": {"rule": "adaptive"},
        "adaptive, `top_levels=2, pass_accuracy=0.7`": {"rule": "adaptive", "top_levels": 2, "pass_accuracy": 0.7},
    }
    print("| levels | slope | rule | groups to finish | all right | all wrong | wasted groups (range) |")
    print("| ---: | ---: | --- | ---: | ---: | ---: | --- |")
    for levels, slope in ((40, 0.5), (40, 1.0), (10, 0.5), (10, 1.0)):
        for name, settings in rules.items():
            runs = [simulate(levels, arguments.rate, slope, seed, **settings) for seed in range(arguments.seeds)]
            mean = {key: fmean(run[key] for run in runs) for key in runs[0]}
            wasted = [run["all_right"] + run["all_wrong"] for run in runs]
            shares = " | ".join(f"{mean[key] / mean['groups']:.0%}" for key in ("all_right", "all_wrong"))
            spread = f"{fmean(wasted):,.0f} ({min(wasted):,} to {max(wasted):,})"
            print(f"| {levels} | {slope:g} | {name} | {mean['groups']:,.0f} | {shares} | {spread} |")


if __name__ == "__main__":
    main()
