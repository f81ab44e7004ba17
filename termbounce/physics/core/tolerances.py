"""The thresholds that decide what a body does, each with its reason.

None has a unit. Lengths are in sizes, where a ball's size is its radius and a polygon's is half
its least width. Speeds are in `sqrt(g size)`, or are shares of the body's own top speed.
Constants that only tune one search or one iteration stand beside it.
"""

from typing import Final

# Rounding

ROUNDING: Final = 1e-10  # of a length, speed or acceleration. Less than this is no motion at all.
CLOCK: Final = 1e-15  # of the time so far, which has only sixteen digits.
TOUCH: Final = 1e-7  # sizes. A gap this small is a contact, and a link this exact is right.
STILL: Final = 1e-6  # of a top speed. A slower impact is not counted, and a slower body may sleep.

# Overlap

FLUSH: Final = 1e-4  # sizes. How far a body that rests on a surface may be in it, or off it.
SLOP: Final = 0.01  # sizes. Overlap that is left alone, so that a pile's contacts do not flicker.
DEEP: Final = 0.025  # sizes. More is not fit for sleep, and is on the way through a one-way wall.
SINK: Final = 0.07  # sizes. The most that the solver lets a contact give.
SKIN: Final = 0.25  # sizes. What is this near is a neighbour, or is still following its curve.
CROWDED: Final = 12  # contacts. A ball that overlaps more, as on one spot, ignores the rest.

# Impacts that end

LANDING_HOP: Final = 0.00136  # sizes. A lower bounce is a landing: 0.08 m/s for a default ball.
ELASTIC_HOP: Final = 5e-7  # sizes. The same for an elastic ball, which should hardly ever land.
GENTLE_COSINE: Final = 0.9848074  # A wall's corner of up to 10 degrees is part of a curve.
GENTLE_SPEED: Final = 0.3  # sqrt(g size), times what restitution lacks. Slower is no impact.
PILED_SPEED: Final = 3.3  # The same between two bodies that already bear a load.
QUICK: Final = 0.02  # sizes. A body with less room than this between its impacts is rattling.
RATTLES: Final = 16.0  # So many quick impacts that are gentle, or are driven, make a contact.
WEDGED_RATTLES: Final = 256.0  # The same with no room at all: enough to leave a 1 degree corner.

# The length of a tick. Each angle is the tick times a rate of change.

MEAN_ANGLE: Final = 0.004  # rad, of an island's swings and orbits on average.
SPRING_ANGLE: Final = 0.015  # rad. Keeps a spring's period within 2e-5.
TURN_ANGLE: Final = 0.03  # rad, of the fastest swing, orbit or turning contact.
PILE_TICK: Final = 0.17  # sqrt(size / g). A loose body falls 1.4% of its size in it.

# Piles and sleep

PILE_CONTACTS: Final = 6.0  # So many new or surplus loaded contacts make an island a pile.
CALM_SPEED: Final = 0.01  # sqrt(g size). A piled body that is slower may sleep.
SLEEP_DELAY: Final = 30.0  # of the scene's steps, or half a second of play, that calm must last.
