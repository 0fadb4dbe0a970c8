"""Mutate covered code, and keep the mutants that break tests."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from rlvr_envs.core.problem import Problem, save_problems
from rlvr_envs.data.swe import tree
from rlvr_envs.data.swe.mutations import Mutation, lines_of_test, mutations, parsed
from rlvr_envs.data.swe.options import SweOptions
from rlvr_envs.episodes.episode import with_tools
from rlvr_envs.util.files import DataError, PathLike, check_writable, expanded
from rlvr_envs.util.terminal import warn
from rlvr_generators.identity import derive_seed, digest, split_of
from rlvr_generators.rng import Rng
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.sandbox.settings import current, in_parallel
from rlvr_verifiers.software.patches import diff
from rlvr_verifiers.software.project import Project, packed
from rlvr_verifiers.software.suite import Report, SuiteBroken, run_suite
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verdict import Wrong

_BASELINE_RUNS = 3
_TRACING_SLOWDOWN = 5
_ISSUE_LINES = 12


def build_problems(
    project: PathLike,
    out: PathLike,
    options: SweOptions,
    on_progress: Callable[[int, int], None],
    on_note: Callable[[str], None],
) -> None:
    """Write the problems that a project's mutants make."""
    if expanded(out).resolve().is_relative_to((root := expanded(project)).resolve()):
        raise UsageError("--out must lie outside the project, or a later build would copy the fixes into workspaces")
    check_writable(out, options.overwrite)
    builder = Builder(root, options.requires, options.seconds, options.min_failing)
    on_note(f"{len(builder.stable):,} tests always pass. {builder.dropped:,} fail, are skipped or are flaky.")
    problems = []
    for problem in islice(builder.problems(options.seed), options.count):
        problems.append(problem)
        on_progress(len(problems), options.count)
    rejected = ", ".join(f"{reason}: {number}" for reason, number in builder.rejected.most_common()) or "none"
    if not problems:
        raise DataError(f"no mutant of {project} makes a problem. Rejected: {rejected}")
    save_problems(problems, out, overwrite=options.overwrite)
    shortfall = f", all that there are of the {options.count:,} asked for" if len(problems) < options.count else ""
    on_note(f"Wrote {len(problems):,} problems to {out}{shortfall}. Mutants rejected: {rejected}.")


class Builder:
    def __init__(self, root: Path, requires: Sequence[str], seconds: float, min_failing: int) -> None:
        self._min_failing = min_failing
        self.files, self._seconds = tree.read_project(root), seconds
        self.name = re.sub(r"-\d[\w.]*$", "", root.resolve().name)
        self._requires = sorted({*requires, *tree.installed_requirements(self.files)})
        self._sources = {path: self.files[path].decode() for path in tree.source_files(self.files)}
        if not self._sources:
            raise DataError(f"{root} has no Python source files")
        self._archive = packed(self.files)
        traced, *others = in_parallel(self._baseline, range(_BASELINE_RUNS))
        self._order, self._coverage = list(traced.results), traced.coverage
        self.stable = [test for test in self._order if all(r.results.get(test) == "passed" for r in (traced, *others))]
        self.dropped = len(self._order) - len(self.stable)
        """Tests that fail, are skipped or are flaky."""
        if not self.stable:
            raise DataError(
                f"no test of {root} passes in the sandbox. {_advice([*traced.uncollected, *traced.messages.values()])}"
            )
        for error in traced.uncollected[:1]:
            warn(f"{len(traced.uncollected)} test files cannot be imported, and are left out. {_advice([error])}")
        self.rejected = Counter[str]()

    def problems(self, seed: int) -> Iterator[Problem]:
        """At most one for each line, in an order that the seed fixes."""
        copies = Counter(self.files.values())
        covered = [
            mutation
            for path, source in self._sources.items()
            if copies[self.files[path]] == 1
            for mutation in mutations(path, source)
            if f"{path}:{mutation.line}" in self._coverage
        ]
        waiting, used = iter(Rng(derive_seed("swe-build", seed)).shuffled(covered)), set()
        while batch := list(islice(waiting, 2 * current().workers)):
            batch = [each for each in batch if each[:2] not in used]
            for mutation, result in zip(batch, list(in_parallel(self._try, batch)), strict=True):
                if isinstance(result, str):
                    self.rejected[result] += 1
                elif mutation[:2] not in used:
                    used.add(mutation[:2])
                    yield result

    def _baseline(self, run: int) -> Report:
        trace, seconds = (list(self._sources), _TRACING_SLOWDOWN * self._seconds) if run == 0 else ((), self._seconds)
        try:
            return run_suite(self.files, self._requires, seconds, trace=trace)
        except SuiteBroken as error:
            raise DataError(f"pytest cannot run the tests in the sandbox. {_advice([error.output])}") from None
        except Wrong as error:
            raise DataError(f"{error} --seconds sets the time for one run of the tests") from None

    def _try(self, mutation: Mutation) -> Problem | str:
        """The problem, or why there is none."""
        path, sound = mutation.path, self._sources[mutation.path]
        if parsed((broken := mutation.applied(sound)).encode()) is None:
            return "not valid Python"
        files = self.files | {path: broken.encode()}
        covering = {self._order[at] for at in self._coverage[f"{path}:{mutation.line}"] if at < len(self._order)}
        try:
            # Most mutants are settled by the tests that reach them. The second run also shows flaky failures.
            if not (tests := [test for test in self.stable if test in covering]):
                return "no test fails"
            first = run_suite(files, self._requires, self._seconds / 4, tests)
            if (failed := [*first.results.values()].count("failed")) < self._min_failing:
                return "too few tests fail" if failed else "no test fails"
            second = run_suite(files, self._requires, self._seconds, self.stable)
        except Wrong:
            return "the tests hang or crash"
        if second.results.keys() != {*self.stable}:
            return "tests cannot be collected"
        if any(second.results[test] != result for test, result in first.results.items()):
            return "flaky"
        return self._problem(mutation, {path: sound}, {path: broken}, second)

    def _problem(
        self, mutation: Mutation, sound: dict[str, str], broken: dict[str, str], report: Report
    ) -> Problem | str:
        failing = [test for test in self.stable if report.results[test] != "passed"]
        hidden: dict[str, list[tuple[int, int]]] = {}
        for path, _, names in sorted({test.partition("[")[0].partition("::") for test in failing}):
            if path in self._sources or not (lines := lines_of_test(self.files.get(path, b""), names.split("::"))):
                return "a failing test cannot be hidden"
            hidden.setdefault(path, []).append(lines)
        if not (shown := [test for test in failing if test in report.messages]):
            return "no test fails"
        fix, passing = diff(broken, sound), [test for test in self.stable if report.results[test] == "passed"]
        rules = Project(
            self._archive,
            list(self._sources),
            diff(sound, broken),
            fix,
            failing,
            passing,
            hidden,
            self._requires,
            self._seconds,
        )
        if any(parsed(data) is None for path, data in rules.workspace().items() if path in hidden):
            return "a failing test cannot be hidden"
        stored = Spec(rules).to_dict()
        stored["args"]["archive"] = self._archive  # One copy for all rows.
        # By the line's text, so that the same line in another release of the project is in the same split.
        line = sound[mutation.path].split("\n")[mutation.line - 1].strip()
        problem = Problem(
            id="p" + digest(self.name, fix).hex()[:23],
            env_id="rlvr/BugFix-v0",
            difficulty=0,
            split=split_of(digest(self.name, mutation.path, line)),
            prompt=self._issue(shown[0], report.messages[shown[0]]),
            answer=fix,
            verifier=stored,
        )
        return with_tools(problem, {})

    def _issue(self, test: str, message: str) -> str:
        """The failing statement and its error, without the frames that would point at the bug."""
        lines = message.splitlines()
        first_error = next((at for at, line in enumerate(lines) if line.startswith("E ")), len(lines))
        frames = [at for at, line in enumerate(lines[:first_error]) if re.match(r"\S.*:\d+: in ", line)]
        statement = lines[frames[0] + 1 : [*frames[1:], first_error][0]] if frames else []
        shown = [line for line in statement if line.strip(" ^~")] + [line for line in lines if line.startswith("E ")]
        failure = "\n".join(re.sub(r"0x[0-9a-f]{6,}", "0x...", line[:200]) for line in shown[:_ISSUE_LINES])
        return (
            f"You are working in the repository of the Python project {self.name}. Resolve this issue.\n\n"
            f"A check named {test.partition('::')[2][:200]}, which is not in the repository, has started to fail:\n\n"
            f"{failure}\n\nHidden tests will judge the source files that exist now. Changes to tests have no effect, "
            "and a change may not add code that inspects the interpreter, uses files, or defines special methods."
        )


def _advice(errors: Sequence[str]) -> str:
    if missing := re.search(r"No module named '(\w+)", "".join(errors)):
        return f"The module {missing[1]} is missing: install its package, and name it with --with"
    return f"The first error ends: {' '.join(errors[0].split())[-300:]}" if errors else "None was found or run"
