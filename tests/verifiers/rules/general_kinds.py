"""Replies to the general kinds that several puzzles use."""

from rlvr_verifiers import Grid
from rlvr_verifiers.general.cells import AnyCell, Cells
from rlvr_verifiers.general.characters import Characters
from rlvr_verifiers.general.numbers import Labelled, Numbers, Quantity
from rlvr_verifiers.general.text import Name
from rlvr_verifiers.math.calculus import FunctionOfX
from tests.generators.solving import Replies

REPLIES = [
    Replies(
        Cells(3, 3, [(1, 2), (2, 1), (3, 3)], [(3, 3)]),
        accepted=[
            "(1, 2), (2, 1), (3, 3)",
            "r2c1 r1c2",
            "[[1,2],[2,1]]",
            "row 1, column 2 and row 2, column 1",
            "010\n100\n001",
        ],
        rejected={
            "(1,2)": "missing",
            "(1,2) (2,1) (1,1)": "belong",
            "(1,2) 3": "a row and a column",
            "(4,2)": "outside",
            "0 1 0\n1 0 0": "3 rows",
        },
    ),
    Replies(
        Cells(2, 3, [(1, 1), (2, 3)]),
        accepted=[
            "[[1,0,0],[0,0,1]]",
            "| 1 | 0 | 0 |\n| 0 | 0 | 1 |",
            r"\begin{array}{ccc} 1&0&0 \\ 0&0&1 \end{array}",
        ],
        rejected={"1 1 1\n1 1 1": "belong", "x": "not part"},
    ),
    Replies(
        AnyCell(3, 3, [(1, 2), (2, 2)]),
        accepted=["(2, 2)", "1,2"],
        rejected={"(2, 1)": "not the right answer", "(1,2), (2,2)": "exactly one"},
    ),
    Replies(
        Numbers(["1/2", "-3"], ["x", "y"]),
        accepted=[
            "x = 1/2, y = -3",
            r"y=-3,\ x=\frac12",
            "(x, y) = (0.5, -3)",
            "[1/2, -3]^T",
            r"\begin{pmatrix} \frac{1}{2} \\ -3 \end{pmatrix}",
        ],
        rejected={
            "-3, 1/2": "not the right answer",
            "1/2": "exactly 2",
            "x=1/2, x=-3": "each of",
            "x=1/2, z=-3": "each of",
            "1/2, -3, ok": "number",
        },
    ),
    Replies(
        Numbers(["10/3", "2"], ["A", "B"], 0.01),
        accepted=[r"R_{A} \approx 3.33 kN, R_B = 2", r"B_y = 2kN, A_y = 10/3 \approx 3.33"],
        rejected={"3.3, 2": "not the right answer"},
    ),
    Replies(
        Quantity("1250", relative_tolerance=0.001, units=["kg/m3", "kgm-3"]),
        accepted=[
            "1250",
            "1.251e3 kg/m^3",
            r"1.25 \times 10^{3}\,\mathrm{kg\cdot m^{-3}}",
            "1,250 kg/m³",
            "1.25×10³ kg⋅m⁻³",
            r"\frac{2501}{2} \frac{\text{kg}}{\text{m}^{3}}",
        ],
        rejected={"1250 g/m^3": "unit", "1252 kg/m^3": "not the right number"},
    ),
    Replies(
        FunctionOfX("2x \\cos(x^{2})"),
        accepted=[r"f'(x) = 2\cos(x^2) \cdot x", r"\frac{x \sin(2x^2)}{\sin(x^2)}"],
        rejected={
            r"2|x|\cos(x^2)": "not the right answer",
            r"2x\cos(x^2) + C": "x alone",
            r"\lfloor x \rfloor": "Use only",
            "1/(x-x)": "has a value",
            r"10^{40}(\sin((x+10^{-40})^2) - \sin(x^2))": "not the right answer",
        },
    ),
    Replies(
        FunctionOfX("\\sin(x)^{2} + \\ln|x - 2|", antiderivative=True),
        accepted=[r"-\frac{\cos 2x}{2} + \ln(x-2) + C_1", r"7 - \cos^2 x + \log|2-x|"],
        rejected={
            r"\sin(2x) + \frac{1}{x-2}": "not the right answer",
            r"\sin^2 x + \ln|x-2| + Cx": "not the right answer",
        },
    ),
    Replies(
        Characters(")>]"),
        accepted=[") > ]", "`)>]`", r") \rangle ]"],
        rejected={")>": "not right", ")>]]": "not right"},
    ),
    Replies(
        Labelled(27, words=("step", "the")),
        accepted=["a(9) = 27", r"3 \oplus 2 = 27", r"\text{Step } 27", "the 27th step", r"\frac{54}{2} = 27"],
        rejected={
            "27 million": "single",
            "step 26 or 27": "single",
            "26 = 27": "not the right",
            "x = 26 or x = 27": "single",
        },
    ),
    Replies(Name("lamp"), accepted=["The lamp.", r"\text{lamp}"], rejected={"lamp or rope": "not the right answer"}),
    Replies(Cells(3, 3, [(1, 1), (1, 2), (1, 3), (2, 1)]), credit={"(1,1) (1,2) (1,3)": 3 / 4, "111\n111\n111": 0}),
    Replies(Cells(2, 3, [(1, 1), (1, 2), (1, 3), (2, 1)]), credit={"111\n111": 0}),
    Replies(Grid([[1, 2, 3], [2, 3, 1], [3, 1, 2]]), credit={"1 2 ...\n2 3 ...\n...": 0}),
]
