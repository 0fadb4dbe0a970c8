"""The table reader beside pandas, and how soon it refuses files that expand: python benchmarks/reading.py."""

import gzip
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow.parquet

ROWS = 1_000_000
OURS = """
from rlvr_envs.data.tables import read_rows
try:
    outcome = sum(1 for _ in read_rows(path, lambda names: "answer" in names, False))
except ValueError:
    outcome = "refused"
"""
PANDAS = {
    "jsonl": "read_json(path, lines=True)",
    "json": "read_json(path)",
    "csv": "read_csv(path)",
    "parquet": "read_parquet(path)",
}
MEASURE = """
import re, time
print(outcome, time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def run(code: str, path: Path) -> tuple[str, float, float]:
    """The outcome, CPU seconds and the most megabytes of a new process."""
    program = f"path = {str(path)!r}\n{code}\n{MEASURE}"
    outcome, seconds, kilobytes = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    return outcome, float(seconds), int(kilobytes) / 1000


def honest(folder: Path) -> None:
    frame = pd.DataFrame(
        {"question": [f"What is {n} plus {n % 97}, in all?" for n in range(ROWS)], "answer": range(ROWS)}
    )
    frame.to_json(folder / "rows.jsonl", orient="records", lines=True)
    frame.to_json(folder / "rows.json", orient="records")
    frame.to_csv(folder / "rows.csv", index=False)
    frame.to_parquet(folder / "rows.parquet")
    print("| a million rows | seconds | against pandas | MB | against pandas |\n| --- | ---: | ---: | ---: | ---: |")
    for suffix, call in PANDAS.items():
        rows, seconds, peak = run(OURS, path := folder / f"rows.{suffix}")
        _, their_seconds, their_peak = run(f"import pandas\noutcome = len(pandas.{call}.to_dict('records'))", path)
        assert rows == str(ROWS)
        print(f"| {suffix} | {seconds:.1f} | {seconds / their_seconds:.2f} | {peak:.0f} | {peak / their_peak:.2f} |")


def expanding(folder: Path) -> None:
    repeated = {"one endless line": b"a", "blank lines": b"\n", "small rows": b'{"question": "q", "answer": 1}\n'}
    for name, text in repeated.items():
        (folder / name).write_bytes(gzip.compress(text * (3_000_000 // len(text))) * 1000)
    (folder / "nested").write_bytes(gzip.compress((folder / "small rows").read_bytes()))
    column = pyarrow.DictionaryArray.from_arrays(pyarrow.repeat(0, 30_000), ["a" * 100_000])
    pyarrow.parquet.write_table(pyarrow.table({"answer": column}), folder / "Parquet", store_schema=False)
    print("\n| expands to 3 GB | outcome | seconds | MB |\n| --- | --- | ---: | ---: |")
    for name in (*repeated, "nested", "Parquet"):
        outcome, seconds, peak = run(OURS, folder / name)
        print(f"| {name} | {outcome} | {seconds:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        honest(Path(scratch))
        expanding(Path(scratch))
