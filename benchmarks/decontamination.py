"""Recall on planted copies, and time and memory by size: python benchmarks/decontamination.py PUBLIC_DATA."""

import json
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import measured

from rlvr_envs import decontaminate

sys.path.append(str(Path(__file__).parent.parent))
from tests.contamination.planting import COLUMNS, planted, questions

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def recall(data: Path, benchmarks: list[Path]) -> None:
    groups = {(kind, name): rows for name in COLUMNS for kind, rows in planted(data, name).items()}
    groups["untouched", "gsm8k_train"] = questions(data, "gsm8k_train")
    rows = [{"text": text, "group": group} for group, texts in groups.items() for text in texts]
    random.Random(0).shuffle(rows)
    results = [decontaminate(rows, benchmarks, embedding_model=model).dropped for model in (None, MODEL)]
    print("| change | from | rows | dropped | with embeddings |\n| --- | --- | ---: | ---: | ---: |")
    for group, texts in sorted(groups.items()):
        shares = [sum(rows[each["row"] - 1]["group"] == group for each in dropped) / len(texts) for dropped in results]
        print(f"| {group[0]} | {group[1]} | {len(texts):,} | {shares[0]:.1%} | {shares[1]:.1%} |")


def scale(data: Path, benchmarks: list[Path]) -> None:
    """Each row joins the halves of two training questions, so that all differ."""
    words, rng = [text.split() for text in questions(data, "gsm8k_train")], random.Random(0)
    print("\n| rows | seconds | MB |\n| ---: | ---: | ---: |")
    for size in (100_000, 1_000_000):
        with TemporaryDirectory() as folder, Path(folder, "data.jsonl").open("w") as file:
            for _ in range(size):
                first, second = rng.sample(words, 2)
                file.write(
                    json.dumps({"question": " ".join(first[: len(first) // 2] + second[len(second) // 2 :])}) + "\n"
                )
            file.flush()
            seconds, peak = measured("decontaminate", file.name, "--against", *benchmarks, "-o", f"{folder}/out.jsonl")
        print(f"| {size:,} | {seconds:.0f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    public_data = Path(sys.argv[1])
    for part in (recall, scale):
        part(public_data, [public_data / f"{name}.jsonl" for name in COLUMNS])
