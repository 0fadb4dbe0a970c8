#!/usr/bin/env bash
# Runs a command of .venv-vllm with what vLLM needs on a CPU, as in: run.sh rlvr train --config grpo-cpu --out runs/a
set -euo pipefail

PATH=$(cd "$(dirname "$0")/../.." && pwd)/.venv-vllm/bin:$PATH
export VLLM_TARGET_DEVICE=cpu VLLM_CPU_OMP_THREADS_BIND=nobind TORCH_COMPILE_DISABLE=1
# Nothing reports usage, and nothing listens beyond this machine.
export DO_NOT_TRACK=1 VLLM_NO_USAGE_STATS=1 HF_HUB_DISABLE_TELEMETRY=1
export GLOO_SOCKET_IFNAME=lo VLLM_HOST_IP=127.0.0.1 MASTER_ADDR=127.0.0.1
# tcmalloc makes steps faster. Threads that sleep while they wait let other processes run.
export LD_PRELOAD=libtcmalloc_minimal.so.4 OMP_WAIT_POLICY=${OMP_WAIT_POLICY:-PASSIVE}
exec "$@"
