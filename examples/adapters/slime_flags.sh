#!/usr/bin/env bash
# Starts slime on single-turn envs, from its checkout. docs/status.md says what has been run.
# Give its other settings as arguments.
set -euo pipefail

rlvr generate math logic --difficulty 1-4 --train "${TRAIN:-10000}" --layout openrlhf --out train.jsonl
# For a `rlvr serve`, use: --rm-type remote_rm --rm-url http://127.0.0.1:8000/slime
python train.py --custom-rm-path rlvr_envs.adapters.slime.reward \
  --prompt-data train.jsonl --input-key prompt --label-key label --apply-chat-template "$@"
