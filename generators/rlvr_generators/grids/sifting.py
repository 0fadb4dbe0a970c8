"""Draw puzzles until one withstands the cheap strategies, and start its partial credit from what they earn."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any, ClassVar

from rlvr_generators.grids.marking import solution_of
from rlvr_generators.grids.puzzle import HINTS, Puzzle
from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.guessing import BY_PULL, GUESSES, Guess, Player, guessing_strategies
from rlvr_generators.symmetry import least_turn, random_turn
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import wording_rng
from rlvr_verifiers.general.cells import Cells
from rlvr_verifiers.verdict import Wrong

_EASY_CELLS = 25
"""On a grid this small, the cheap strategies are the skill, so all progress is paid."""
_QUICK_CELLS = 36
"""A grid this small is quick to draw, so it gets twice the `patience`."""
_HIGHEST_FLOOR = 0.9
_MANY_GUESSERS = 8
"""From this many `foiled_guessers`, a puzzle is meant to be deep."""
_SIDE_KNOBS = ("size", "rows", "columns")
_SIFTING_KNOBS = ("foiled_guessers", "rival_solutions", "deep_mines")


class SiftedTask(Task):
    """Its identity is a table that turns with the puzzle, and the places of the revealed cells."""

    revision = 2

    patience: ClassVar[int] = 150
    """After this many puzzles the best is taken, since a user's knobs may allow none that passes."""

    @abstractmethod
    def attempt(self, rng: Rng) -> Draft:
        """One puzzle, however shallow. Its facts are a `Puzzle`."""

    @abstractmethod
    def trials(self, draft: Draft, rng: Rng) -> Iterator[bool]:
        """Whether the puzzle passes each test in turn."""

    @abstractmethod
    def cheap_answers(self, draft: Draft) -> list[list[int]]:
        """The cells that some cheap strategies mark. They must follow from the instance alone."""

    def varied(self, draft: Draft, rng: Rng) -> Draft:
        """The next puzzle to try. Where few pass, a small change to a promising one does better than a fresh start."""
        return self.attempt(rng)

    def generate(self, rng: Rng) -> Draft:
        best = base = draft = self.attempt(rng)
        most_passed, bar = -1, 0.0
        for _ in range(self.patience * (2 if len(draft.facts.grid.cells) <= _QUICK_CELLS else 1)):
            passed = 0
            for passes in self.trials(draft, rng):
                if not passes:
                    break
                passed += 1
            else:
                best = draft
                break
            if passed > most_passed:
                best, most_passed = draft, passed
            # The bar sinks, since a puzzle may have passed by luck.
            base, bar = (draft, passed) if passed >= bar else (base, 0.95 * bar)
            draft = self.varied(base, rng)
        is_graded = self.partial_credit and len(best.facts.grid.cells) > _EASY_CELLS
        return replace(best, credit_floor=self._credit_floor(best)) if is_graded else best

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A smaller grid is sifted no harder than at the level that has its size, since few puzzles would pass."""
        fitting = self.at_level(0)
        for preset in map(self.at_level, range(self.max_level + 1)):
            if all(getattr(preset, side) <= given[side] for side in _SIDE_KNOBS if side in given):
                fitting = preset
        names = [name for name in _SIFTING_KNOBS if hasattr(self, name)]
        return {name: min(getattr(self, name), getattr(fitting, name)) for name in names}

    def invariant(self, identity: Any) -> object:
        return least_turn(identity[0])

    def disguise(self, identity: Any, rng: Rng) -> object:
        return random_turn(identity[0], rng), []

    def _credit_floor(self, draft: Draft) -> float:
        floor = 0.0
        for cells in self.cheap_answers(draft):
            try:
                draft.verifier.check(draft.facts.answer(cells))
            except Wrong as wrong:
                floor = max(floor, wrong.credit)
        return min(floor, self._highest_floor())

    def _highest_floor(self) -> float:
        return _HIGHEST_FLOOR


@dataclass(frozen=True, kw_only=True)
class SearchTask(SiftedTask):
    """A puzzle that is won by any marking which meets its rules."""

    puzzle_type: ClassVar[type[Puzzle]]
    undecided_percent: ClassVar[int] = 0
    """How many of a deep puzzle's cells propagation must leave open."""
    own_guesses: ClassVar[Mapping[str, Guess]] = BY_PULL
    """Further ways to guess that suit this puzzle, by name. A deep puzzle must foil a run of each."""
    strong_guesses: ClassVar[Sequence[Guess]] = ()
    """The further runs that a deep puzzle must foil."""

    foiled_guessers: int = knob(
        "runs of propagation with guesses that must all fail, as far as the grid allows", low=0, high=50, default=0
    )

    def trials(self, draft: Draft, rng: Rng) -> Iterator[bool]:
        if self.foiled_guessers:
            player = Player(draft.facts)
            undecided = player.undecided(player.start).bit_count()
            yield bool(undecided)
            guesses = list(islice(cycle(GUESSES.values()), self.foiled_guessers))
            if self.foiled_guessers >= _MANY_GUESSERS:
                for percent in range(5, self.undecided_percent + 1, 5):
                    yield 100 * undecided >= percent * len(draft.facts.grid.cells)
                guesses = [*self.strong_guesses, *self.own_guesses.values(), *guesses]
            fatal = self._fatal_literals(draft, player)
            yield from (player.play(guess, rng, fatal=fatal) is None for guess in guesses)

    def cheap_answers(self, draft: Draft) -> list[list[int]]:
        player, rng = Player(draft.facts), wording_rng(draft.identity)
        guesses = [*islice(GUESSES.values(), 3), *([Player.by_hunch] if self.puzzle_type.hunch_name else [])]
        if self.foiled_guessers:
            guesses += self.own_guesses.values()
        states = [player.play(guess, rng, presses_on=True) or 0 for guess in guesses]
        return [player.marked(state) for state in (player.start, *states)]

    def strategies(self) -> Sequence[Strategy]:
        return guessing_strategies(self.puzzle_type, self.own_guesses)

    def _highest_floor(self) -> float:
        """In a deep puzzle, a near miss by a cheap strategy is no progress."""
        return 1.0 if self.foiled_guessers >= _MANY_GUESSERS else _HIGHEST_FLOOR

    def _fatal_literals(self, draft: Draft, player: Player) -> int:
        """Those known to be in no solution. A run that assumes one is lost, long before it breaks a rule."""
        return 0


@dataclass(frozen=True, kw_only=True)
class UniqueTask(SearchTask):
    """A puzzle with exactly one solution, which each of its rules helps to single out."""

    partial_credit: ClassVar[str | None] = (
        "the right cells minus the wrong ones, above what guessing or ignoring a rule gets"
    )

    rival_solutions: int = knob(
        "wrong solutions that ignoring any one rule must let in, as far as the grid allows", low=0, high=20, default=0
    )

    def solution(self, draft: Draft) -> list[int]:
        """The marked cells."""
        return solution_of(draft)

    def trials(self, draft: Draft, rng: Rng) -> Iterator[bool]:
        puzzle: Puzzle = draft.facts
        if isinstance(draft.verifier, Cells):
            yield 6 * len(draft.verifier.givens) <= len(draft.verifier.cells)
        yield not puzzle.hints or all(self._rivals(puzzle, HINTS))
        yield from super().trials(draft, rng)
        for kind in puzzle.kinds:
            if kind != HINTS:
                yield from self._rivals(puzzle, kind)

    def cheap_answers(self, draft: Draft) -> list[list[int]]:
        puzzle, rng = draft.facts, wording_rng(draft.identity)
        kinds = [kind for kind in puzzle.mild_kinds if kind in puzzle.stated_kinds()]
        return super().cheap_answers(draft) + [sorted(puzzle.any_solution(kind, rng)) for kind in kinds]

    def _fatal_literals(self, draft: Draft, player: Player) -> int:
        return player.mistakes(self.solution(draft))

    def _rivals(self, puzzle: Puzzle, ignored: str) -> Iterator[bool]:
        if self.rival_solutions:
            with puzzle.rules(ignored) as rules:
                for _ in range(self.rival_solutions + 1):
                    yield rules.has_another_solution(len(puzzle.grid.cells))
