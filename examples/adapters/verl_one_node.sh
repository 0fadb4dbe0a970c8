#!/usr/bin/env bash
# GRPO with verl on one node of 8 GPUs. docs/status.md says what has been run.
# Further arguments go to verl.
set -euo pipefail
model=${MODEL:-Qwen/Qwen2.5-7B-Instruct}
data=${DATA:-data}

[ -e "$data/manifest.json" ] || rlvr generate math logic mazewalk storeops --difficulty 1-4 --layout verl --out "$data" \
  --train "${TRAIN:-10000}" --validation "${VALIDATION:-500}" --shortfall move --workers "${WORKERS:-8}"
files() { local all=("$data/$1"/*.parquet); printf '"%s",' "${all[@]}" | sed 's/^/[/; s/,$/]/'; }

python -m verl.trainer.main_ppo \
  data.train_files="$(files train)" \
  data.val_files="$(files validation)" \
  reward.custom_reward_function.path=pkg://rlvr_envs.adapters.verl \
  reward.custom_reward_function.name=compute_score \
  reward.reward_manager.source=importlib \
  reward.reward_manager.module.path=pkg://rlvr_envs.adapters.verl \
  reward.reward_manager.name=RewardManager \
  actor_rollout_ref.rollout.agent.agent_loop_config_path="$(python -c 'from rlvr_envs.adapters import verl; print(verl.AGENT_CONFIG)')" \
  algorithm.adv_estimator=grpo \
  data.train_batch_size=256 \
  data.max_prompt_length=4096 \
  data.max_response_length=4096 \
  actor_rollout_ref.model.path="$model" \
  actor_rollout_ref.actor.optim.lr=1e-6 \
  actor_rollout_ref.actor.ppo_mini_batch_size=64 \
  actor_rollout_ref.actor.use_dynamic_bsz=True \
  actor_rollout_ref.rollout.name=vllm \
  actor_rollout_ref.rollout.n=8 \
  actor_rollout_ref.rollout.tensor_model_parallel_size=1 \
  trainer.n_gpus_per_node=8 \
  trainer.nnodes="${NODES:-1}" \
  trainer.logger='[console]' \
  trainer.test_freq=10 \
  trainer.save_freq=20 \
  trainer.total_epochs=1 \
  "$@"
