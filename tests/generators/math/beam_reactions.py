import re

from tests.generators.reading import ints
from tests.generators.solving import ANY_LEVEL, solves


@solves("BeamReactions", levels=ANY_LEVEL)
def beam_reactions(prompt):
    _, _, pin, roller = ints(prompt.splitlines()[0])
    forces, couple = [], 0
    for line in re.findall(r"^- (.*)", prompt, re.MULTILINE):
        n = ints(line)
        if "couple" in line:
            couple += -n[0] if "counter" in line else n[0]
        elif "force" in line:
            forces.append(n)
        else:  # Simpson's rule is exact here.
            sixth = (n[1] - n[0]) / 6
            forces += [(sixth * n[2], n[0]), (2 * sixth * (n[2] + n[-1]), (n[0] + n[1]) / 2), (sixth * n[-1], n[1])]
    a, b = (
        (sum(f * (x - at) for f, x in forces) + couple) / (other - at) for at, other in ((roller, pin), (pin, roller))
    )
    return rf"R_B = {b:.2f}\ \text{{kN}}, \quad R_A = {a:.2f}\ \text{{kN}}"
