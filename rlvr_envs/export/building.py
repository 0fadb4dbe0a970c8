"""Turn a recipe into rows: in a folder with its proof, in one file, or on a stream."""

import hashlib
import platform
import uuid
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import IO, Any

from rlvr_envs.contamination.benchmarks import Benchmarks
from rlvr_envs.core.needs import require
from rlvr_envs.data.manifest import FORMAT_VERSION, REPORT, Decontamination, File, Manifest, Split
from rlvr_envs.export.chunks import Candidate, Job
from rlvr_envs.export.engines import engine_for
from rlvr_envs.export.feed import Feed
from rlvr_envs.export.lengths import Ruler, length_summary
from rlvr_envs.export.plan import planned_chunks, shares_of
from rlvr_envs.export.publishing import LOCAL_MODEL, published
from rlvr_envs.export.recipe import Recipe
from rlvr_envs.export.salt import Salt
from rlvr_envs.export.selection import Selector, Tally
from rlvr_envs.export.writing import write_rows
from rlvr_envs.util.extras import require_extra
from rlvr_envs.util.files import checksum, json_line, replacing
from rlvr_envs.util.version import __version__
from rlvr_verifiers.errors import UsageError

_PROGRESS_ROWS = 16


@dataclass(frozen=True)
class Run:
    """How the work is done. None of it changes the rows."""

    workers: int = 1
    ray: bool = False
    on_progress: Callable[[int, int], None] = field(default=lambda done, total: None)

    def __post_init__(self) -> None:
        if self.ray and self.workers > 1:
            raise UsageError("--ray uses all the cluster's CPUs, so it does not go with --workers")


class Build:
    """What an earlier build left stands in for what its manifest does not name.

    `known_matches` and `against` do so for the benchmarks, and `known_ids`, of its rows, for a local tokenizer.
    """

    def __init__(
        self,
        recipe: Recipe,
        salt: Salt | None,
        run: Run,
        known_matches: dict[str, Any] | None = None,
        against: Sequence[dict[str, Any]] = (),
        known_ids: Container[str] | None = None,
    ) -> None:
        self.recipe, self.run, self.salt_check = recipe, run, salt.check if salt else None
        shares = shares_of(recipe, salt)
        if run.ray:
            require_extra("ray", "--ray")
        if recipe.layout == "sft" and not run.ray:
            require(share.source.task for share in shares if share.source.entry.has_tools)
        has_tokenizer = recipe.tokenizer not in (None, "", LOCAL_MODEL)
        self._known_ids = None if has_tokenizer else known_ids
        if recipe.max_prompt_tokens and not has_tokenizer and known_ids is None:
            raise UsageError("the manifest does not name its tokenizer, which was a local folder; pass --tokenizer")
        self.job = Job(recipe, shares, Ruler(str(recipe.tokenizer)) if has_tokenizer else None)
        self.revisions = {share.source.entry.env_id: share.source.task.revision for share in shares}
        if known_matches is not None:
            self.job.known_matches = known_matches
        elif recipe.embedding_model == LOCAL_MODEL:
            raise UsageError("the manifest does not name its embedding model; pass --embedding-model")
        elif recipe.against:
            self.job.benchmarks = Benchmarks.read(
                list(recipe.against), recipe.against_column, recipe.embedding_model, recipe.similarity
            ).without_paths()
        self.against = self.job.benchmarks.describe() if self.job.benchmarks else list(against)
        self.splits: dict[str, Split] = {}
        """Filled in as each split's last row is taken."""
        self.dropped: Counter[str] = Counter()
        self._done = 0

    @contextmanager
    def feed(self, scratch: Path) -> Iterator[Feed]:
        start = lambda: engine_for(self.job, self.run.workers, self.run.ray)  # noqa: E731
        with closing(Feed(self.job, scratch / "chunks", start)) as feed:
            yield feed

    def rows(self, feed: Feed, scratch: Path, report: IO[bytes] | None) -> Iterator[tuple[str, Iterator[bytes]]]:
        """Each split's name and lines. Take all its lines before the next split."""

        def record(dropped: dict[str, Any]) -> None:
            self.dropped[dropped["method"]] += 1
            if report:
                report.write(json_line(dropped).encode())

        feed.expect(planned_chunks(self.job.shares))
        selector = Selector(self.recipe, feed, record, self._count_row, self._is_too_long)
        for name in self.recipe.splits:
            yield name, self._lines(name, selector, scratch)

    def write_folder(self, feed: Feed, scratch: Path, folder: Path) -> Manifest:
        with replacing(folder / REPORT, overwrite=True) as report:
            for name, lines in self.rows(feed, scratch, report):
                size, step, files = self.recipe.splits[name], self.recipe.rows_per_file, []
                for number, start in enumerate(range(0, size, step)):
                    path, rows = f"{name}/part-{number:05}.{self.recipe.format}", min(step, size - start)
                    with replacing(folder / path, overwrite=True) as file:
                        write_rows(file, islice(lines, rows) if start + step < size else lines, self.recipe)
                    files.append(File(path, rows, checksum(folder / path)))
                self.splits[name].files = files
        decontamination = None
        if self.against:
            report_file = File(REPORT, self.dropped.total(), checksum(folder / REPORT))
            decontamination = Decontamination(self.against, dict(self.dropped), report_file)
        return Manifest(
            format_version=FORMAT_VERSION,
            rlvr_version=__version__,
            versions=self._versions(),
            canary=self._canary(),
            recipe=published(self.recipe),
            salt_check=self.salt_check,
            splits=self.splits,
            decontamination=decontamination,
            revisions=self.revisions,
        )

    def _is_too_long(self, candidate: Candidate) -> bool:
        if not (limit := self.recipe.max_prompt_tokens):
            return False
        return candidate.tokens > limit if self._known_ids is None else candidate.id not in self._known_ids

    def _count_row(self) -> None:
        self._done += 1
        if not self._done % _PROGRESS_ROWS:
            self.run.on_progress(self._done, sum(self.recipe.splits.values()))

    def _lines(self, name: str, selector: Selector, scratch: Path) -> Iterator[bytes]:
        tally, hashed = Tally(), hashlib.sha256()
        for line in selector.lines([share for share in self.job.shares if share.split == name], tally, scratch):
            hashed.update(line)
            yield line
        counts: dict[str, dict[str, int]] = {}
        for (env_id, level), count in sorted(tally.counts.items()):
            counts.setdefault(env_id, {})[str(level)] = count
        lengths = {"all": sum(tally.tokens.values(), Counter()), **dict(sorted(tally.tokens.items()))}
        tokens = {env_id: length_summary(each) for env_id, each in lengths.items() if each}
        size, left_out = self.recipe.splits[name], dict(sorted(tally.left_out.items()))
        self.splits[name] = Split(size, hashed.hexdigest(), [], counts, left_out, tally.used_up, tokens)

    def _versions(self) -> dict[str, str]:
        used = {
            "pyarrow": self.recipe.format == "parquet",
            "transformers": self.job.ruler,
            "sentence-transformers": self.job.benchmarks and self.recipe.embedding_model,
        }
        packages = {name: version(name) for name, is_used in used.items() if is_used}
        return {"rlvr-envs": __version__, "python": platform.python_version(), **packages}

    def _canary(self) -> str:
        """From the rows, so that a rebuild gives the same manifest."""
        hashes = "".join(split.rows_sha256 for split in self.splits.values())
        return f"rlvr-envs canary {uuid.uuid5(uuid.NAMESPACE_OID, hashes)}"
