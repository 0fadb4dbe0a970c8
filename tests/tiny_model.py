"""Real models and a real tokenizer, small enough to train in a test. Nothing is downloaded."""

import string

import tokenizers
import torch
import transformers

from rlvr_envs.rollout.chat import Chat

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
# "ab" is one token, so the ids of "a" and "b" spell the same text as another id.
VOCABULARY = {token: id for id, token in enumerate(["<|im_end|>", "a", "b", "ab", "<|im_start|>", "<|endoftext|>"])}
for character in string.printable[:-3]:
    VOCABULARY.setdefault(character, len(VOCABULARY))
END, NEWLINE = VOCABULARY["<|im_end|>"], VOCABULARY["\n"]


def tiny_tokenizer(template=CHATML):
    core = tokenizers.Tokenizer(tokenizers.models.BPE(VOCABULARY, [("a", "b")]))
    core.decoder = tokenizers.decoders.Fuse()
    core.add_special_tokens(["<|im_start|>"])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, eos_token="<|im_end|>", pad_token="<|endoftext|>", chat_template=template
    )


def tiny_chat(template=CHATML, end_ids=(END,)):
    return Chat("tiny", tiny_tokenizer(template), list(end_ids), 4096, {})


def tiny_model(kind="llama", seed=0, **settings):
    shape = {
        "vocab_size": len(VOCABULARY),
        "hidden_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "num_key_value_heads": 1,
        "intermediate_size": 64,
        "max_position_embeddings": 4096,
        "initializer_range": 0.1,
        "bos_token_id": None,
        "pad_token_id": None,
        "eos_token_id": END,
    }
    torch.manual_seed(seed)
    return transformers.AutoModelForCausalLM.from_config(
        transformers.AutoConfig.for_model(kind, **shape | settings)
    ).eval()


def save_tiny_model(path, template=CHATML, **settings):
    tiny_model(**settings).save_pretrained(path)
    tiny_tokenizer(template).save_pretrained(path)
    return str(path)


def plain_logprobs(model, ids, temperature=1.0):
    """Of `ids[1:]`, by the most ordinary route."""
    logits = model(torch.tensor([ids])).logits[0, :-1] / temperature
    return logits.log_softmax(-1)[range(len(ids) - 1), ids[1:]]


def memorise(model, tokenizer, texts, epochs, learning_rate, batch_size=4):
    """Fine-tunes on plain text."""
    torch.manual_seed(0)
    optimizer = torch.optim.AdamW(model.parameters(), learning_rate)
    for _ in range(epochs):
        for batch in torch.randperm(len(texts)).split(batch_size):
            inputs = tokenizer(
                [texts[index] + tokenizer.eos_token for index in batch], padding=True, return_tensors="pt"
            )
            ids, mask = inputs["input_ids"], inputs["attention_mask"]
            model(ids, attention_mask=mask, labels=ids.masked_fill(mask == 0, -100)).loss.backward()
            optimizer.step()
            optimizer.zero_grad()
