"""What loading a file has found, and what it tells the user."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from rlvr_envs.core.problem import Problem
from rlvr_envs.data.options import DataOptions
from rlvr_envs.util.files import DataError
from rlvr_envs.util.terminal import warn

OUR_LAYOUT = "rlvr-envs"


def places_in(message: str) -> Iterator[str]:
    """One of them is the place that a message about a row begins with. A file's name may hold a colon too."""
    return (message[:end] for end in range(len(message)) if message.startswith(": ", end))


class LoadReport:
    def __init__(self, name: str, options: DataOptions) -> None:
        self._name, self._options = name, options
        self._rows = 0
        self._kinds: Counter[str] = Counter()
        self.layout = OUR_LAYOUT
        self.code_verifier = ""
        """The words of a code layout, which say more than the kind."""
        self.skipped: list[str] = []

    def readable(self, rows: Iterable[tuple[str, dict[str, Any] | DataError]]) -> Iterator[tuple[str, dict[str, Any]]]:
        for place, row in rows:
            self._rows += 1
            if isinstance(row, DataError):
                self.refuse(str(row))
            else:
                yield place, row

    def refuse(self, message: str) -> None:
        """For a row that cannot be read."""
        if not self._options.skip_bad_rows:
            raise DataError(message) from None
        self.skipped.append(message)

    def leave_out(self, message: str) -> None:
        """For a row that reads, but cannot give a sound reward."""
        if self._options.check_references:
            self.refuse(message)
        else:
            self.skipped.append(message)

    def count(self, problem: Problem) -> None:
        self._kinds[problem.verifier["kind"]] += 1

    @property
    def verifier(self) -> str:
        if self.code_verifier or len(self._kinds) == 1:
            return self.code_verifier or next(iter(self._kinds))
        return ", ".join(f"{kind} ({count:,})" for kind, count in self._kinds.most_common())

    def finish(self, kept: int) -> None:
        if self.skipped and not self._kinds and not self._options.skip_bad_rows:
            raise DataError(f"no row of {self._name} can be used. The first: {self.skipped[0]}")
        # Our own rows bring their verifiers, so nothing was chosen for them.
        if self._kinds and self.layout != OUR_LAYOUT:
            count = "1 problem" if kept == 1 else f"{kept:,} problems"
            warn(f"Read {count} from {self._name}. Layout: {self.layout}. Verifier: {self.verifier}.")
        if self.skipped:
            warn(f"Skipped {len(self.skipped):,} of {self._rows:,} rows. The first: {self.skipped[0]}")
