#!/usr/bin/env bash
# Installs the RL libraries whose pins clash with .venv-dev, at the versions that the docs name.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/installing.sh

install_into .venv-verl "torch==$torch" verl==0.9.1 skyrl-gym==0.4.0 openenv-core==0.3.0 --editable '.[serve]' \
  pytest hypothesis
# Its trainer needs flash-attn. Its executors, which call our reward and agent, do not.
install_into .venv-verl --no-deps openrlhf==0.11.2
install_into .venv-verifiers verifiers==0.4.0 uv --editable . pytest hypothesis
