"""GRPO and PPO baselines that train on any registered env."""

from rlvr_baselines.launch import train

__all__ = ["train"]
