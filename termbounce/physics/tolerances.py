"""Every tolerance and work budget of the physics, with its unit and its reason."""

import math

# Touching

TOUCH = 1e-7  # m. A gap this small is a contact: far above rounding, far below anything seen.
ROOT_GAP = 1e-11  # m. The search for an instant of impact ends this near to the surface.
ROOT_STEPS = 12  # The search triples its digits at each step; only a graze needs more than four.
OVERRUN = 1e-9  # m. A ball leaves a wall this far past its end, so rounding cannot put it back.
CREEP_SPEED = 1e-10  # m/s. Slower than this is rounding, not motion.
CREEP_ACCELERATION = 1e-9  # m/s^2. Likewise.
STRAIGHT = 1e-6  # rad. Directions this close are the same one, rounded differently.
EMITTER_ROUNDING = 1e-9  # balls. One that is due just as a step ends belongs to the next.
INSTANT = 1e-12  # s. The least time to divide by.

# Coming to rest. A share is of the speed that gravity gives in one step.

LANDING_SHARE = 0.5  # A slower rebound is over within half a step: the ball lands.
ELASTIC_LANDING_SHARE = 0.01  # Fifty elastic hops a step become a slide, at the same speed.
LEAST_IMPACT_SPEED = 1e-6  # m/s. Ends inelastic collapse where no gravity sets a scale.
DAMPED_STOP_SPEED = 1e-6  # m/s. Damping alone would never reach zero.
LEAST_SLIDE = 0.05  # steps. The shortest slide on a peg or a wall's end, so that time moves on.
GENTLE_TURN = math.radians(10.0001)  # rad. A joint up to 10 degrees is part of a curve.
TYPED_ANGLE = 0.005  # rad. A new ball this near to parallel with its wall was meant to be.
FOLLOWING_GAP = 0.5  # radii. How far a ball may lift off a curve and still be following it.

# Balls that have no room to move

STALL_DISTANCE = 1e-5  # m. An event this near to the last one made no headway.
STALL_LIMIT = 256  # Bounces without headway. Enough to come back out of a 1 degree corner.
LANDING_STALLS = 64  # Added for a landing. A ball in a V lands on each side in turn for ever.

# The work of one step. A ball with more to do than these allow waits for the next.

MAX_ROUNDS = 2_000  # Rounds of events: about half a second.
LEAST_ROUNDS = 64  # For each piece of a step, however many pieces share them.
FORECASTS_PER_ROUND = 2_000  # Pairs, on average. Bounds the time and memory of busy rounds.
FORECASTS_PER_BALL = 200  # On top of those.
FORECASTS_PER_LEG = 8  # What a new leg costs, in pairs.
WAITING_GROUP = 128  # Balls. Up to so many neighbours wait with one that has to.
INELASTIC_ROUNDS = (5, 24, 200)  # Of impacts between balls: always; if few; and for a lone shock.
INELASTIC_IMPACTS = 150  # In a step. More than this is not few.
LEADING_SHARE = 0.25  # Of the fastest closing speed. A faster impact is part of the shock.
FEW_LEADING = 3  # Impacts at once. More are a pile forming, not a shock.
MAX_DISCRETE_WALLS = 8  # That a discrete ball is moved out of in one step.
MAX_PAIRS = 300_000  # Candidates. Past this, balls in an overfull strip see only some of it.
FULL_STRIP = 64  # Balls in three cells of the grid. Only balls on top of each other make more.

# Letting balls that meet nothing skip most of the step

COASTING_BALLS = 1_000  # With fewer in the world, sorting them out costs more than it saves.
BUSY_SHARE = 0.6  # Of the balls. Likewise, if more than this may meet something.

# Taking a step in pieces

LONGEST_PIECE = 1 / 16  # s. Piles need short steps, and events are cheaper in them.
MAX_DAMPING_PER_STEP = 0.25  # damping * dt. Keeps terminal velocity within 0.3%.
MAX_WRAP_TRAVEL = 0.125  # World sizes a step, so that the nearest copy of a ball stays the nearest.
USUAL_PAIRS = 10_000  # Candidate pairs that cost about as much as one more piece.
USUAL_PAIRS_PER_BALL = 8  # Likewise.
PIECE_OVERHEAD = 500  # Balls. What a piece costs before it has any.
SUBSTEP_WORK = 200_000  # Balls times pieces: about a second.
LEAST_SUBSTEPS = 16  # That even the largest scene may take.

# Piles

SLOP = 0.01  # radii. Overlap that is left alone, so that a pile's contacts do not flicker.
RESTING_OVERLAP = 0.03  # radii. A pile with more does not fall asleep.
CONTACT_MARGIN = 0.05  # radii. Balls this near may be pushed together within the step.
DEEP_OVERLAP = 0.2  # radii. Deeper than this was spawned or squeezed there: it is not an impact.
PUSH_SHARE = 0.5  # Of an overlap, removed in one step.
MAX_PUSH = 0.2  # radii a step, so that balls part gently.
CROWD = 48  # Loaded contacts. With more, piles absorb impacts instead of passing them on singly.
CROWD_SPREAD = 3  # Balls. How far the shock from a pile can travel into falling balls in a step.
MAX_CONTACTS = 8  # A ball, on average. Equal discs that do not overlap have three.
SOLVER_ITERATIONS = (40, 400)  # The least and the most that an unfinished solution is given.
ITERATIONS_PER_WEIGHT = 6  # More, for each ball's weight that a typical contact bears.
SOLVER_WORK = 240_000  # Contacts times iterations, so that a huge pile gets only the least.
SOLVED_SHARE = 3e-4  # Of a step's gravity. The solver stops when an iteration changes less.
FEW_CONTACTS = 12  # So few are solved right down to rounding.
PUSH_ITERATIONS = (6, 24)  # For overlaps below RESTING_OVERLAP, and above.
WALL_PASSES = 3  # Exact corrections against walls after the solver. Two settle a square corner.
ENERGY_ROUNDING = 1e-12  # Of a sum of energies. A smaller gain is rounding.
MAX_REFUND = 8.0  # Of an island's energy of motion. More would make speed out of rounding.

# Sleep

SLEEP_DELAY = 0.5  # s of calm. Longer than a slow ball takes to turn round.
SLEEP_CHECK_STEPS = 10  # Islands are costly to find and slow to change.
CALM_SHARE = 0.02  # Of sqrt(g * radius), the speed scale of a ball toppling from a pile.
GLIDE_SHARE = 0.02  # Of that. An island whose centre of mass is faster is going somewhere.
