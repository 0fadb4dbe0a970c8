"""The settings of `rlvr swe-build`."""

from typing import Annotated

import msgspec

from rlvr_envs.core.options import section

_problems, _tests, _output = map(section, ("Problems", "The project's tests", "Output"))


class SweOptions(msgspec.Struct, frozen=True, kw_only=True):
    count: Annotated[int, _problems("The most problems to make.", ge=1)] = 100
    min_failing: Annotated[int, _problems("Tests that a bug must break. The issue shows one.", ge=1)] = 2
    seed: Annotated[int, _problems("Fixes the problems.", ge=0, le=2**63 - 1)] = 0
    requires: Annotated[
        list[str], _tests("An installed package that the tests need.", flag="--with", metavar="PACKAGE")
    ] = []
    seconds: Annotated[float, _tests("CPU time for one run of the tests.", ge=1, le=120)] = 30.0
    overwrite: Annotated[bool, _output("Replace existing output.")] = False
