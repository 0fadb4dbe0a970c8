"""What verifiers share that may know their question."""

from typing import Any, ClassVar

from rlvr_verifiers.verifier import Verifier


class Asked(Verifier):
    question: str
    optional_fields: ClassVar[tuple[str, ...]] = ("question",)
    """Left out of the spec while they are empty."""

    def to_args(self) -> dict[str, Any]:
        return {name: value for name, value in super().to_args().items() if value or name not in self.optional_fields}
