"""Problems per second of CPU time beside reasoning-gym, on the train split. Needs `pip install reasoning-gym`."""

import argparse
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from statistics import fmean, geometric_mean, median, stdev
from typing import Any

import hardness
import reasoning_gym

import rlvr_envs
from rlvr_envs import Problem


@dataclass
class Pair:
    env: str
    knobs: dict[str, Any]
    peer: str
    peer_config: dict[str, Any]
    hardness: str = ""
    ours: Callable[[Problem], float] | None = None
    theirs: Callable[[dict[str, Any]], float] | None = None


def our_signs(prompt: str) -> list[tuple[hardness.Cell, hardness.Cell]]:
    signs = re.findall(r"^r(\d)c(\d) < r(\d)c(\d)$", prompt, re.MULTILINE)
    return [((int(a) - 1, int(b) - 1), (int(c) - 1, int(d) - 1)) for a, b, c, d in signs]


def peer_signs(item: dict[str, Any]) -> list[tuple[hardness.Cell, hardness.Cell]]:
    signs = item["metadata"]["constraints"]
    return [((a, b), (c, d)) if sign == "<" else ((c, d), (a, b)) for a, b, c, d, sign in signs]


SEARCH_TASKS = [
    Pair(
        "Sudoku",
        {"size": 9, "blanks": 40},
        "sudoku",
        {"min_empty": 40, "max_empty": 40},
        "bits left open",
        lambda problem: hardness.open_bits(hardness.digit_grid(problem.prompt, 9), True, []),
        lambda item: hardness.open_bits(item["metadata"]["puzzle"], True, []),
    ),
    Pair(
        "Zebra",
        {"houses": 4, "attributes": 4},
        "zebra_puzzles",
        {"num_people": 4, "num_characteristics": 4},
        "relative clues",
        lambda problem: hardness.relative_clues(problem.prompt),
        lambda item: hardness.relative_clues(item["question"]),
    ),
    Pair(
        "Countdown",
        {"numbers": 5},
        "countdown",
        {"min_numbers": 5, "max_numbers": 5},
        "bits to pick a solution",
        lambda problem: hardness.countdown_rarity(**problem.verifier["args"]),
        lambda item: hardness.countdown_rarity(item["metadata"]["numbers"], item["metadata"]["target"]),
    ),
    Pair(
        "Futoshiki",
        {"size": 6},
        "futoshiki",
        {"min_board_size": 6, "max_board_size": 6},
        "bits left open",
        lambda problem: hardness.open_bits(hardness.digit_grid(problem.prompt, 6), False, our_signs(problem.prompt)),
        lambda item: hardness.open_bits(item["metadata"]["puzzle"], False, peer_signs(item)),
    ),
    Pair(
        "Sokoban",
        {"size": 8, "boxes": 4},
        "sokoban",
        {"min_w": 8, "max_w": 8, "min_h": 8, "max_h": 8, "min_boxes": 4, "max_boxes": 4},
        "moves in a shortest plan",
        lambda problem: hardness.fewest_moves(problem.prompt, "#", "PQ", "BO", "TQO"),
        lambda item: hardness.fewest_moves(item["metadata"]["gamestr"], "+", "*%", "@$", "X%$"),
    ),
]
CHEAP_TASKS = [
    Pair(
        "Arithmetic",
        {"operations": 3, "digits": 2, "operators": "+-*/"},
        "basic_arithmetic",
        {"min_terms": 4, "max_terms": 4, "min_digits": 2, "max_digits": 2},
    ),
    Pair(
        "Maze",
        {"moves": 10, "bends": 4, "size": 9},
        "maze",
        {"min_dist": 9, "max_dist": 11, "min_grid_size": 11, "max_grid_size": 11},
    ),
    Pair(
        "KnightsKnaves",
        {"people": 4, "depth": 2},
        "knights_knaves",
        {"n_people": 4, "depth_constraint": 2, "width_constraint": 2},
    ),
    Pair(
        "GraphColoring",
        {"vertices": 10, "edges": 18},
        "graph_color",
        {"min_num_vertices": 10, "max_num_vertices": 10, "edge_probability": 0.4},
    ),
]
# Alike in kind and size, but not in every rule.
SIMILAR_TASKS = [
    Pair("NQueens", {"size": 8, "given": 4}, "n_queens", {"n": 8, "min_remove": 4, "max_remove": 4}),
    Pair("Kakurasu", {"rows": 5, "columns": 5}, "kakurasu", {"min_rows": 5, "min_cols": 5, "p_ones": 0.5}),
    Pair("Survo", {"rows": 3, "columns": 3, "blank_percent": 55}, "survo", {"max_board_size": 4, "min_empty": 5}),
    Pair("Cryptarithm", {"addends": 2, "digits": 4, "unknowns": 10}, "cryptarithm", {"max_words": 2}),
    Pair("Game24", {"numbers": 4, "largest": 20, "needs_product": False}, "puzzle24", {"max_value": 10}),
    Pair("Hanoi", {"disks": 6, "most_moves": 63}, "tower_of_hanoi", {"min_disks": 6, "max_disks": 6, "max_pegs": 3}),
    Pair("ShortestPath", {"vertices": 25, "hops": 7}, "shortest_path", {"max_rows": 6, "max_cols": 6}),
    Pair("WordSorting", {"words": 8}, "word_sorting", {"min_words": 8, "max_words": 8}),
    Pair("CipherKnownKey", {"letters": 40, "steps": 1}, "caesar_cipher", {"min_words": 6, "max_words": 10}),
    Pair("PolynomialRoots", {"linear": 3}, "polynomial_equations", {"min_degree": 3}),
    Pair("Integral", {"terms": 1, "degree": 3, "techniques": 6}, "intermediate_integration", {}),
    Pair("NumberTheory", {"size": 8, "form": "common"}, "gcd", {}),
    Pair("ListFunction", {"depth": 1, "library": 14}, "list_functions", {}),
    Pair(
        "LongContext",
        {"passages": 20, "hops": 1},
        "needle_haystack",
        {"min_num_statements": 80, "max_num_statements": 80},
    ),
    Pair("ObjectCounting", {"sentences": 8}, "leg_counting", {}),
]
SLOW_IN_THE_PEER = ("Game24", "Integral", "KnightsKnaves", "PolynomialRoots")
"""reasoning-gym searches or calls SymPy for these, so they would flatter the mean of the cheap tasks."""


def race(pair: Pair, count: int, rounds: int) -> tuple[float, float, list[Problem], list[dict[str, Any]]]:
    """The two take turns, and each one's median round counts. Round 0 only warms up."""
    our_rates, peer_rates, problems, items = [], [], [], []
    for number in range(rounds + 1):
        size, seed = count if number else 2, number * 10**6
        dataset = reasoning_gym.create_dataset(pair.peer, size=size, seed=seed, **pair.peer_config)
        started = time.process_time()
        items += list(dataset)
        middle = time.process_time()
        problems += rlvr_envs.generate(pair.env, size, seed=seed, **pair.knobs)
        our_rates.append(size / (time.process_time() - middle))
        peer_rates.append(size / (middle - started))
    return median(our_rates[1:]), median(peer_rates[1:]), problems, items


def mean_and_error(values: list[float]) -> str:
    return f"{fmean(values):.1f} ± {stdev(values) / len(values) ** 0.5:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="problems a round; the cheap tasks get ten times that")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--graded", type=int, default=100, help="problems of each suite whose hardness is measured")
    parser.add_argument("envs", nargs="*", help="by default, all")
    args = parser.parse_args()
    print(f"rlvr-envs {rlvr_envs.__version__}, reasoning-gym {version('reasoning-gym')}\n")
    print("| task | ours /s | theirs /s | ratio | hardness | ours | theirs |")
    print("| --- | ---: | ---: | ---: | --- | ---: | ---: |")
    ratios, cheap_ratios = [], []
    for pair in SEARCH_TASKS + CHEAP_TASKS + SIMILAR_TASKS:
        if args.envs and pair.env not in args.envs:
            continue
        is_cheap = pair not in SEARCH_TASKS and pair.env not in SLOW_IN_THE_PEER
        ours, theirs, problems, items = race(pair, args.count * (10 if is_cheap else 1), args.rounds)
        grades = ["", ""]
        if is_cheap:
            cheap_ratios.append(ours / theirs)
        if pair.ours and pair.theirs:
            ratios.append(ours / theirs)
            grades = [
                mean_and_error(list(map(pair.ours, problems[: args.graded]))),
                mean_and_error(list(map(pair.theirs, items[: args.graded]))),
            ]
        cells = [pair.env, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}", pair.hardness, *grades]
        print(f"| {' | '.join(cells)} |", flush=True)
    if ratios:
        mean, lowest = geometric_mean(ratios), min(ratios)
        print(f"\nSearch tasks: geometric mean {mean:.1f} (target 10), lowest {lowest:.1f} (target 3)")
    if cheap_ratios:
        print(f"Cheap tasks: geometric mean {geometric_mean(cheap_ratios):.2f} (target 0.5)")


if __name__ == "__main__":
    main()
