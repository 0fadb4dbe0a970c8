"""VerilogEval, in both its versions."""

import re

from rlvr_envs.data.code.rows import Exercise, Reading, Row, text_of
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_verifiers.code.verilog.ports import without_comments
from rlvr_verifiers.code.verilog.verifier import Verilog
from rlvr_verifiers.reading.fences import fenced
from rlvr_verifiers.verifier import Verifier

_HEADER = re.compile(r"\bmodule\s+(\w+)[^;]*;")


def verilog(row: Row, question: str, _: Reading) -> Exercise:
    if "canonical_solution" in row and not row.keys() & {"reference", "ref"}:
        if "detail_description" not in row:
            raise DataError("add VerilogEval's detail_description to each row, or an entry_point if this is Python")
        header = text_of(row, "prompt").strip()
        reference = f"{header}\n{text_of(row, 'canonical_solution')}"
        question = f"{text_of(row, 'detail_description').strip()}\n\n{fenced(header, 'verilog')}"
    else:
        reference = text_of(row, "reference", "ref")
    if not (headers := {match[1]: match[0] for match in _HEADER.finditer(without_comments(reference))}):
        raise DataError("the reference is not a Verilog module; for other data, name the column with --answer-column")
    own = next((name for name in ("RefModule", "TopModule", "top_module") if name in headers), list(headers)[-1])
    asked = re.search(r"\bmodule (?:named )?(TopModule|top_module)\b", question)
    module = asked[1] if asked else "TopModule" if own == "RefModule" else own
    if module not in question:
        question = f"{question.strip()}\n\nName the module {module}."
    reference, starter = (re.sub(rf"\b{own}\b", module, text).strip() for text in (reference, headers[own]))
    args = {"reference": reference, "module": module, "starter": starter}
    return Exercise(question.strip(), reference, Verilog, args, trial=_simulate)


def _simulate(verifier: Verifier) -> None:
    assert isinstance(verifier, Verilog)
    if verifier.ignores_its_inputs():
        raise Unjudgeable(
            "the reference's outputs never change in the simulation, so a module that does nothing passes"
        )
