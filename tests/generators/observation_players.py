"""Players that see observations and nothing else. Each yields an action and is sent the next observation."""

import re
from collections import Counter
from itertools import product

from tests.generators.prompt_solvers import STEPS, board, find, maze, moved, only, route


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


PLAYERS = {"rlvr/Mastermind-v0": mastermind, "rlvr/MazeWalk-v0": maze_walk}
