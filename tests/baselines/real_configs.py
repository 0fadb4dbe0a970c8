"""The published sizes of the models that the shipped configs name, so that planning needs no download."""

import transformers


def _config(kind, layers, width, feed_forward, heads, key_heads, vocabulary, **more):
    return transformers.AutoConfig.for_model(
        kind,
        num_hidden_layers=layers,
        hidden_size=width,
        intermediate_size=feed_forward,
        num_attention_heads=heads,
        num_key_value_heads=key_heads,
        vocab_size=vocabulary,
        max_position_embeddings=32768,
        **more,
    )


CONFIGS = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": _config("llama", 30, 576, 1536, 9, 3, 49152, tie_word_embeddings=True),
    "Qwen/Qwen2.5-1.5B-Instruct": _config("qwen2", 28, 1536, 8960, 12, 2, 151936, tie_word_embeddings=True),
    "Qwen/Qwen2.5-7B-Instruct": _config("qwen2", 28, 3584, 18944, 28, 4, 152064),
    "Qwen/Qwen3-4B": _config("qwen3", 36, 2560, 9728, 32, 8, 151936, head_dim=128, tie_word_embeddings=True),
    "Qwen/Qwen3-8B": _config("qwen3", 36, 4096, 12288, 32, 8, 151936, head_dim=128),
}
