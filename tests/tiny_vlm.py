"""Real vision-language models and their processors, small enough to train in a test. Nothing is downloaded."""

import re
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file, save_file

from tests.tiny_model import END, tiny_tokenizer

TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n"
    "{% for part in m.content %}{{ '<image>' if part.type == 'image' else part.text }}{% endfor %}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
SHAPE = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
QWEN_MARKS = {
    "vision_start_token_id": "<|vision_start|>",
    "image_token_id": "<|image_pad|>",
    "vision_end_token_id": "<|vision_end|>",
    "video_token_id": "<|video_pad|>",
}


def tiny_vlm(path, seed):
    """The model in `path` with other weights. Loading it teaches transformers the names that its checkpoint uses."""
    model = transformers.AutoModelForImageTextToText.from_pretrained(path)
    model.load_state_dict(_model(model.config, seed).state_dict())
    return model


def save_tiny_vlm(path, kind):
    tokenizer = tiny_tokenizer(None)
    processor, settings = {"idefics3": _idefics3, "llava": _llava, "qwen2_5_vl": _qwen}[kind](tokenizer)
    # vLLM has no attention kernel for a smaller head.
    text = SHAPE | {"hidden_size": 32, "num_attention_heads": 1, "num_key_value_heads": 1, "model_type": "llama"}
    text |= {"vocab_size": len(tokenizer), "max_position_embeddings": 2048, "initializer_range": 0.3}
    text |= {"eos_token_id": END, "pad_token_id": None, "bos_token_id": None}
    settings = {"vision_config": SHAPE | {"image_size": 32, "patch_size": 8, "initializer_range": 0.3}} | settings
    settings["text_config"] = text | settings.get("text_config", {})
    _model(transformers.AutoConfig.for_model(kind, **settings), 0).save_pretrained(path)
    processor.save_pretrained(path)
    # Published LLaVA checkpoints have one more level in these names, and vLLM reads no others.
    file = Path(path, "model.safetensors")
    weights = {
        re.sub(r"^vision_tower\.(?!vision_model)", "vision_tower.vision_model.", name): weight.clone()
        for name, weight in load_file(file).items()
    }
    save_file(weights, file, {"format": "pt"})
    return str(path)


def _model(config, seed):
    torch.manual_seed(seed)
    return transformers.AutoModelForImageTextToText.from_config(config).eval()


def _added(tokenizer, marks):
    tokenizer.add_special_tokens({"additional_special_tokens": list(marks.values())})
    return {name: tokenizer.convert_tokens_to_ids(mark) for name, mark in marks.items()}


def _idefics3(tokenizer):
    ids, edge = _added(tokenizer, {"image_token_id": "<image>"}), {"longest_edge": 32}
    images = transformers.Idefics3ImageProcessorPil(size=edge, max_image_size=edge)
    processor = transformers.Idefics3Processor(images, tokenizer, image_seq_len=4, chat_template=TEMPLATE)
    return processor, ids | {"pad_token_id": tokenizer.pad_token_id}


def _llava(tokenizer):
    ids = _added(tokenizer, {"image_token_id": "<image>"})
    images = transformers.CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size=32)
    processor = transformers.LlavaProcessor(
        images,
        tokenizer,
        patch_size=8,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template=TEMPLATE,
    )
    return processor, ids | {"vision_feature_layer": -1}


def _qwen(tokenizer):
    """Its positions have three axes (M-RoPE)."""
    ids = _added(tokenizer, QWEN_MARKS)
    template = TEMPLATE.replace("<image>", "<|vision_start|><|image_pad|><|vision_end|>")
    images = transformers.Qwen2VLImageProcessorPil(size={"shortest_edge": 28 * 28, "longest_edge": 112 * 112})
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [4, 6, 6]}
    tower = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 32}
    return transformers.Qwen2_5_VLProcessor(images, tokenizer, chat_template=template), ids | {
        "text_config": {"model_type": "qwen2_5_vl_text", "rope_parameters": rope},
        "vision_config": tower | {"fullatt_block_indexes": [0], "initializer_range": 0.3},
    }
