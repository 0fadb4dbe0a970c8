"""Published algorithms, as the settings in which they differ from the defaults."""

from typing import Any

_DAPO = {"clip_high": 0.28, "loss_average": "token", "resample_rounds": 3, "overlong_share": 0.2, "minibatches": 4}

RECIPES: dict[str, dict[str, Any]] = {
    "grpo": {},
    "ppo": {"loss_average": "token", "problems_per_step": 128, "group_size": 1, "minibatches": 2},
    "dapo": _DAPO,
    "dr-grpo": {"advantage_scale": "none", "loss_average": "constant"},
    "lite-ppo": {"advantage_scale": "batch", "loss_average": "token"},
    "gspo": {"ratio": "sequence", "clip_low": 3e-4, "clip_high": 4e-4, "minibatches": 4},
    "cispo": {"clipping": "weight", "clip_low": 1.0, "clip_high": 4.0, "loss_average": "token", "minibatches": 4},
    "high-entropy": _DAPO | {"top_entropy": 0.2},
    "w-reinforce": {"advantage": "signed", "advantage_scale": "none", "positive_weight": 0.1},
}
