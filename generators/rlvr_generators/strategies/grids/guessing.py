"""Cheap strategies for puzzles that mark cells: one rule at a time, and guesses that are never undone.

Generators play these many times for each problem, so a state is one integer. It has a bit for each literal that holds.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from operator import or_

from rlvr_generators.grids.lattice import cells_in, mask_of
from rlvr_generators.grids.puzzle import Puzzle
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.pull import Pull
from rlvr_generators.strategies.omission import omissions


class Player:
    """Applies a puzzle's rules one at a time. `start` is all that follows without a guess."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self._shift = shift = puzzle.variables + 1
        self._positive = (1 << shift) - 1
        self._limits_on: list[list[tuple[int, int]]] = [[] for _ in range(2 * shift)]
        self._demands: list[tuple[int, int]] = []
        given = sum([1 << hint for hint in puzzle.hints])
        for literals, most in (*puzzle.limits(), *puzzle.habits()):
            places = [literal if literal > 0 else shift - literal for literal in literals]
            limit = (sum([1 << place for place in places]), most)
            if not most:
                given |= self._negated(limit[0])
            elif most < len(places):
                for place in places:
                    self._limits_on[place].append(limit)
                if limit[0] >> shift:
                    self._demands.append(limit)
        self.start = self._extended(0, given, presses_on=True) or 0
        self._pull = Pull(self._limits_on)
        self._last_unmet = (0, self._demands)

    def marked(self, state: int) -> list[int]:
        return cells_in(state & self.puzzle.grid.mask)

    def undecided(self, state: int) -> int:
        return self.puzzle.grid.mask & ~(state | state >> self._shift)

    def mistakes(self, solution: Iterable[int]) -> int:
        """The literals that contradict the marked cells of a solution."""
        marked = mask_of(solution)
        return self.puzzle.grid.mask ^ marked | marked << self._shift

    def play(self, guess: "Guess", rng: Rng, presses_on: bool = False, fatal: int = 0) -> int | None:
        """The last state. It is None once a `fatal` literal holds, or a rule is broken by one who does not press on."""
        state: int | None = self.start
        while state is not None and self.undecided(state):
            literals = guess(self, state, rng)
            state = None if (state | literals) & fatal else self._extended(state, literals, presses_on)
        return state

    def any_cell(self, state: int, rng: Rng, odds: float = 0.5) -> int:
        return self._bit(rng.choice(cells_in(self.undecided(state))), rng.chance(odds))

    def fewest_places(self, state: int, rng: Rng) -> int:
        """Meets the rule that has the fewest ways left to get a mark."""
        tightest = self._tightest(state)
        return self._negated(1 << rng.choice(cells_in(rng.choice(tightest)))) if tightest else self.any_cell(state, rng)

    def best_of_fewest(self, state: int, rng: Rng) -> int:
        """Of the ways to meet the rules that have the fewest left, the one with the highest promise."""
        places = reduce(or_, self._tightest(state), 0) >> self._shift & self.puzzle.grid.mask
        return self.by_promise(state, rng, sign=1, mark=True, among=places)

    def looking_ahead(self, state: int, rng: Rng) -> int:
        """As `fewest_places`, but the opposite if what follows from that breaks a rule."""
        guess = self.fewest_places(state, rng)
        following = self._extended(state, guess, presses_on=False)
        return self._negated(guess) if following is None else following ^ state

    def first_cell(self, state: int, rng: Rng, mark: bool) -> int:
        undecided = self.undecided(state)
        return self._bit((undecided & -undecided).bit_length() - 1, mark)

    def last_cell(self, state: int, rng: Rng) -> int:
        return 1 << self.undecided(state).bit_length() - 1

    def by_promise(self, state: int, rng: Rng, sign: int, mark: bool, among: int = 0) -> int:
        promise = self.puzzle.promise(state & self._positive, state >> self._shift)
        cells = cells_in(among or self.undecided(state))
        extreme = (max if sign > 0 else min)(map(promise.__getitem__, cells))
        return self._bit(rng.choice([cell for cell in cells if promise[cell] == extreme]), mark)

    def by_hunch(self, state: int, rng: Rng) -> int:
        hunches = self.puzzle.hunches(state & self._positive, state >> self._shift, cells_in(self.undecided(state)))
        literal = best(hunches, rng)
        return self._bit(abs(literal), literal > 0)

    def by_pull(self, state: int, rng: Rng) -> int:
        """Marks the cell that all the counts together favour most."""
        free = (1 << 2 * self._shift) - 1 ^ (state | self._negated(state))
        return 1 << best(self._pull.on(cells_in(self.undecided(state)), state, free), rng)

    def _tightest(self, state: int) -> list[int]:
        """Of the unmet rules, the open literals of those that have the fewest."""
        before, demands = self._last_unmet
        if before & ~state:  # Within one run, a rule that is met stays so.
            demands = self._demands
        not_denied = (1 << 2 * self._shift) - 1 ^ self._negated(state)
        demands = [demand for demand in demands if (demand[0] & not_denied).bit_count() > demand[1]]
        self._last_unmet, free = (state, demands), not_denied & ~state
        unmet = [mask & free for mask, _ in demands]
        fewest = min(map(int.bit_count, filter(None, unmet)), default=None)
        return [places for places in unmet if places.bit_count() == fewest]

    def _bit(self, cell: int, mark: bool) -> int:
        return 1 << (cell if mark else self._shift + cell)

    def _negated(self, literals: int) -> int:
        return literals >> self._shift | (literals & self._positive) << self._shift

    def _extended(self, state: int, new: int, presses_on: bool) -> int | None:
        shift, positive, limits_on = self._shift, self._positive, self._limits_on
        while True:
            state |= new
            free = (1 << 2 * shift) - 1 ^ (state | self._negated(state))
            while new:
                place = new.bit_length() - 1
                new ^= 1 << place
                for mask, most in limits_on[place]:
                    count = (state & mask).bit_count()
                    if count > most and not presses_on:
                        return None
                    if count >= most and (barred := mask & free):
                        forced = barred >> shift | (barred & positive) << shift
                        state |= forced
                        new |= forced
                        free ^= barred | forced
            marked, blank = self.puzzle.deduce(state & positive, state >> shift)
            if not presses_on and (marked | state & positive) & (blank | state >> shift):
                return None
            if not (new := (marked & ~blank | (blank & ~marked) << shift) & free):
                return state


def best(merits: Mapping[int, float], rng: Rng) -> int:
    highest = max(merits.values())
    return rng.choice([option for option, merit in merits.items() if merit == highest])


Guess = Callable[[Player, int, Rng], int]
"""Takes a state in which propagation has stalled, and returns the bits of the literals to assume."""

GUESSES: dict[str, Guess] = {
    "mark where a rule has the fewest places": Player.fewest_places,
    "mark the cell with the highest {}": partial(Player.by_promise, sign=1, mark=True),
    "guess any cell": Player.any_cell,
    "mark the highest {} where a rule has the fewest places": Player.best_of_fewest,
    "clear the cell with the lowest {}": partial(Player.by_promise, sign=-1, mark=False),
    "mark the first cell": partial(Player.first_cell, mark=True),
    "clear the first cell": partial(Player.first_cell, mark=False),
    "mark the cell with the lowest {}": partial(Player.by_promise, sign=-1, mark=True),
    "clear the cell with the highest {}": partial(Player.by_promise, sign=1, mark=False),
}
"""Generators sift their problems against these."""
BY_PULL: dict[str, Guess] = {"mark the cell that the counts favour most": Player.by_pull}
_UNSIFTED: dict[str, Guess] = {
    "mark the last cell": Player.last_cell,
    "mark any cell": partial(Player.any_cell, odds=1),
    "clear any cell": partial(Player.any_cell, odds=0),
}
"""These show whether the sifting carries over to rules that it has not met."""


def guessing_strategies(puzzle_type: type[Puzzle], own_guesses: Mapping[str, Guess]) -> list[Strategy]:
    """Propagation alone and with each way to guess, and a full search with each kind of fact left out."""
    strategies = [Strategy("one rule at a time", "propagation", _without_guessing)]
    hunch: dict[str, Guess] = {puzzle_type.hunch_name: Player.by_hunch} if puzzle_type.hunch_name else {}
    for name, guess in {**GUESSES, **hunch, **own_guesses, **_UNSIFTED}.items():
        when_stuck = name.format(puzzle_type.promise_name)
        strategies.append(Strategy(f"one rule at a time, or else {when_stuck}", "greedy", partial(_guessing, guess)))
    return strategies + omissions(_ignoring, *puzzle_type.kinds)


def _without_guessing(puzzle: Puzzle, rng: Rng) -> str:
    player = Player(puzzle)
    return puzzle.answer(player.marked(player.start))


def _guessing(guess: Guess, puzzle: Puzzle, rng: Rng) -> str:
    player = Player(puzzle)
    return puzzle.answer(player.marked(player.play(guess, rng, presses_on=True) or 0))


def _ignoring(puzzle: Puzzle, kind: str, rng: Rng) -> str | None:
    return puzzle.answer(puzzle.any_solution(kind, rng)) if kind in puzzle.stated_kinds() else None
