"""The bytes that a run's tensors take on one GPU."""

from dataclasses import dataclass

from rlvr_baselines.config import Config
from rlvr_baselines.planning.shape import Shape

GB = 1 << 30
"""As the makers of GPUs count it."""
FP32 = 4
_PREFILL_TOKENS = 16384
"""What vLLM takes in one pass on a large GPU."""
_STATE_PER_CHANNEL = 256
"""The numbers in a recurrent layer's state for each of the model's channels, as in Mamba-2 and Qwen3-Next."""


def longest_sequence(shape: Shape, config: Config) -> int:
    return min(config.planned_context, shape.max_context or config.planned_context)


@dataclass(frozen=True)
class Memory:
    """`config` leaves nothing to choose."""

    shape: Shape
    config: Config
    gpus: int

    @property
    def weights(self) -> int:
        """With the reference model, if there is one."""
        shape, config = self.shape, self.config
        if config.lora_rank:
            return (self._number * shape.weights + FP32 * self._trained) // self._shards
        return FP32 * shape.weights * (2 if config.kl_coef else 1) // self._shards

    @property
    def gradients(self) -> int:
        return FP32 * self._trained // self._shards

    @property
    def optimizer(self) -> int:
        return 2 * self.gradients

    @property
    def activations(self) -> int:
        """The most that a forward and backward pass holds, beside the weights and their gradients."""
        shape, config = self.shape, self.config
        longest = longest_sequence(shape, config)
        tokens = max(longest, config.micro_batch_tokens) if shape.can_share_a_pass else longest
        layer = self._kept_by_a_layer(tokens, longest)
        kept = shape.layers * (tokens * self._residual * shape.width if config.gradient_checkpointing else layer)
        head_weights = shape.vocabulary * shape.width
        head_gradient = 0 if config.lora_rank else self._number * head_weights
        in_the_head = (
            tokens * shape.width * 4 * FP32
            + min(tokens, config.logit_chunk_tokens) * shape.vocabulary * self._per_logit
            + self._casts_weights * self._number * head_weights
            + head_gradient
        )
        # The head's gradient waits for the embeddings' if the two are tied, or are sharded together.
        head_waits = (shape.ties_head or self._is_sharded) and not config.lora_rank
        waiting = head_waits * self._residual * head_weights
        in_a_layer = bool(config.gradient_checkpointing) * layer + self._working(tokens, longest) + waiting
        return max(kept + in_the_head, kept + in_a_layer, self._at_the_embeddings)

    @property
    def gathered(self) -> int:
        """Sharded weights that are whole for a while, with a layer's gradient on its way back to the shards."""
        if not self._is_sharded:
            return 0
        shape = self.shape
        gradient = 0 if self.config.lora_rank else (FP32 + self._number) * shape.layer_weights
        # While one layer runs, the next arrives in a buffer and is copied out of it.
        return self._number * (shape.outer_weights + 3 * shape.layer_weights) + gradient

    @property
    def syncing(self) -> int:
        """The copies of the largest module while it is on its way to the engine."""
        largest = max(self.shape.layer_weights, self.shape.vocabulary * self.shape.width)
        return 3 * self._number * largest

    def engine(self, name: str, sequences: int) -> int:
        """All but its cache: a copy of the weights, and room to work."""
        shape, number = self.shape, self._number
        logits = sequences * shape.vocabulary * 4 * FP32
        per_token = number * (3 * shape.feed_forward_width + 6 * shape.width)
        if name == "vllm":
            return number * shape.weights + _PREFILL_TOKENS * per_token + logits
        has_copy = self._is_sharded or self._casts_weights
        prompts = sequences * max(1, longest_sequence(shape, self.config) - self.config.max_tokens)
        return has_copy * number * shape.weights + prompts * per_token + logits

    def cache(self, tokens: int) -> int:
        """What the engine keeps for one sequence of this length."""
        shape = self.shape
        keys = sum(min(tokens, window or tokens) for window in shape.attention_windows)
        states = shape.recurrent_layers * shape.width * _STATE_PER_CHANNEL
        return keys * 2 * shape.key_width * self._number + states * FP32

    @property
    def _is_sharded(self) -> bool:
        return self.config.sharding == "fsdp"

    @property
    def _shards(self) -> int:
        return self.gpus if self._is_sharded else 1

    @property
    def _at_the_embeddings(self) -> int:
        """The gradients that the end of the backward pass holds."""
        shape = self.shape
        if self.config.lora_rank:
            return 0
        if self._is_sharded:
            return (FP32 + self._number) * shape.outer_weights
        return (3 if shape.ties_head else 1) * FP32 * shape.vocabulary * shape.width

    @property
    def _trained(self) -> int:
        return self.config.lora_rank * self.shape.lora_weights_per_rank or self.shape.weights

    @property
    def _number(self) -> int:
        """The size of a number in the run's precision."""
        return 2 if self.config.precision == "bf16" else FP32

    @property
    def _casts_weights(self) -> bool:
        """Whether fp32 weights run under autocast, which keeps a bf16 copy of each for the backward pass."""
        return self._number < FP32 and not self.config.lora_rank and not self._is_sharded

    @property
    def _residual(self) -> int:
        """The size of a number between the layers, which is that of the embeddings."""
        return FP32 if self._casts_weights else self._number

    @property
    def _per_logit(self) -> int:
        config = self.config
        tables = 2 + self.shape.caps_logits + (5 if config.top_p < 1 else 2 if config.top_k else 0)
        return FP32 * tables

    def _kept_by_a_layer(self, tokens: int, longest: int) -> int:
        shape, number = self.shape, self._number
        norms = shape.normalised_width * (FP32 + (0 if self.config.lora_rank else self._residual))
        # Autocast copies the input for each of the five linear layers that follow a norm.
        inputs = number * shape.width * (5 if self._casts_weights else 2)
        # Branches copy their ancestors' keys. Twice as many keys as tokens allows for prompts as long as replies.
        attention = number * (3 * shape.query_width + 2 * 2 * shape.key_width)
        feed_forward = number * 4 * shape.feed_forward_width
        lora = number * 7 * self.config.lora_rank
        scores = 0 if shape.uses_fused_attention else shape.heads * longest**2 * (FP32 + 2 * number)
        copies = self._casts_weights * number * shape.layer_weights
        return tokens * (norms + inputs + attention + feed_forward + lora) + scores + copies

    def _working(self, tokens: int, longest: int) -> int:
        """The gradients that one layer's backward pass holds at once."""
        shape = self.shape
        scores = 0 if shape.uses_fused_attention else shape.heads * longest**2 * 2 * FP32
        return tokens * (self._number * 2 * shape.feed_forward_width + FP32 * 3 * shape.width) + scores
