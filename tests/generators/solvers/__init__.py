"""Solvers that see the prompt's text and nothing else. None shares code or method with a generator."""

from tests.generators.solvers import grids, language, logic, mathematics, planning, writing  # noqa: F401
from tests.generators.solvers.shared import SOLVERS

__all__ = ["SOLVERS"]
