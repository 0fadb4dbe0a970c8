"""`rlvr probe` before and after fine-tuning on some rows: python benchmarks/memorisation.py PUBLIC_DATA."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import transformers
from measuring import RLVR

sys.path.append(str(Path(__file__).parent.parent))
from tests.contamination.planting import questions
from tests.helpers import write_lines
from tests.tiny_model import memorise

MODEL, ROWS, EPOCHS = "HuggingFaceTB/SmolLM2-135M-Instruct", 24, 5


def main() -> None:
    texts = questions(Path(sys.argv[1]), "gsm8k_train")
    with TemporaryDirectory() as folder:
        write_lines(f"{folder}/seen.jsonl", [{"text": text} for text in texts[: 2 * ROWS : 2]])
        write_lines(f"{folder}/fresh.jsonl", [{"text": text} for text in texts[1 : 2 * ROWS : 2]])
        model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype="float32")
        tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
        memorise(model, tokenizer, texts[: 2 * ROWS : 2], EPOCHS, learning_rate=2e-4)
        for part in (model, tokenizer):
            part.save_pretrained(f"{folder}/tuned")
        for name in (MODEL, "tuned"):
            print(f"\n{name}", flush=True)
            subprocess.run(
                [*RLVR, "probe", "seen.jsonl", "--control", "fresh.jsonl", "-m", name], cwd=folder, check=True
            )


if __name__ == "__main__":
    main()
