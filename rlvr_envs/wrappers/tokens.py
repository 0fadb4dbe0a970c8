"""Count a text's tokens with a tokenizer that is given by its name."""

from collections.abc import Callable
from functools import cache

from rlvr_envs.util.extras import require_extra
from rlvr_verifiers.errors import UsageError


@cache
def token_counter(name: str) -> Callable[[str], int]:
    require_extra("train", "a length in tokens", "transformers")
    import transformers

    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:
        raise UsageError(f"cannot load the tokenizer {name!r}: {' '.join(str(error).split())[:400]}") from error

    def count(text: str) -> int:
        encodable = text.encode(errors="replace").decode()  # A tokenizer refuses a lone surrogate.
        return len(tokenizer(encodable, add_special_tokens=False, verbose=False)["input_ids"])

    return count
