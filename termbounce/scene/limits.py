"""The largest and smallest inputs that termbounce accepts."""

MAX_BALLS = 250_000  # bodies of every shape together
MAX_SEGMENTS = 50_000  # arcs, pegs and the segments of walls and gates together
MAX_LINKS = 10_000
MAX_JOINTS = 10_000
MAX_CORNERS = 64  # of a polygon
MAX_RAIL_POINTS = 1_000
MAX_PULLEYS = 100  # that one string runs over
MAX_ATTRACTING = 500  # balls, where they attract each other
MIN_EMITTER_RATE = 0.001  # balls/s
MAX_EMITTER_RATE = 10_000.0  # balls/s

MIN_WORLD_SIZE = 0.01  # m
MAX_WORLD_SIZE = 10_000.0  # m
MIN_RADIUS = 0.001  # m
MAX_RADIUS = 1_000.0  # m
MIN_MASS = 1e-9  # kg
MAX_MASS = 1e12  # kg
MAX_SPEED = 100_000.0  # m/s
MAX_SPIN = 100_000.0  # rad/s
MAX_ACCELERATION = 1_000.0  # m/s^2, for gravity and deceleration
MAX_DAMPING = 1_000.0  # 1/s
MAX_FRICTION = 10.0  # also bounds rolling resistance
MAX_AIR_DRAG = 1e6  # kg/m
MAX_ATTRACTION = 1e12  # m^3/(kg s^2)
MAX_PULL = 1e12  # m^3/s^2
MIN_INERTIA = 0.01  # I / (m r^2); no body within the radius passes a hoop's 1
MAX_ANGLE = 3_600.0  # degrees

MAX_FORCE = 1e60  # N, and N m
MIN_STRENGTH = 1e-60  # N
RAIL_TOLERANCE = 0.05  # the share of its reach by which a body's centre may miss its rail
FLATTEST = 1e-6  # a polygon's area over its reach squared

MIN_LINK_LENGTH = 0.001  # m
MAX_LINK_LENGTH = 100_000.0  # m
REACH_TOLERANCE = 0.01  # the share of its length by which a rod or a string may miss its ends
MIN_STIFFNESS = 1e-9  # N/m
MAX_STIFFNESS = 1e15  # N/m, and N s/m of damping
MAX_SPRING_RATE = 20_000.0  # 1/s: sqrt(stiffness / mass), and damping / mass
MIN_PERIOD = 0.001  # s
MAX_SURFACE_SPEED = 1_000.0  # m/s, of a moving surface's fastest point, and of a kick
MAX_SURFACE_SPIN = 1_000.0  # rad/s

LARGEST = 1e100  # of a param
MIN_TIME_SCALE = 1e-18  # s
MAX_TIME_SCALE = 1e15  # s
MAX_SCORE = 1_000_000_000

MAX_TRAILS = 600.0  # s
MIN_ZOOM = 1 / 16
MAX_ZOOM = 1_000.0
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
