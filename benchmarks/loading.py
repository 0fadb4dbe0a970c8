"""Peak memory and time of loading short rows, beside plain parsing of the same file.

python benchmarks/loading.py [--rows 1000000] [--cases math:jsonl choices:csv ...]
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from string import ascii_lowercase

OURS = "import rlvr_envs; rows = rlvr_envs.load_problems(path)"
JSON_LOADS = "import json; rows = [json.loads(line) for line in open(path)]"
PEERS = {
    "jsonl": ("json.loads", JSON_LOADS),
    "csv": ("csv.DictReader", "import csv; rows = list(csv.DictReader(open(path)))"),
    "parquet": ("pandas", "import pandas; rows = pandas.read_parquet(path).to_dict('records')"),
    "stored": ("json.loads", JSON_LOADS),
}
CASES = (
    *("math:jsonl", "math:csv", "math:parquet", "math:stored"),
    *("short_answers:jsonl", "short_answers:parquet", "choices:jsonl", "choices:csv"),
)
# A child's ru_maxrss starts at its parent's, so the peak is read from /proc.
REPORT = """
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(len(rows), time.process_time(), int(peak.split()[1]) * 1024 / 1e6)
"""


def rows(task: str, count: int):
    """The numbers and the names are random, so that they neither repeat nor compress much."""
    rng = random.Random(0)

    def name() -> str:
        return "".join(rng.choices(ascii_lowercase, k=8)).title()

    for _ in range(count):
        if task == "math":
            first, second = rng.randrange(10**7), rng.randrange(10**7)
            yield {"question": f"What is the sum of {first} and {second}?", "answer": str(first + second)}
        else:
            row = {"question": f"Who wrote the novel {name()}, set in {name()}?", "answer": f"{name()} {name()}"}
            if task == "choices":
                row |= {letter: name() for letter in "ABCD"} | {"answer": rng.choice("ABCD")}
            yield row


def write(task: str, kind: str, count: int, folder: Path) -> Path:
    path = folder / f"rows.{kind}"
    if kind == "jsonl":
        with path.open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows(task, count))
    elif kind == "csv":
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, next(rows(task, 1)))
            writer.writeheader()
            writer.writerows(rows(task, count))
    elif kind == "parquet":
        run(
            "import pandas; rows = pandas.read_json(path, lines=True, dtype=False)",
            write(task, "jsonl", count, folder),
            f"rows.to_parquet({str(path)!r})",
        )
    else:
        run(OURS, write(task, "jsonl", count, folder), f"rlvr_envs.save_problems(rows, {str(path)!r})")
    return path


def run(code: str, path: Path, afterwards: str = "") -> tuple[int, float, float]:
    """The rows, the CPU seconds and the peak megabytes of a new process."""
    program = f"import sys, time\npath = sys.argv[1]\n{code}\n{afterwards}{REPORT}"
    result = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    count, seconds, megabytes = result.stdout.split()
    return int(count), float(seconds), float(megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    arguments = parser.parse_args()
    print("| rows | format | file | peak | CPU time | peer | its peak | its time | memory ratio | time ratio |")
    print("| --- " * 10 + "|")
    for task, kind in (case.split(":") for case in arguments.cases):
        with tempfile.TemporaryDirectory() as folder:
            path, (peer, code) = write(task, kind, arguments.rows, Path(folder)), PEERS[kind]
            (count, seconds, peak), (peer_count, peer_seconds, peer_peak) = run(OURS, path), run(code, path)
            assert count == peer_count == arguments.rows
            ours = f"{path.stat().st_size / 1e6:.0f} MB | {peak:,.0f} MB | {seconds:.0f} s"
            theirs = f"{peer} | {peer_peak:,.0f} MB | {peer_seconds:.1f} s"
            ratios = f"{peak / peer_peak:.1f} | {seconds / peer_seconds:.0f}"
            print(f"| {task} | {kind} | {ours} | {theirs} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
