"""Train with TRL on any envs: python trl_grpo.py mazewalk storeops --steps 100."""

import argparse

from trl import GRPOConfig, GRPOTrainer

from rlvr_envs.adapters import trl

parser = argparse.ArgumentParser()
parser.add_argument("envs", nargs="+")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--difficulty", default="0")
parser.add_argument("--steps", type=int, default=2)
parser.add_argument("--tokens", type=int, default=256, help="in a whole episode")
arguments = parser.parse_args()

GRPOTrainer(
    model=arguments.model,
    train_dataset=trl.dataset(arguments.envs, difficulty=arguments.difficulty),
    reward_funcs=trl.reward,
    rollout_func=trl.rollout,  # Single-turn envs can do without, unless the model thinks.
    args=GRPOConfig(
        "runs/trl",
        max_steps=arguments.steps,
        max_completion_length=arguments.tokens,
        num_generations=4,
        per_device_train_batch_size=4,
        logging_steps=1,
        bf16=False,
        report_to="none",
    ),
).train()
