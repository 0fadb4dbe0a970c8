"""Peak memory and time of loading short rows, beside plain parsing of the same file.

python benchmarks/loading.py [--rows 1000000] [--formats jsonl csv parquet stored]
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

OURS = "import rlvr_envs; rows = rlvr_envs.load_problems(path)"
JSON_LOADS = "import json; rows = [json.loads(line) for line in open(path)]"
PEERS = {
    "jsonl": ("json.loads", JSON_LOADS),
    "csv": ("csv.DictReader", "import csv; rows = list(csv.DictReader(open(path)))"),
    "parquet": ("pandas", "import pandas; rows = pandas.read_parquet(path).to_dict('records')"),
    "stored": ("json.loads", JSON_LOADS),
}
# A child's ru_maxrss starts at its parent's, so the peak is read from /proc.
REPORT = """
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(len(rows), time.process_time(), int(peak.split()[1]) * 1024 / 1e6)
"""


def rows(count: int):
    """Every question and every answer is different, so none can be shared."""
    for index in range(count):
        first, second = 1000 + index, 7 + 2 * index
        yield {"question": f"What is the sum of {first} and {second}?", "answer": str(first + second)}


def write(kind: str, count: int, folder: Path) -> Path:
    path = folder / f"rows.{kind}"
    if kind == "jsonl":
        with path.open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows(count))
    elif kind == "csv":
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, ["question", "answer"])
            writer.writeheader()
            writer.writerows(rows(count))
    elif kind == "parquet":
        run(
            "import pandas; rows = pandas.read_json(path, lines=True, dtype=False)",
            write("jsonl", count, folder),
            f"rows.to_parquet({str(path)!r})",
        )
    else:
        run(OURS, write("jsonl", count, folder), f"rlvr_envs.save_problems(rows, {str(path)!r})")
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
    parser.add_argument("--formats", nargs="+", choices=PEERS, default=list(PEERS))
    arguments = parser.parse_args()
    print("| format | file | peak | CPU time | peer | its peak | its time | memory ratio | time ratio |")
    print("| --- " * 9 + "|")
    for kind in arguments.formats:
        with tempfile.TemporaryDirectory() as folder:
            path, (peer, code) = write(kind, arguments.rows, Path(folder)), PEERS[kind]
            (count, seconds, peak), (peer_count, peer_seconds, peer_peak) = run(OURS, path), run(code, path)
            assert count == peer_count == arguments.rows
            ours = f"{path.stat().st_size / 1e6:.0f} MB | {peak:,.0f} MB | {seconds:.0f} s"
            theirs = f"{peer} | {peer_peak:,.0f} MB | {peer_seconds:.1f} s"
            print(f"| {kind} | {ours} | {theirs} | {peak / peer_peak:.1f} | {seconds / peer_seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
