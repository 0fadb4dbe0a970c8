"""Rule-based verifiers: find the answer in a reply and judge it against a JSON spec."""

from typing import TYPE_CHECKING

from rlvr_verifiers.loading import lazy_exports

if TYPE_CHECKING:
    from rlvr_verifiers.code.python_tests import PythonTests
    from rlvr_verifiers.code.sql import SQL
    from rlvr_verifiers.code.stdio import Stdio
    from rlvr_verifiers.code.verilog.verifier import Verilog
    from rlvr_verifiers.errors import RlvrError, SandboxError, SpecError
    from rlvr_verifiers.formats.entries import CallSyntax, ReplyFormat
    from rlvr_verifiers.formats.table import register_reply_format, reply_formats
    from rlvr_verifiers.general.choice import Choice
    from rlvr_verifiers.general.grid import Grid
    from rlvr_verifiers.general.mapping import Mapping
    from rlvr_verifiers.general.number import Number
    from rlvr_verifiers.general.short_answer import ShortAnswer
    from rlvr_verifiers.general.text import ListOf, SetOf, Text
    from rlvr_verifiers.math.verifier import Math, verify_math
    from rlvr_verifiers.reading.numbers import read_integer, read_number
    from rlvr_verifiers.reading.words import read_words
    from rlvr_verifiers.sandbox.settings import configure_sandbox
    from rlvr_verifiers.scoring import verify
    from rlvr_verifiers.verdict import Verdict, Wrong
    from rlvr_verifiers.verifier import Verifier

__all__ = [
    "SQL",
    "CallSyntax",
    "Choice",
    "Grid",
    "ListOf",
    "Mapping",
    "Math",
    "Number",
    "PythonTests",
    "ReplyFormat",
    "RlvrError",
    "SandboxError",
    "SetOf",
    "ShortAnswer",
    "SpecError",
    "Stdio",
    "Text",
    "Verdict",
    "Verifier",
    "Verilog",
    "Wrong",
    "configure_sandbox",
    "read_integer",
    "read_number",
    "read_words",
    "register_reply_format",
    "reply_formats",
    "verify",
    "verify_math",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_exports(
        globals(),
        {
            "rlvr_verifiers.code.python_tests": ["PythonTests"],
            "rlvr_verifiers.code.sql": ["SQL"],
            "rlvr_verifiers.code.stdio": ["Stdio"],
            "rlvr_verifiers.code.verilog.verifier": ["Verilog"],
            "rlvr_verifiers.sandbox.settings": ["configure_sandbox"],
            "rlvr_verifiers.errors": ["RlvrError", "SandboxError", "SpecError"],
            "rlvr_verifiers.formats.entries": ["CallSyntax", "ReplyFormat"],
            "rlvr_verifiers.formats.table": ["register_reply_format", "reply_formats"],
            "rlvr_verifiers.general.choice": ["Choice"],
            "rlvr_verifiers.general.grid": ["Grid"],
            "rlvr_verifiers.general.mapping": ["Mapping"],
            "rlvr_verifiers.general.number": ["Number"],
            "rlvr_verifiers.general.short_answer": ["ShortAnswer"],
            "rlvr_verifiers.general.text": ["ListOf", "SetOf", "Text"],
            "rlvr_verifiers.math.verifier": ["Math", "verify_math"],
            "rlvr_verifiers.reading.numbers": ["read_integer", "read_number"],
            "rlvr_verifiers.reading.words": ["read_words"],
            "rlvr_verifiers.scoring": ["verify"],
            "rlvr_verifiers.verdict": ["Verdict", "Wrong"],
            "rlvr_verifiers.verifier": ["Verifier"],
        },
    )
