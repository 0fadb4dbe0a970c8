"""`rlvr decontaminate` and `rlvr probe`."""

import heapq
import re
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.contamination import benchmarks, probe
from rlvr_envs.contamination.cleaning import decontaminate
from rlvr_envs.contamination.texts import TextReader
from rlvr_envs.rollout.engines import choose_engine, local_policy
from rlvr_envs.rollout.policy import Sampling
from rlvr_envs.util.files import DataError, check_writable, write_records
from rlvr_envs.util.version import __version__
from rlvr_generators.identity import digest
from rlvr_verifiers.errors import UsageError

Data = Annotated[Path, typer.Argument(metavar="DATA", help="A JSON Lines, JSON, CSV, TSV or Parquet file.")]
TextColumn = Annotated[str | None, typer.Option(help="Holds the text of DATA. Default: from the layout.")]


def decontaminate_command(
    data: Data,
    out: Annotated[Path, typer.Option("--out", "-o", help="For the rows that are kept.")],
    against: options.Against = None,
    report: Annotated[Path | None, typer.Option(help="Default: beside --out, as NAME.dropped.jsonl.")] = None,
    text_column: TextColumn = None,
    against_column: options.AgainstColumn = None,
    embedding_model: options.EmbeddingModel = None,
    similarity: options.Similarity = None,
    near_copies: Annotated[bool, typer.Option(help="Drop rows that differ only in names and numbers.")] = True,
    skip_bad_rows: Annotated[bool, typer.Option("--skip-bad-rows", help="Drop and report unreadable rows.")] = False,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Copy a dataset without the rows that repeat a benchmark."""
    if similarity is not None and not embedding_model:
        raise UsageError("--similarity needs an --embedding-model")
    with output.progress("Comparing") as on_progress:
        result = decontaminate(
            data,
            against or [],
            out,
            report=report,
            text_column=text_column,
            against_column=against_column,
            embedding_model=embedding_model,
            similarity=benchmarks.SIMILARITY if similarity is None else similarity,
            near_copies=near_copies,
            skip_bad_rows=skip_bad_rows,
            overwrite=overwrite,
            on_progress=lambda rows: on_progress(rows, None),
        )
    dropped = result.by_method.total()
    counts = {"rows": result.rows, "kept": result.rows - dropped, "dropped": dropped}
    if as_json:
        header = {"format_version": benchmarks.FORMAT_VERSION, "rlvr_version": __version__}
        output.print_json(header | counts | {"by_method": result.by_method, "report": str(result.report)})
    else:
        methods = [(f"  {method}", count) for method, count in sorted(result.by_method.items())]
        output.print_table(["", "count"], [(name, f"{count:,}") for name, count in (*counts.items(), *methods)])
    if result.columns:
        output.note(f"Compared: {', '.join(result.columns)}. For other columns, use --text-column.")
    output.note(f"The kept rows are in {out}, and the dropped ones are listed in {result.report}")


def probe_command(
    data: Data,
    model: Annotated[str, typer.Option("--model", "-m", help="A local model's name or folder.")],
    control: Annotated[Path | None, typer.Option(help="Like DATA, but rows that the model cannot have seen.")] = None,
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="The most rows to take from each file.")] = 200,
    percent: Annotated[str, typer.Option(help="How much of each row to show.")] = "40,60,80",
    text_column: TextColumn = None,
    max_tokens: Annotated[int, typer.Option(min=1, help="The most tokens of a row's rest to compare.")] = 256,
    engine: Annotated[str, typer.Option(help="vllm, transformers, or auto for vLLM where it can run.")] = "auto",
    engine_args: Annotated[str | None, typer.Option(help="JSON, passed to vLLM's engine.")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Default: 256 with vLLM, else 16.")] = None,
    device: Annotated[str | None, typer.Option(help="Default: cuda if there is one, else cpu.")] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Write each continuation and its scores here.")
    ] = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Measure whether a model has memorised a dataset, by letting it finish the problems' texts."""
    if not re.fullmatch(r"[1-9][0-9]?(?:, ?[1-9][0-9]?)*", percent):
        raise UsageError(f"--percent must be numbers from 1 to 99, as in 40,60,80, not {percent!r}")
    percents = sorted(set(map(int, percent.split(","))))
    files = {"data": data} | ({"control": control} if control else {})
    if out:
        check_writable(out, overwrite, inputs=files.values())
    cuts = [cut for group, path in files.items() for cut in _cuts(group, path, text_column, count, percents)]
    vllm_args = options.parse_json_object("--engine-args", engine_args)
    engine, reason = choose_engine(engine, device, vllm_args)
    policy = local_policy(engine, model, Sampling(), batch_size, device, None, vllm_args, probe.BareChat)
    output.note(reason)
    with closing(policy):
        records = list(output.with_progress(probe.continuations(policy, cuts, max_tokens), len(cuts), "Probing"))
    if too_long := len(cuts) - len(records):
        output.note(f"Note: {too_long:,} of the {len(cuts):,} starts fill the model's context, and are left out.")
    if out:
        write_records(out, sorted(records, key=lambda row: (row["group"], row["place"], row["percent"])), overwrite)
    summary = probe.summarize(records)
    if as_json:
        output.print_json(
            {"format_version": probe.FORMAT_VERSION, "rlvr_version": __version__, "model": model} | summary
        )
        return
    output.print_table(
        ["rows of", "shown", "n", "exact match", "ROUGE-L"],
        [
            [row["group"], f"{row['percent']}%", row["rows"], f"{row['exact']:.1%}", f"{row['rouge_l']:.3f}"]
            for row in summary["by_percent"]
        ],
    )
    if summary["auc"] is not None:
        output.say(f"AUC {summary['auc']:.3f}: 0.5 is no sign of memorising, and 1 tells every row from the control.")


def _cuts(group: str, path: Path, column: str | None, count: int, percents: list[int]) -> list[probe.Cut]:
    texts = ((place, text.question) for place, text in TextReader(column, "--text-column").texts(path))
    # By hash, so that a sorted file is sampled fairly and every run takes the same rows.
    rows = list(
        {text: (place, text) for place, text in heapq.nsmallest(count, texts, key=lambda row: digest(row[1]))}.values()
    )
    if not (cuts := list(probe.cuts_of(group, rows, percents))):
        raise DataError(f"{path} holds no text with {probe.MIN_WORDS} words or more of its own")
    if short := len(rows) - len(cuts) // len(percents):
        output.note(
            f"Note: {short:,} rows of {path} have under {probe.MIN_WORDS} words of their own, and are left out."
        )
    return cuts
