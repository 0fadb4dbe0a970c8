"""What the verifiers of repositories share."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.software import patches
from rlvr_verifiers.verdict import Wrong


class Repository(CodeVerifier):
    """The answer is a unified diff. Only its changes to source files reach the clean tree that is tested."""

    fix: str
    """The reference answer."""

    @abstractmethod
    def workspace(self) -> Mapping[str, bytes]:
        """What the policy starts from: no hidden tests, history or bytecode."""

    @abstractmethod
    def is_source(self, path: str) -> bool: ...

    @abstractmethod
    def test_command(self, target: str) -> Sequence[str]:
        """For the visible tests."""

    @abstractmethod
    def grade(self, before: patches.Sources, after: patches.Sources, dense: bool) -> None:
        """Raise `Wrong` unless the failing tests pass with these sources, and the passing ones still do."""

    @property
    def distributions(self) -> tuple[str, ...]:
        """Installed packages that its code needs."""
        return ()

    @property
    def command_seconds(self) -> float:
        return 10.0

    @property
    def fence_tags(self) -> tuple[str, ...]:
        return "diff", "patch"

    @property
    def sign_of_solution(self) -> str:
        return r"^\+\+\+ "

    def objection(self, before: str, after: str) -> str | None:
        """Why a change to a source file would be refused untested."""
        return None

    def sources(self, files: Mapping[str, bytes]) -> dict[str, str]:
        return {path: data.decode(errors="replace") for path, data in files.items() if self.is_source(path)}

    def run(self, code: str, dense: bool) -> None:
        texts = {path: data.decode(errors="replace") for path, data in self.workspace().items()}
        before, after = (
            {path: text for path, text in files.items() if self.is_source(path)}
            for files in (texts, patches.apply(code, texts))
        )
        if is_unchanged(before, after):
            raise Wrong("No source code has changed.")
        self.grade(before, after, dense)


def is_unchanged(before: patches.Sources, after: patches.Sources) -> bool:
    return all(patches.same_code(before.get(path, ""), after.get(path, "")) for path in before.keys() | after.keys())
