"""Time and memory of `rlvr generate` by size and workers."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import measured

RUNS = [(100_000, 1), (300_000, 1), (1_000_000, 1), (1_000_000, 2)]


def main() -> None:
    print(
        "| rows | workers | seconds | µs a row | against the first | MB |\n| ---: | ---: | ---: | ---: | ---: | ---: |"
    )
    times, hashes = [], []
    for rows, workers in RUNS:
        with TemporaryDirectory() as folder:
            flags = ("--train", rows, "--workers", workers, "--format", "parquet", "--out", folder)
            seconds, peak = measured("generate", "orderstatistic", *flags)
            hashes.append(json.loads(Path(folder, "manifest.json").read_text())["splits"]["train"]["rows_sha256"])
        times.append(seconds / rows * 1e6)
        cells = f"{rows:,} | {workers} | {seconds:.0f} | {times[-1]:.0f} | {times[-1] / times[0]:.2f} | {peak:.0f}"
        print(f"| {cells} |", flush=True)
    assert hashes[-1] == hashes[-2]
    print(f"\nTwo workers are {times[-2] / times[-1]:.2f} times as fast as one (target 1.7), with the same rows.")


if __name__ == "__main__":
    main()
