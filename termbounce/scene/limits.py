"""The largest and smallest inputs that termbounce accepts."""

MAX_BALLS = 250_000  # bodies of every shape together
MAX_SEGMENTS = 50_000  # arcs, pegs and the segments of walls and gates together
MAX_LINKS = 10_000
MAX_JOINTS = 10_000
MAX_CORNERS = 64  # of a polygon
MAX_RAIL_POINTS = 1_000
MAX_PULLEYS = 100  # that one string runs over
MAX_ATTRACTING = 500  # balls, where they attract each other

# Any quantity, in SI units. A product of a few of them still fits in a double.
SMALLEST = 1e-30
LARGEST = 1e30
MIN_MASS = 1e-60  # kg
MAX_MASS = 1e60  # kg; and the most of what goes with mass, such as a force or a stiffness
MAX_PARAM = 1e300

MAX_FRICTION = 10.0  # also bounds rolling resistance
MIN_INERTIA = 0.01  # I / (m r^2); no body within the radius passes a hoop's 1
MAX_ANGLE = 3_600.0  # degrees
MAX_SCORE = 1_000_000_000

# As shares of the world's longer side. A double has 16 digits.
FINEST = 1e-12  # the least length
FARTHEST = 1e6  # the greatest coordinate

REACH_TOLERANCE = 0.01  # the share of its length by which a rod or a string may miss its ends
RAIL_TOLERANCE = 0.05  # the share of its reach by which a body's centre may miss its rail
AT_TOLERANCE = 0.25  # the share of its reach by which a link may miss a body with no warning
FLATTEST = 1e-6  # a polygon's area over its reach squared

# In a second of play, which is time_scale simulated seconds.
MAX_CROSSINGS = 10_000.0  # of the world's shorter side, by a body
MAX_TRAVEL = 250_000.0  # m, if that is more, so that a small world needs no time_scale
MIN_TRAVELLED_SIDE = 0.01  # m; a world smaller than this does need one
MAX_SURFACE_CROSSINGS = 100_000.0  # by a moving surface's fastest point, or at a kick's speed
MAX_FALLS = 10_000.0  # sqrt(acceleration / that side), and sqrt(angular acceleration)
MAX_SPIN = 100_000.0  # rad
MAX_SPRING_RATE = 20_000.0  # sqrt(stiffness / mass), and damping / mass
MAX_EMITTER_RATE = 10_000.0  # balls
MAX_DAMPING = 1_000.0
MAX_SURFACE_RATE = 1_000.0  # radians, and periods

MIN_ZOOM = 1 / 16
MAX_ZOOM = 1e12
MIN_PLAY_SPEED = 0.02  # simulated seconds a second
MAX_PLAY_SPEED = 8.0

MIN_STEP_RATE = 1.0  # steps/s
MAX_STEP_RATE = 100_000.0  # steps/s

MAX_SOURCES = 1_000  # of params, swarms, emitters, drains and gates, each
MAX_WHOLE_NUMBER = 2**63 - 1  # for seeds, an emitter's limit and a surface's hits
MAX_NAME_LENGTH = 200  # characters, for names, colours and the title
MAX_DESCRIPTION_LENGTH = 2_000  # characters

MAX_FILE_SIZE = 50_000_000  # bytes: 200 for each of the most balls
MAX_TABLES = 500_000  # in a file; more than all the other limits allow
MAX_WORD_LENGTH = 999  # characters of a number or a bare key
MAX_EXPRESSION_LENGTH = 500  # characters
MAX_NESTING = 8  # levels of brackets or of dotted keys; the format itself needs four

MIN_FRAME_RATE = 0.1  # frames/s
MAX_FRAME_RATE = 240.0  # frames/s
MIN_BANDWIDTH = 1.0  # kbit/s
MAX_BANDWIDTH = 1e7  # kbit/s
MIN_CELL_ASPECT = 0.5
MAX_CELL_ASPECT = 4.0
MIN_STATS_INTERVAL = 0.01  # s
MAX_ROWS = 20_000_000  # of a run's table in Python, which is held in memory
MAX_RUNS = 10_000  # of a sweep
MAX_DURATION = 1e6  # s, for a run and for the time between its samples
