"""`rlvr decontaminate` and `rlvr probe`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.cli.flags import with_flags
from rlvr_envs.contamination import benchmarks
from rlvr_envs.contamination.cleaning import decontaminate
from rlvr_envs.contamination.probe import ProbeOptions, probe
from rlvr_envs.rollout.options import LocalOptions
from rlvr_envs.util.formats import header
from rlvr_verifiers.errors import UsageError

Data = Annotated[Path, typer.Argument(metavar="DATA", help="A JSON Lines, JSON, CSV, TSV or Parquet file.")]


def decontaminate_command(
    data: Data,
    out: Annotated[Path, typer.Option("--out", "-o", help="For the rows that are kept.")],
    against: Annotated[list[str] | None, typer.Option(help="Benchmarks to keep out.", metavar="FILE...")] = None,
    report: Annotated[Path | None, typer.Option(help="Default: beside --out, as NAME.dropped.jsonl.")] = None,
    text_column: Annotated[str | None, typer.Option(help="Holds the text of DATA. Default: from the layout.")] = None,
    against_column: Annotated[
        str | None, typer.Option(help="Holds the benchmarks' text. Default: from the layout.")
    ] = None,
    embedding_model: Annotated[
        str | None, typer.Option(help="Also drop paraphrases, as with sentence-transformers/all-MiniLM-L6-v2.")
    ] = None,
    similarity: Annotated[float | None, typer.Option(help="The least cosine of a paraphrase. Default: 0.75.")] = None,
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
        found = {"by_method": result.by_method, "report": str(result.report)}
        output.print_json(header(benchmarks.FORMAT_VERSION) | counts | found)
    else:
        methods = [(f"  {method}", count) for method, count in sorted(result.by_method.items())]
        output.print_table(["", "count"], [(name, f"{count:,}") for name, count in (*counts.items(), *methods)])
    if result.columns:
        output.note(f"Compared: {', '.join(result.columns)}. For other columns, use --text-column.")
    output.note(f"The kept rows are in {out}, and the dropped ones are listed in {result.report}")


@with_flags(ProbeOptions, LocalOptions, without=["max_context"])
def probe_command(
    data: Data,
    model: Annotated[str, typer.Option("--model", "-m", help="A local model's name or folder.")],
    as_json: options.AsJson = False,
    **settings: Any,
) -> None:
    """Measure whether a model has memorised a dataset, by letting it finish the problems' texts."""
    with output.progress("Probing") as on_progress:
        summary = probe(data, model, on_progress, output.note, **settings)
    if as_json:
        output.print_json(summary)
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
