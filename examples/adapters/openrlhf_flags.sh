#!/usr/bin/env bash
# Starts OpenRLHF on our envs. docs/status.md says what has been run.
# Give the model and its other settings as arguments.
set -euo pipefail

rlvr generate sudoku mazewalk --difficulty 1-4 --train "${TRAIN:-10000}" --layout openrlhf --out data
adapter=$(python -c 'from rlvr_envs.adapters import openrlhf; print(openrlhf.PATH)')
# For single-turn envs alone, --reward.remote_url "$adapter" can replace the agent.
python -m openrlhf.cli.train_ppo_ray --train.agent_func_path "$adapter" \
  --data.prompt_dataset data/train --data.input_key prompt --data.label_key label --data.apply_chat_template "$@"
