#!/usr/bin/env bash
# Evaluate the model on an OpenAI-compatible server with Prime Intellect's verifiers. Further arguments go to vf-eval.
set -euo pipefail

vf-eval rlvr-envs --no-push --model "${MODEL:?}" \
  --client.base-url "${BASE_URL:-http://127.0.0.1:8000/v1}" --client.api-key-var OPENAI_API_KEY \
  --env.taskset.envs "${ENVS:-[\"sudoku\", \"mazewalk\"]}" --env.taskset.difficulty 1 --env.taskset.split test \
  --env.taskset.count "${COUNT:-20}" "$@"
