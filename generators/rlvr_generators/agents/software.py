"""Software tasks in generated packages."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from rlvr_generators.agents.packages import Function, Package, random_package, result_of
from rlvr_generators.code.mutants import SWAPS
from rlvr_generators.code.own_code import names_of
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import CodeTask, Draft
from rlvr_verifiers.software import package as verifiers
from rlvr_verifiers.software.patches import diff

_TOKEN = re.compile(r'f?"[^"]*"|[<>=!]=|//|(?<= )[-+*%<>](?= )|\w+')
_POOL, _HIDDEN_EACH, _VISIBLE_EACH = 60, 5, 2
_RULE = "Hidden tests will judge the package's source files. Changes to tests have no effect."

Functions = dict[str, Callable[[Any], Any]]


class _Example(NamedTuple):
    function: Function
    argument: Any
    result: str

    @property
    def call(self) -> str:
        return f"{self.function.name}({self.argument!r})"

    def holds_in(self, functions: Functions) -> bool:
        return result_of(functions[self.function.name], self.argument) == self.result


@dataclass(frozen=True)
class _Software(CodeTask):
    split_namespace = "generated packages"
    partial_credit = "the share of failing tests that pass, if no passing test breaks"
    answers_in_code = False

    features: int = knob("reports that the package offers, each built from five functions", low=1, high=6)

    def _draft(
        self, rng: Rng, sound: Package, given: Package, issue: str, shown: Sequence[_Example], measure: int
    ) -> Draft | None:
        """None unless hidden tests fail for each changed function."""
        right, now = sound.load(), given.load()
        changed = [one for one, other in zip(sound.functions, given.functions, strict=True) if one != other]
        hidden = [each for f in sound.functions for each in _examples(rng, sound, right, f, _HIDDEN_EACH)]
        for function in changed:
            hidden += _exposing(_examples(rng, sound, right, function, _POOL), right, sound)
        failing = [example for example in hidden if not example.holds_in(now)]
        for function in changed:
            alone = sound.with_changed(*(each for each in given.functions if each.name == function.name)).load()
            if all(example.holds_in(alone) for example in failing):
                return None
        visible = [each for f in sound.functions for each in _examples(rng, sound, right, f, _VISIBLE_EACH)]
        files = given.sources() | _other_files(sound, [*(each for each in visible if each.holds_in(now)), *shown])
        fix = diff(given.sources(), sound.sources())
        return Draft(
            question=f"You are working in the repository of the Python package {sound.name}. Resolve this issue.\n\n"
            f"{issue}\n\n{_RULE}",
            identity=sound.identity,
            answer=fix,
            verifier=verifiers.Package(
                sound.name,
                dict(sorted(files.items())),
                {function.name: f"{sound.name}.{function.module}" for function in sound.functions},
                _assertions(failing),
                _assertions([example for example in hidden if example.holds_in(now)]),
                fix,
            ),
            measure=measure,
        )


@dataclass(frozen=True)
class BugFix(_Software):
    """Find and fix the bugs behind an issue, in a generated package."""

    measure_name = "functions in the package, plus bugs times the clues to follow"
    levels = LevelTable(
        features=(1, 1, 2, 2, 3, 3, 4, 4, 5, 6),
        bugs=(1, 1, 1, 1, 1, 1, 2, 2, 3, 4),
        distance=(0, 1, 1, 2, 2, 3, 3, 4, 4, 4),
        hints=(3, 3, 2, 2, 1, 1, 1, 0, 0, 0),
    )

    bugs: int = knob("bugs, each behind another report", low=1, high=6)
    distance: int = knob("calls between the function that the issue names and the bug", low=0, high=4)
    hints: int = knob("3: the bug's file; 2: a failing test; 1: the right result; 0: only the wrong one", low=0, high=3)

    def implied_knobs(self, given: Any) -> dict[str, Any]:
        return {"features": max(self.features, given.get("bugs", 1)), "bugs": min(self.bugs, given.get("features", 6))}

    def validate(self) -> None:
        if self.bugs > self.features:
            raise ValueError("each bug needs a feature of its own")

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            sound = random_package(rng, self.features)
            found = [self._bug(rng, sound, chain) for chain in rng.sample(sound.chains, self.bugs)]
            if len(bugs := [bug for bug in found if bug]) < self.bugs:
                continue
            given = sound.with_changed(*(faulty for faulty, _ in bugs))
            issue = "\n\n".join(self._report(given, *bug) for bug in bugs)
            shown = [symptom for _, symptom in bugs] * (self.hints >= 2)
            measure = 5 * self.features + self.bugs * (self.distance + 4 - self.hints)
            if draft := self._draft(rng, sound, given, f"{issue}\n\nThe docstrings say what is right.", shown, measure):
                return draft
        raise AssertionError

    def _bug(self, rng: Rng, sound: Package, chain: list[Function]) -> tuple[Function, _Example] | None:
        # At the longest distances the depth varies too, or the bug would always be in the lowest layer.
        top = rng.between(self.distance, len(chain) - 1)
        depth = top - self.distance + (rng.below(3) if self.distance > 2 else 0)
        faulty = replace(chain[depth], body=rng.choice([*_mutated(chain[depth].body, sound), chain[depth].body]))
        broken = sound.with_changed(faulty).load()
        symptoms = [each for each in _examples(rng, sound, sound.load(), chain[top], 20) if not each.holds_in(broken)]
        return (faulty, min(symptoms, key=lambda example: len(example.call))) if symptoms else None

    def _report(self, given: Package, faulty: Function, symptom: _Example) -> str:
        got = result_of(given.load()[symptom.function.name], symptom.argument)
        lines = [
            f"{symptom.function.name} gives a wrong result:\n",
            f">>> from {given.name}.{symptom.function.module} import {symptom.function.name}",
            f">>> {symptom.call}",
            got,
            f"\nIt should be {symptom.result}." if self.hints >= 1 else "",
            f"A test in tests/test_{symptom.function.module}.py fails for it." if self.hints >= 2 else "",
            f"The fault is in {given.path_of(faulty)}." if self.hints >= 3 else "",
        ]
        return "\n".join(filter(None, lines))


@dataclass(frozen=True)
class FeatureAdd(_Software):
    """Write a package's missing functions from their specifications."""

    measure_name = "functions in the package, plus five for each that is missing"

    missing: int = knob("functions to write", low=1, high=30)
    examples: bool = knob("whether the issue has an example of each, which is also a visible test")

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(features=1 + (level + 1) // 2, missing=1 + level // 2 + max(0, level - 6), examples=level < 4)

    def implied_knobs(self, given: Any) -> dict[str, Any]:
        features = max(self.features, -(-given.get("missing", 1) // 5))
        return {"features": features, "missing": min(self.missing, 5 * given.get("features", 6))}

    def validate(self) -> None:
        if self.missing > 5 * self.features:
            raise ValueError("each feature has only five functions")

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            sound = random_package(rng, self.features)
            wanted, right = rng.sample(sound.functions, self.missing), sound.load()
            given = sound.with_changed(*(replace(each, doc="", body="raise NotImplementedError") for each in wanted))
            shown = [max(_examples(rng, sound, right, each, 2), key=lambda e: len(e.call)) for each in wanted]
            issue = "These functions are still to be written.\n\n" + "\n".join(
                f"- {each.name}({each.parameter}): {each.doc}"
                + f" So {example.call} gives {example.result}." * self.examples
                for each, example in zip(wanted, shown, strict=True)
            )
            if draft := self._draft(
                rng, sound, given, issue, shown * self.examples, 5 * (self.features + self.missing)
            ):
                return draft
        raise AssertionError


def _examples(rng: Rng, package: Package, right: Functions, function: Function, count: int) -> list[_Example]:
    arguments = (package.argument(rng, function) for _ in range(count))
    return [_Example(function, argument, repr(right[function.name](argument))) for argument in arguments]


def _exposing(pool: list[_Example], right: Functions, package: Package) -> list[_Example]:
    """Examples that each mutant of their function fails twice, if it can, so that a near miss does not pass."""
    function, chosen = pool[0].function, list(range(_HIDDEN_EACH))
    for body in _mutated(function.body, package):
        mutant = names_of(replace(function, doc="", body=body).source, right)
        exposing = (at for at, example in enumerate(pool) if not example.holds_in(mutant))
        chosen += [at for at, _ in zip(exposing, range(2), strict=False)]
    return [pool[at] for at in dict.fromkeys(chosen)]


def _mutated(body: str, package: Package) -> Iterator[str]:
    one, other = (f'"{package.words[role]}"' for role in "ab")
    swaps = SWAPS | {one: other, other: one}
    for token in _TOKEN.finditer(body):
        others = [str(abs(int(token[0]) + by)) for by in (1, -1)] if token[0].isdigit() else [swaps.get(token[0])]
        yield from (body[: token.start()] + each + body[token.end() :] for each in dict.fromkeys(others) if each)


def _assertions(examples: Sequence[_Example]) -> list[str]:
    return list(dict.fromkeys(f"assert {example.call} == {example.result}" for example in examples))


def _other_files(package: Package, examples: Sequence[_Example]) -> dict[str, str]:
    name, words = package.name, package.words
    files = {
        "README.md": f"# {name}\n\nReports on {words['many']}. Each {words['one']} is a dict with the whole numbers "
        f"`{words['a']}` and `{words['b']}`, never negative, and a "
        f"`{words['kind']}`: {', '.join(package.categories)}.\n"
        f"Where a function pairs a {words['one']} with a value, it returns a list of tuples.\n\n"
        "Run the tests with `python -m unittest`.\n",
        "pyproject.toml": f'[project]\nname = "{name}"\nversion = "1.0"\n',
        "tests/__init__.py": "",
    }
    for module in dict.fromkeys(example.function.module for example in examples):
        own = sorted((each for each in examples if each.function.module == module), key=lambda each: each.function.name)
        lines = [
            "import unittest",
            "",
            f"from {name} import {module}",
            "",
            "",
            f"class Test{module.title()}(unittest.TestCase):",
        ]
        for number, example in enumerate(own, 1):
            lines += [
                f"    def test_{example.function.name}_{number}(self):",
                f"        result = {module}.{example.call}",
            ]
            lines += [f"        self.assertEqual(result, {example.result})", ""]
        files[f"tests/test_{module}.py"] = "\n".join(lines)
    return files
