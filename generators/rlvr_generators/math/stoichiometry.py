"""Stoichiometry."""

from dataclasses import dataclass
from fractions import Fraction

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.chemistry import KINDS, MASSES, Vessel, atoms_in, balanced, molar_mass, random_reaction
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.stoichiometry import in_grams, strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import joined, listed, numbered
from rlvr_verifiers.general.numbers import Quantity


@dataclass(frozen=True)
class Stoichiometry(Task):
    """Balance reactions and work out the mass that they make, with limiting reagents and yields."""

    revision = 2
    example = "... g"
    measure_name = "steps of calculation"
    grows_by = "length"
    deliberate_distractors = "the mass of a reactant that is left over"
    # A guess at what runs out is right half of the time, so level 2 has three reactions.
    levels = LevelTable(
        reactions=(1, 1, 3, 3, 4, 5, 5, 6, 7, 9),
        limited=(0, 0, 3, 3, 4, 5, 5, 6, 7, 9),
        lossy=(0, 1, 1, 3, 2, 3, 5, 4, 6, 6),
    )

    reactions: int = knob("separate reactions", low=1, high=20)
    limited: int = knob("reactions with a given mass of both reactants", low=0, high=20)
    lossy: int = knob("reactions with a yield under 100%", low=0, high=20)

    def generate(self, rng: Rng) -> Draft:
        # Surpluses of their own would average out, and a fixed discount would then stand in for them.
        # Usual ratios of masses would betray a large one, and rounding the ratio of moles a small one.
        surplus = Fraction(rng.between(1_040, 1_240), 1_000)
        vessels = rng.shuffled(
            self._vessel(rng, surplus, is_limited=index < self.limited, is_lossy=self.reactions - index <= self.lossy)
            for index in range(self.reactions)
        )
        masses, steps = [], []
        for vessel in vessels:
            factors, moles = balanced(vessel.reactants, vessel.products), min(vessel.moles().values())
            sides = (
                " + ".join(f"{factors[name]} {name}" for name in side) for side in (vessel.reactants, vessel.products)
            )
            steps += [f"Balanced: {' -> '.join(sides)}", f"At most {float(moles):.5g} mol of {vessel.wanted} can form."]
            masses.append(vessel.collected(moles))
        elements = {element for vessel in vessels for name in vessel.reactants for element in atoms_in(name)}
        return Draft(
            question=(
                "Each reaction below must first be balanced. It has a vessel of its own, and goes on until a "
                f"reactant runs out.\n\n{numbered(map(_described, vessels))}\n\nAtomic masses: "
                f"{listed(f'{element} {MASSES[element]}' for element in sorted(elements))}.\n\n"
                "What mass is collected in all? Give it in g, to within 0.2%."
            ),
            identity=sorted(vessels, key=_described),
            answer=in_grams(masses),
            verifier=Quantity(str(sum(masses)), relative_tolerance=0.002, units=["g", "gram", "grams"]),
            measure=4 * self.reactions + 2 * min(self.limited, self.reactions) + min(self.lossy, self.reactions),
            worked_steps=steps,
            facts=vessels,
        )

    def _vessel(self, rng: Rng, surplus: Fraction, is_limited: bool, is_lossy: bool) -> Vessel:
        kind = rng.choice(KINDS)
        for _ in self.attempts():
            reactants, products = random_reaction(rng, kind)
            factors, wanted = balanced(reactants, products), rng.choice(products)
            weighed = reactants if is_limited else reactants[:1]
            if any(factors[name] == factors[wanted] for name in weighed):  # Then balancing could be skipped.
                continue
            # The surplus must not decide which reactant has more moles or more grams, or that would give it away.
            needs = [factors[name] for name in weighed], [factors[name] * molar_mass(name) for name in weighed]
            if not is_limited or all(max(amounts) > surplus * min(amounts) for amounts in needs):
                break
        # Every vessel makes a like mass, so that none hides within the tolerance.
        tenths, spare = rng.between(400, 1_600) / (factors[wanted] * molar_mass(wanted)), rng.choice(weighed)
        grams = {
            name: Fraction(round(factors[name] * molar_mass(name) * tenths * (surplus if name == spare else 1)), 10)
            for name in weighed
        }
        return Vessel(reactants, products, grams, wanted, rng.between(40, 95) if is_lossy else 100)

    def strategies(self) -> list[Strategy]:
        return strategies(has_limits=self.limited > 0, has_yields=self.lossy > 0)

    def invariant(self, identity: list[Vessel]) -> object:
        """Without the order of the reactions or of their formulas, or the masses that are left over."""

        def essence(vessel: Vessel) -> tuple[list[str], str, int, Fraction]:
            moles = vessel.moles()
            limiting = min(moles, key=lambda name: (moles[name], name))
            return sorted(vessel.reactants), vessel.wanted, vessel.percent, vessel.grams[limiting]

        return sorted(map(essence, identity))

    def disguise(self, identity: list[Vessel], rng: Rng) -> list[Vessel]:
        return rng.shuffled(each._replace(reactants=each.reactants[::-1]) for each in identity)


def _described(vessel: Vessel) -> str:
    reactants, products, grams, wanted, percent = vessel
    amounts = [f"{float(grams[name]):.1f} g of {name}" if name in grams else f"excess {name}" for name in reactants]
    loss = f", with a yield of {percent}%" if percent < 100 else ""
    return f"{' + '.join(reactants)} -> {' + '.join(products)}. Mix {joined(amounts)}, and collect the {wanted}{loss}."
