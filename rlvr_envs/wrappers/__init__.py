"""Wrappers that change what is shown or paid, around a Gymnasium env or carried by a stored problem."""

from rlvr_envs.wrappers.calibration import Calibration
from rlvr_envs.wrappers.controls import InvertedReward, NoisyReward, RandomReward
from rlvr_envs.wrappers.gated import GatedReward
from rlvr_envs.wrappers.hints import Hints
from rlvr_envs.wrappers.playthrough import Playthrough
from rlvr_envs.wrappers.python import PythonTool
from rlvr_envs.wrappers.retry import Retry
from rlvr_envs.wrappers.shaping import FormatReward, LengthReward
from rlvr_envs.wrappers.stack import with_wrappers, wrap
from rlvr_envs.wrappers.verification import SelfVerification

__all__ = [
    "Calibration",
    "FormatReward",
    "GatedReward",
    "Hints",
    "InvertedReward",
    "LengthReward",
    "NoisyReward",
    "Playthrough",
    "PythonTool",
    "RandomReward",
    "Retry",
    "SelfVerification",
    "with_wrappers",
    "wrap",
]
