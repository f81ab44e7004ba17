"""The thresholds that decide what a ball does, each with its unit and its reason.

Lengths are in radii, and speeds in `sqrt(g r)`, so that a scene behaves alike at any scale.
Constants that only tune one search or one iteration stand beside it.
"""

from typing import Final

# Rounding

CREEP_SPEED: Final = 1e-10  # m/s. Slower than this is rounding, not motion.
CREEP_ACCELERATION: Final = 1e-9  # m/s^2. Likewise.
OVERRUN: Final = 1e-9  # m. A ball leaves this far past an end, so rounding cannot put it back.
INSTANT: Final = 1e-9  # s. Events this close together happen at once.
TOUCH: Final = 1e-7  # radii. A gap this small is a contact.
STRAIGHT: Final = 1e-6  # rad. Directions this close are the same one.
LEAST_SPEED: Final = 1e-6  # m/s. A slower impact is not counted, and damping stops a slower ball.
LINK_SLOP: Final = 1e-7  # of its length. A string this near to it is taut, and a rod is right.

# Resting on a surface

LANDING_HOP: Final = 0.00136  # radii. A lower bounce is a landing: 0.08 m/s for a default ball.
ELASTIC_HOP: Final = 5e-7  # radii. The same for an elastic ball, which should hardly ever land.
GENTLE_COSINE: Final = 0.9848074  # A joint of up to 10 degrees is part of a curve.
FOLLOWING_GAP: Final = 0.25  # radii. How far a ball may lift off a curve and still follow it.
TYPED_GAP: Final = 0.01  # radii. A new ball this near to a wall was meant to lie on it,
TYPED_ANGLE: Final = 0.005  # rad. if it moves this near to parallel with it.
ONE_WAY_DEPTH: Final = 0.02  # radii. A ball that is deeper in a one-way surface is passing through.

# Piles

GENTLE_SPEED: Final = 0.3  # sqrt(g r), times what restitution lacks. A slower impact is a contact.
GENTLE_RESTITUTION: Final = 1.03  # Over 1, so that elastic balls come to rest on each other too.
PILED_SPEED: Final = 3.3  # The same between two balls that already bear a load.
JOSTLE_SPEED: Final = 0.3  # sqrt(g r). The least in a pile: more than a loose ball gains in a tick.
SKIN: Final = 0.25  # radii. Balls this near may be pressed together within a tick.
SLOP: Final = 0.01  # radii. Overlap that is left alone, so that a pile's contacts do not flicker.
SINK: Final = 0.02  # radii. How far a contact may give between ticks before the ball is held back.
SURFACE_SINK: Final = 0.002  # radii. The same against a surface.
DEEP: Final = 0.03  # radii. Deeper than this in another ball is not an impact, nor fit for sleep.
SURFACE_DEEP: Final = 1e-4  # radii. The same in a surface.
MAX_PUSH: Final = 0.2  # radii a tick, so that overlapping balls part gently.
MAX_CONTACTS: Final = 12  # With balls of its own size or more. Without overlap there can be six.
SMALL_ISLAND: Final = 8  # Balls. An island of up to so many is solved again after each impact.

# Rattling. Quick impacts fill a ball's gauge, and two balls with full gauges make a contact.

QUICK: Final = 0.02  # radii. An impact is quick if the gap that it closed was less than this.
LOSSY_RATTLE: Final = 0.25  # Times what restitution lacks: by then little speed is left anyway.
GENTLE_RATTLE: Final = 1 / 16  # For an impact between balls that is slower than sqrt(g r).
WEDGED: Final = 1e-4  # radii. A smaller gap is no room at all.
WEDGED_RATTLE: Final = 1 / 256  # Enough bounces to come back out of a 1 degree corner.
LEAST_RATTLE: Final = 2e-6  # For any quick impact, so that no step is endless.
RATTLE_TICKS: Final = 6.0  # A full gauge empties in so many of a pile's ticks.
HASTY: Final = 5e-4  # s. A ball with impacts this close together,
HASTY_RUN: Final = 16  # so many times running, gets no kick, and stalls what drives it
HASTY_RESTITUTION: Final = 0.95  # if it is this elastic. Any other soon joins a pile.

# The length of a tick. Each accuracy is an angle: the tick times the fastest rate of change.

TICK_RATE: Final = 60.0  # 1/s. Every tick is the longest one, halved some number of times.
LONGEST_TICK: Final = 1 / 60  # s
PILE_TICK: Final = 0.25  # sqrt(r / g). A loose ball falls 3% of its radius in this time.
SMOOTH_ACCURACY: Final = 0.006  # rad. Keeps a pendulum's energy to a few parts in a million.
CURVE_ACCURACY: Final = 0.03  # rad, by which a contact's normal turns.
SPRING_ACCURACY: Final = 0.1  # rad. Keeps a spring's period within 0.05%.
DRAG_ACCURACY: Final = 0.1  # Keeps terminal velocity within 0.1%.
MOST_TICKS: Final = 256.0  # In the longest tick, for accuracy's sake alone,
TICK_BUDGET: Final = 4096.0  # or this over the island's balls, if that is fewer,
LEAST_BUDGET: Final = 2.0  # but always so many.
ATTRACTING_CROWD: Final = 250.0  # Balls. Among more, it is their pairs that use up that budget.
MOST_TAUT_TICKS: Final = 256.0  # For a light chain under a heavy load, which twangs.
PACE_MEMORY: Final = 10.0  # s. A tick that changed length with each swing would leak energy.

# Sleep

SLEEP_DELAY: Final = 0.5  # s of calm. Longer than a slow ball takes to turn round.
CALM_SPEED: Final = 0.02  # sqrt(g r), the speed of a ball that topples from a pile.
GLIDE_SHARE: Final = 0.02  # Of that. An island whose centre of mass is faster is going somewhere.
