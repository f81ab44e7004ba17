"""What an impact does to two solid discs. A wall is a disc of infinite mass."""

import numpy as np

from termbounce.physics.arrays import Floats, Vectors, clamp


def impact(
    closing_speed: Floats, slip: Floats, restitution: Floats, friction: Floats
) -> tuple[Vectors, Floats]:
    """The impulse and the energy lost, each over the reduced mass `1 / (1/m1 + 1/m2)`.

    The impulse is on the first body, in the frame of the normal that points toward it. The slip
    is how fast the first rim moves past the second.

    Along the normal, `(1 + e) closing_speed` turns the approach into a retreat e times as fast.
    Across it, an impulse j changes the slip by 3 j: once by moving the discs, and twice more by
    spinning them, because I = m r^2 / 2. So a third of the slip stops it, if friction allows.
    An impulse takes its size times the mean of the speeds before and after from the energy.
    """
    impulse = np.empty(len(slip), complex)
    impulse.real = push = (1 + restitution) * closing_speed
    impulse.imag = drag = clamp(slip / -3, friction * push)
    return impulse, push * (1 - restitution) * closing_speed / 2 - drag * (slip + 1.5 * drag)
