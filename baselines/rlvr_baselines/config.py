"""Every setting of a run. Each is a key of a config file, a flag and a keyword argument."""

# ruff: noqa: RUF012 - msgspec gives each instance its own empty list or table.

from collections.abc import Set
from math import inf
from typing import Annotated, Any, Literal

from rlvr_baselines.recipes import RECIPES
from rlvr_envs.core.options import Files, paths_in, section, settings_of
from rlvr_envs.curricula.settings import TUNING
from rlvr_envs.data.options import MIX_HELP, Mix, ReadingOptions
from rlvr_envs.sources.selection import DEFAULT_LEVEL, parse_levels
from rlvr_verifiers.errors import UsageError, require_choice

_task, _sampling, _update, _grpo, _ppo = map(section, ("Task", "Sampling", "Updates", "GRPO", "PPO"))
_data, _teaching = section("Your own data"), section("Curriculum and wrappers")
_memory, _output = section("Memory and speed", free=True), section("Output", free=True)
_planned = section("Chosen by the memory plan, unless you set them", free=True)
_PROMPT_ALLOWANCE = 2048
ENGINE_SIZES = {
    "gpu_memory_utilization": 1,
    "max_num_seqs": inf,
    "kv_cache_memory_bytes": inf,
    "max_num_batched_tokens": inf,
}
"""The engine_args that the memory plan reads, each with its largest value."""


class Config(ReadingOptions, frozen=True, kw_only=True):
    algorithm: Annotated[str, _task(f"One of {', '.join(RECIPES)}.")] = "grpo"
    model: Annotated[str, _task("A model's name or folder.", min_length=1, path=True)]
    env: Annotated[list[str], _task("Env ids, short names or families, as in sudoku:2-4. They take turns.")] = []
    mix: Annotated[Mix, _task(MIX_HELP, metavar="PART=WEIGHT")] = []
    difficulty: Annotated[str, _task("Levels, such as 3, 0-4 or 1,5,9. Default: 2, or all of `data`.")] = ""
    knobs: Annotated[dict[str, Any], _task("Overrides of the levels' knobs.")] = {}
    answer_format: Annotated[Literal["default", "boxed", "tags", "plain"], _task("How answers are marked.")] = "default"
    reward: Annotated[Literal["binary", "dense", "random"], _task("`random` is a control: a coin toss.")] = "binary"
    seed: Annotated[int, _task("Fixes problems, sampling and new weights.", ge=0, le=2**63 - 1)] = 0

    data: Annotated[Files, _data("Datasets to train on, whole and in order, in place of generated problems.")] = ""
    eval_data: Annotated[Files, _data("Datasets to evaluate on, each whole, read in the same way.", free=True)] = ""
    hold_out: Annotated[bool, _data("Train on the train split of `data`, and evaluate on its validation split.")] = (
        False
    )
    shuffle: Annotated[bool, _data("Take the rows in a new order on each pass.")] = False

    curriculum: Annotated[
        Literal["fixed", "scheduled", "adaptive"], _teaching("How levels are chosen from `difficulty`.")
    ] = "fixed"
    curriculum_options: Annotated[dict[str, Any], _teaching("The envs' `weights`, and the rules' settings.")] = {}
    wrappers: Annotated[dict[str, dict[str, Any]], _teaching("Each wrapper's name, with a table of its settings.")] = {}
    hint_retries: Annotated[int, _teaching("Replay an all-wrong group with hints up to this tier.", ge=0, le=3)] = 0
    hint_warmup_steps: Annotated[int, _teaching("First steps, in which no group is replayed.", ge=0)] = 0

    problems_per_step: Annotated[int, _sampling("Over all processes.", ge=1, le=10**6)] = 16
    group_size: Annotated[int, _sampling("Episodes for each problem.", ge=1, le=10**4)] = 8
    max_tokens: Annotated[int, _sampling("Tokens in each reply.", ge=1)] = 512
    max_context: Annotated[int, _sampling("Tokens in a whole conversation. 0: the model's limit.", ge=0)] = 0
    temperature: Annotated[float, _sampling("The trainer applies it too, as it does top-p and top-k.", ge=0.01)] = 1.0
    top_p: Annotated[float, _sampling("Nucleus sampling.", gt=0, le=1)] = 1.0
    top_k: Annotated[int, _sampling("0: no limit.", ge=0)] = 0
    system_prompt: Annotated[str, _sampling("Empty: none of ours.")] = ""
    chat_template_kwargs: Annotated[dict[str, Any], _sampling("Passed to the chat template.")] = {}

    steps: Annotated[int, _update("Batches to sample and learn from.", free=True, ge=1)] = 200
    learning_rate: Annotated[float, _update("AdamW's. The default is ten times this with LoRA.", gt=0)] = 1e-6
    warmup_steps: Annotated[int, _update("Steps over which the rate rises.", ge=0)] = 0
    decay: Annotated[Literal["none", "linear"], _update("Whether the rate falls to 0 by the end.")] = "none"
    weight_decay: Annotated[float, _update("AdamW's.", ge=0)] = 0.0
    max_grad_norm: Annotated[float, _update("Gradients are scaled down to this norm.", gt=0)] = 1.0
    epochs: Annotated[int, _update("Passes over each batch.", ge=1)] = 1
    minibatches: Annotated[int, _update("Updates in each pass. Groups stay whole.", ge=1)] = 1
    clip_low: Annotated[float, _update("The ratio is clipped below at 1 minus this.", ge=0, le=1)] = 0.2
    clip_high: Annotated[float, _update("The ratio is clipped above at 1 plus this.", ge=0)] = 0.2
    loss_average: Annotated[
        Literal["episode", "token", "constant"],
        _update("Weigh episodes alike, weigh tokens alike, or divide each episode's sum by max_tokens."),
    ] = "episode"
    kl_coef: Annotated[float, _update("Weight of the KL from the starting model.", ge=0)] = 0.0
    sampler_correction: Annotated[
        Literal["token", "sequence", "none"], _update("Importance weights for the gap between sampler and trainer.")
    ] = "token"
    sampler_correction_cap: Annotated[float, _update("The largest such weight.", ge=1)] = 2.0
    lora_rank: Annotated[int, _update("Train LoRA on every linear layer. 0: train all weights.", ge=0)] = 0
    lora_alpha: Annotated[float, _update("LoRA's update is scaled by this over the rank.", gt=0)] = 32.0

    advantage: Annotated[
        Literal["group", "signed"], _grpo("Reward minus the group's mean, or twice the reward minus 1.")
    ] = "group"
    advantage_scale: Annotated[
        Literal["group", "batch", "none"], _grpo("Whose standard deviation of rewards divides advantages.")
    ] = "group"
    positive_weight: Annotated[float, _grpo("Multiplies advantages above 0.", ge=0)] = 1.0
    negative_weight: Annotated[float, _grpo("Multiplies advantages below 0.", ge=0)] = 1.0
    ratio: Annotated[Literal["token", "sequence"], _grpo("Each token's own, or their geometric mean.")] = "token"
    clipping: Annotated[
        Literal["objective", "weight"], _grpo("A clipped token gives no gradient, or keeps it with a capped weight.")
    ] = "objective"
    top_entropy: Annotated[float, _grpo("The share of tokens, by entropy, that is trained on.", gt=0, le=1)] = 1.0
    resample_rounds: Annotated[int, _grpo("Batches' worth of draws to replace groups of equal rewards.", ge=0)] = 0
    overlong_share: Annotated[
        float, _grpo("Over this last share of max_tokens, a penalty grows from 0 to 1.", ge=0, le=1)
    ] = 0.0
    mask_cut_off: Annotated[bool, _grpo("Leave episodes that were cut off out of the loss.")] = False
    known_false_positives: Annotated[float, _grpo("Correct for this share of wrong episodes being paid.", ge=0)] = 0.0
    known_false_negatives: Annotated[float, _grpo("Correct for this share of right ones going unpaid.", ge=0)] = 0.0

    gamma: Annotated[float, _ppo("The discount for each sampled token.", ge=0, le=1)] = 1.0
    gae_lambda: Annotated[float, _ppo("1 trusts the rewards alone, and 0 the next value.", ge=0, le=1)] = 1.0
    whiten_advantages: Annotated[bool, _ppo("Give the batch's advantages mean 0 and variance 1.")] = True
    value_clip: Annotated[float, _ppo("How far a value gains by moving in one step. 0: no limit.", ge=0)] = 0.2
    value_coef: Annotated[float, _ppo("Weight of the value loss.", gt=0)] = 0.5
    value_learning_rate: Annotated[float, _ppo("Of the value head.", gt=0)] = 1e-3
    critic_warmup_steps: Annotated[int, _ppo("First steps, in which only the value head learns.", ge=0)] = 5

    engine: Annotated[Literal["auto", "vllm", "transformers"], _memory("`auto`: vLLM where it can run.")] = "auto"
    engine_args: Annotated[dict[str, Any], _memory("Passed to vLLM's engine.")] = {}
    precision: Annotated[Literal["auto", "bf16", "fp32"], _memory("`auto`: bf16 on a GPU that has it.")] = "auto"
    gpu_gb: Annotated[float, _memory("Each GPU's memory, for the plan. 0: what the card has.", ge=0, le=10**6)] = 0.0

    sharding: Annotated[Literal["auto", "fsdp", "none"], _planned("Whether the processes share the weights.")] = "auto"
    offload_optimizer: Annotated[bool | None, _planned("Keep the optimiser's state on the host while sampling.")] = None
    gradient_checkpointing: Annotated[bool | None, _planned("Recompute activations, to save memory.")] = None
    micro_batch_tokens: Annotated[int, _planned("Tokens in a forward pass. A longer sequence goes alone.", ge=0)] = 0
    logit_chunk_tokens: Annotated[int, _planned("Tokens whose logits exist at once.", ge=0)] = 0
    sampling_batch_size: Annotated[int, _planned("Episodes that each process plays at once.", ge=0)] = 0

    eval_every: Annotated[int, _output("Steps between greedy evaluations. 0: none.", ge=0)] = 20
    eval_problems: Annotated[int, _output("Generated or held-out problems in an evaluation.", ge=1, le=10**6)] = 128
    save_every: Annotated[int, _output("Steps between checkpoints. The last step always has one.", ge=1)] = 20
    keep_checkpoints: Annotated[int, _output("Older ones are deleted.", ge=1)] = 2
    log_to: Annotated[list[Literal["tensorboard", "wandb"]], _output("Also send metrics there.")] = []

    @property
    def family(self) -> str:
        return "ppo" if self.algorithm == "ppo" else "grpo"

    @property
    def datasets(self) -> list[str]:
        """Those that are trained on, alone or in the mix."""
        return paths_in(self.data) + [part["data"] for part in self.mix if isinstance(part, dict) and "data" in part]

    @property
    def levels(self) -> list[int]:
        """Empty for every level of a dataset, and where no env needs a default."""
        if self.difficulty:
            return parse_levels(self.difficulty)
        if self.data or self.mix or all(":" in name for name in self.env):
            return []
        return [DEFAULT_LEVEL] if self.curriculum == "fixed" else list(range(10))

    @property
    def has_curriculum(self) -> bool:
        """Without one, envs and levels take turns."""
        return self.curriculum != "fixed" or bool(self.curriculum_options)

    @property
    def planned_context(self) -> int:
        """The longest sequence that memory is planned for."""
        return self.max_context or self.max_tokens + _PROMPT_ALLOWANCE

    @property
    def corrects_noise(self) -> bool:
        return bool(self.known_false_positives or self.known_false_negatives)

    def check(self) -> None:
        """Refuse settings that do not go together."""
        require_choice("algorithm", self.algorithm, RECIPES)
        for name, setting in settings_of(Config).items():
            value, part = getattr(self, name), setting.section
            if part in ("GRPO", "PPO") and part.lower() != self.family and value != setting.default:
                raise UsageError(f"{name} is a setting of {part}, but the algorithm is {self.algorithm}")
            applies = self.datasets or (self.eval_data and name not in ("hold_out", "shuffle"))
            if part == "Your own data" and value and not applies:
                raise UsageError(f"{name} is a setting for a dataset, but `data` names none")
        if self.hold_out and self.eval_data:
            raise UsageError("give hold_out or eval_data, not both")
        if self.family == "grpo" and self.group_size < 2 and (self.advantage == "group" or self.resample_rounds):
            raise UsageError("group_size must be at least 2, since episodes are compared within their group")
        if self.advantage == "signed" and self.advantage_scale != "none":
            raise UsageError("a signed advantage needs advantage_scale = 'none', since equal rewards have no spread")
        for name, size in self.engine_args.items():
            if name.endswith("_parallel_size") and size != 1:
                raise UsageError(f"engine_args cannot set {name}: each process has an engine of its own, on one device")
            if name in ENGINE_SIZES and not (type(size) in (int, float) and 0 < size <= ENGINE_SIZES[name]):
                share = " and at most 1" if ENGINE_SIZES[name] == 1 else ""
                raise UsageError(f"engine_args: {name} must be a number above 0{share}, not {size!r:.40}")
        if self.minibatches > self.problems_per_step:
            raise UsageError(f"minibatches ({self.minibatches}) exceeds problems_per_step ({self.problems_per_step})")
        if 0 < self.max_context <= self.max_tokens:
            raise UsageError(f"max_context ({self.max_context}) must exceed max_tokens ({self.max_tokens})")
        if self.family == "ppo" and self.critic_warmup_steps >= self.steps:
            raise UsageError(
                f"steps ({self.steps}) must exceed critic_warmup_steps ({self.critic_warmup_steps}), "
                "or the policy never learns"
            )
        self._check_teaching()

    def _check_teaching(self) -> None:
        for name in self.curriculum_options:
            require_choice("a key of curriculum_options", name, ("weights", *TUNING))
        if not isinstance(self.curriculum_options.get("weights", {}), dict | str):
            raise UsageError("the weights of a run must be 'domain' or a table, such as {math = 2, sudoku = 1}")
        if self.has_curriculum and self.data:
            raise UsageError("a curriculum draws new problems, so it does not go with data")
        if self.has_curriculum and self.mix:
            raise UsageError("a curriculum does not go with mix; give it envs, and their weights in curriculum_options")
        if self.reward == "random" and (self.wrappers or self.hint_retries):
            raise UsageError("with wrappers or hint_retries, use the wrapper `random` in place of reward = 'random'")
        if self.known_false_positives + self.known_false_negatives >= 1:
            raise UsageError("known_false_positives and known_false_negatives must add up to less than 1")
        self.check_with(self.wrappers.keys())

    def check_with(self, wrappers: Set[str]) -> None:
        """Refuse settings that do not go with these wrappers, which stored problems may also have brought."""
        if self.hint_retries and (clash := sorted(wrappers & {"hints", "self_verification"})):
            raise UsageError(f"hint_retries does not go with the wrapper {clash[0]}")
        is_paid_1_or_0 = "noisy" in wrappers or (self.reward == "binary" and not wrappers & {"retry", "gated"})
        if self.corrects_noise and (not is_paid_1_or_0 or "calibration" in wrappers):
            raise UsageError("correcting for noise needs a verdict that pays 1 or 0, as under the wrapper `noisy`")
