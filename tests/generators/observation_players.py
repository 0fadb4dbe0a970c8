"""Players that see observations and nothing else. Each yields an action and is sent the next observation."""

import re
from collections import Counter
from functools import cache
from itertools import product

from tests.generators.prompt_solvers import STEPS, board, find, maze, moved, only, route, sokoban
from tests.generators.solvers.shared import cells_of, commas, fillings, grab, ints, near, total


def maze_walk(prompt):
    if "Fog" not in prompt:
        for move in maze(prompt).split(", "):
            yield move
    known, here, observation = {}, (0, 0), prompt
    while True:
        view = board(observation)
        row, column = only(find(view, "@"))
        known.update({(here[0] + r - row, here[1] + c - column): symbol for (r, c), symbol in view.items()})
        move = route(known, here, lambda at: known[at] == "G" or any(moved(at, m) not in known for m in STEPS))[0]
        observation = yield move
        here = moved(here, move)


def pegs(guess, code):
    exact = sum(a == b for a, b in zip(guess, code, strict=True))
    return exact, sum(min(guess.count(letter), code.count(letter)) for letter in set(guess)) - exact


def mastermind(prompt):
    length = int(re.search(r"(\d+) letters long", prompt)[1])
    codes = list(product(re.search(r"letters are: (.*)", prompt)[1].split(), repeat=length))
    while True:
        tried = codes[:: 1 + len(codes) // 20]
        guess = min(tried, key=lambda guess: max(Counter(pegs(guess, code) for code in codes).values()))
        observation = yield " ".join(guess)
        seen = tuple(map(int, re.search(r"(\d+) exact, (\d+) misplaced", observation).groups()))
        codes = [code for code in codes if pegs(guess, code) == seen]


def guess_number(prompt):
    _, low, high = ints(prompt.splitlines()[0])
    while True:
        guess = (low + high) // 2
        low, high = (guess + 1, high) if "higher" in (yield str(guess)) else (low, guess - 1)


@cache
def word_marks(guess, secret):
    wrong = [at for at in range(5) if guess[at] != secret[at]]
    spare = Counter(secret[at] for at in wrong)
    rank = {at: sum(guess[other] == guess[at] for other in wrong if other <= at) for at in wrong}
    return " ".join("G" if at not in wrong else "Y" if rank[at] <= spare[guess[at]] else "-" for at in range(5))


def sure_guess(words, turns):
    """One that wins in time whatever the secret, or None."""
    for guess in words if turns else ():
        replies = {word_marks(guess, word) for word in words if word != guess}
        if all(sure_guess([word for word in words if word_marks(guess, word) == seen], turns - 1) for seen in replies):
            return guess
    return None


def wordle(prompt):
    words = prompt.split("\n\n")[1].split(", ")
    for turns in range(int(grab(r"within (\d+)", prompt)), 0, -1):
        guess = sure_guess(words, turns)
        seen = (yield guess.upper()).splitlines()[1]
        words = [word for word in words if word_marks(guess, word) == seen]


def minesweeper_game(prompt):
    """Opens a cell only if a mine there contradicts the numbers within three steps of it."""
    cells = cells_of(prompt.split("\n\n")[1])
    mines = set()

    def can_be(cell, value):
        hidden = [at for at in cells if cells[at] == "?"]
        close = [at for at in cells if at not in hidden and max(abs(at[0] - cell[0]), abs(at[1] - cell[1])) <= 3]
        close.sort(key=lambda at: abs(at[0] - cell[0]) + abs(at[1] - cell[1]))
        rules = [(near(at, hidden, corners=True), total(int(cells[at]))) for at in close]
        options = {at: [1] if at in mines else [0, 1] for scope, _ in rules for at in scope} | {cell: [value]}
        return any(fillings(options, rules))

    while True:
        opened = [at for at in cells if cells[at] != "?"]
        edge = [at for at in cells if at not in opened and at not in mines and near(at, opened, corners=True)]
        found = {at for at in edge if not can_be(at, 0)}
        mines |= found
        if safe := [at for at in edge if at not in mines and not can_be(at, 1)]:
            cells = cells_of((yield commas(safe)).split("\n\n")[0])
        assert safe or found


def sokoban_game(prompt):
    """Makes one move, and then solves the board that it is shown."""
    first = sokoban(prompt).split()[0]
    yield sokoban((yield first))


PLAYERS = {
    "rlvr/GuessNumber-v0": guess_number,
    "rlvr/Mastermind-v0": mastermind,
    "rlvr/MazeWalk-v0": maze_walk,
    "rlvr/MinesweeperGame-v0": minesweeper_game,
    "rlvr/SokobanGame-v0": sokoban_game,
    "rlvr/Wordle-v0": wordle,
}
