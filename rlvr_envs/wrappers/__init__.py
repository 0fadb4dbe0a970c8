"""Gymnasium wrappers that change what any env shows or pays."""

from rlvr_envs.wrappers.calibration import Calibration
from rlvr_envs.wrappers.controls import InvertedReward, NoisyReward, RandomReward
from rlvr_envs.wrappers.gated import GatedReward
from rlvr_envs.wrappers.hints import Hints
from rlvr_envs.wrappers.python import PythonTool
from rlvr_envs.wrappers.retry import Retry
from rlvr_envs.wrappers.shaping import FormatReward, LengthReward
from rlvr_envs.wrappers.stack import wrap
from rlvr_envs.wrappers.verification import SelfVerification

__all__ = [
    "Calibration",
    "FormatReward",
    "GatedReward",
    "Hints",
    "InvertedReward",
    "LengthReward",
    "NoisyReward",
    "PythonTool",
    "RandomReward",
    "Retry",
    "SelfVerification",
    "wrap",
]
