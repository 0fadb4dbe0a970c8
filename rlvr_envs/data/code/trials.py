"""Quick runs in the sandbox, for rows of Python whose soundness cannot be read from their text."""

import json
from collections.abc import Sequence

from rlvr_envs.data.code.examples import ONE_CONSTANT
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_verifiers.code.python_tests import PythonTests
from rlvr_verifiers.sandbox import packages, running
from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.verifier import Verifier

_OPENING = """import json, os, sys
given = json.load(sys.stdin)
verdict = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
def conclude(word, detail=""):
    print(word, str(detail)[:200], file=verdict, flush=True)
    os._exit(0)
names = {"__name__": "tests"}
try:
    exec(given["setup"], names)
except Exception as error:
    conclude("broken", f"{type(error).__name__}: {error}")
"""
# A result that equals everything, and notes what it is compared with, finds the answer that the tests expect.
_CONSTANTS = """
import copy, math, random
tests = [compile(test, "test", "exec") for test in given["tests"]]
def passes(constant, go_on=False):
    random.seed(0)
    names.update(dict.fromkeys(given["functions"], lambda *_, **__: copy.deepcopy(constant)))
    failed = False
    for test in tests:
        try:
            exec(test, names)
        except (NameError, ImportError) as error:
            conclude("broken", f"{type(error).__name__}: {error}")
        except BaseException:
            failed = True
            if not go_on:
                break
    return not failed
expected = []
class Spy:
    def __eq__(self, other):
        expected.append(other)
        if len(expected) > 50:
            raise AssertionError
        return True
passes(Spy(), go_on=True)
own = [eval(guess, vars(math)) for guess in given["guesses"]] + (expected[:1] if len(expected) > 1 else [])
if passes(None) and passes(object):
    conclude("idle")
conclude("constant" if any(map(passes, [None, True, False, 0, 1, -1, "", [], (), {}, *own])) else "sound")
"""
_RESULTS = """
reference, results = names["_reference"], []
def check(_, arguments):
    results.extend(reference.results(arguments))
    if results and not reference.agree(results[-1], results[0]):
        conclude("sound")
reference.check = check
names.update(dict.fromkeys(given["functions"]))
for test in given["tests"]:
    exec(test, names)
conclude("constant" if results else "broken", "the reference takes none of the inputs")
"""


def no_constant_passes(verifier: Verifier, guesses: Sequence[str] = ()) -> None:
    """Tries the usual constants, the first answer that the tests expect, and the literals in `guesses`."""
    _run(_CONSTANTS, verifier, guesses=guesses)


def reference_varies(verifier: Verifier) -> None:
    """For tests against `_reference`. It runs only until two of its results differ."""
    _run(_RESULTS, verifier)


def _run(script: str, verifier: Verifier, **settings: object) -> None:
    assert isinstance(verifier, PythonTests)
    setup = verifier.setup
    given = {"setup": setup, "tests": verifier.tests, "functions": verifier.functions, **settings}
    request = running.script(_OPENING + script) | {"packages": packages.named_in([setup, *verifier.tests])}
    outcome = running.run(request, Limits(2 * verifier.seconds, verifier.memory_mb << 21), json.dumps(given).encode())
    word, _, detail = outcome.stdout.decode(errors="replace").strip().partition(" ")
    if word == "idle":
        raise Unjudgeable("the tests demand nothing, so a reply that does nothing passes")
    if word == "constant":
        raise Unjudgeable(ONE_CONSTANT)
    if word != "sound":
        raise Unjudgeable(f"the tests cannot run: {detail or outcome.stderr.strip()[-200:] or outcome.ending}")
