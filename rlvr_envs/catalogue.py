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
    "code": {
        "CodeInduction-v0": "induction:CodeInduction",
        "CodeInput-v0": "tracing:CodeInput",
        "CodeOutput-v0": "tracing:CodeOutput",
        "Program-v0": "program:Program",
        "TextToSQL-v0": "text_to_sql:TextToSQL",
        "UnitTests-v0": "unit_tests:UnitTests",
        "Verilog-v0": "verilog:Verilog",
    },
    "agents": {
        "BugFix-v0": "software:BugFix",
        "FeatureAdd-v0": "software:FeatureAdd",
        "FunctionCall-v0": "function_call:FunctionCall",
        "LogInvestigation-v0": "logs:LogInvestigation",
        "Search-v0": "search:Search",
        "StoreOps-v0": "store:StoreOps",
        "ToolChain-v0": "chain:ToolChain",
        "TravelPlan-v0": "travel:TravelPlan",
    },
    "vision": {"ShapeGrounding-v0": "shapes:ShapeGrounding", "VisualMaze-v0": "visual_maze:VisualMaze"},
    "games": {"Mastermind-v0": "mastermind:Mastermind", "MazeWalk-v0": "maze_walk:MazeWalk"},
}

WORLDS = {
    "BugFix-v0": "rlvr_envs.worlds.workspace:Workspace",
    "FeatureAdd-v0": "rlvr_envs.worlds.workspace:Workspace",
    "FunctionCall-v0": "rlvr_envs.worlds.function_call:CallWorld",
    "LogInvestigation-v0": "rlvr_envs.worlds.lookups:LogWorld",
    "Search-v0": "rlvr_envs.worlds.lookups:SearchWorld",
    "StoreOps-v0": "rlvr_envs.worlds.store:StoreWorld",
    "ToolChain-v0": "rlvr_envs.worlds.lookups:ChainWorld",
    "TravelPlan-v0": "rlvr_envs.worlds.travel:TravelWorld",
    "Mastermind-v0": "rlvr_envs.worlds.mastermind:MastermindWorld",
    "MazeWalk-v0": "rlvr_envs.worlds.maze:MazeWorld",
}
