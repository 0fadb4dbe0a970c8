"""The built-in envs, by family. Classes are named, not imported, so that the list costs nothing."""

TASKS = {
    "math": {
        "Arithmetic-v0": "arithmetic:Arithmetic",
        "Countdown-v0": "countdown:Countdown",
        "OrderStatistic-v0": "order_statistic:OrderStatistic",
        "RandomCalculation-v0": "random_calculation:RandomCalculation",
    },
    "logic": {"KnightsKnaves-v0": "knights_knaves:KnightsKnaves", "SAT-v0": "sat:SAT", "Zebra-v0": "zebra:Zebra"},
    "grids": {"Futoshiki-v0": "futoshiki:Futoshiki", "Sudoku-v0": "sudoku:Sudoku"},
    "planning": {
        "GraphColoring-v0": "graph_coloring:GraphColoring",
        "Maze-v0": "maze:Maze",
        "Sokoban-v0": "sokoban:Sokoban",
    },
    "games": {"Mastermind-v0": "mastermind:Mastermind", "MazeWalk-v0": "maze_walk:MazeWalk"},
}

WORLDS = {
    "Mastermind-v0": "rlvr_envs.worlds.mastermind:MastermindWorld",
    "MazeWalk-v0": "rlvr_envs.worlds.maze:MazeWorld",
}
