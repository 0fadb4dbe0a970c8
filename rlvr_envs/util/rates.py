"""How far a measured rate may be from the true one."""

from math import sqrt


def wilson_interval(rate: float, trials: int, z: float = 1.96) -> tuple[float, float]:
    """Wilson's score interval. The default `z` gives 95%."""
    spread = z**2 / trials
    margin = sqrt(spread * rate * (1 - rate) + spread**2 / 4)
    return (rate + spread / 2 - margin) / (1 + spread), (rate + spread / 2 + margin) / (1 + spread)
