"""The largest and smallest inputs that termbounce accepts."""

MAX_BALLS = 250_000
MAX_SEGMENTS = 50_000  # wall segments and pegs together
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

MIN_STEP_RATE = 1.0  # steps/s
MAX_STEP_RATE = 100_000.0  # steps/s

MAX_SOURCES = 1_000  # of swarms, of emitters and of drains, each
MAX_WHOLE_NUMBER = 2**63 - 1  # for seeds and an emitter's limit
MAX_NAME_LENGTH = 200  # characters, for names, colours and the title
MAX_DESCRIPTION_LENGTH = 2_000  # characters

MAX_FILE_SIZE = 50_000_000  # bytes: 200 for each of the most balls
MAX_NESTING = 8  # levels of brackets or of dotted keys; the format itself needs four

MIN_FRAME_RATE = 0.1  # frames/s
MAX_FRAME_RATE = 240.0  # frames/s
MIN_BANDWIDTH = 1.0  # kbit/s
MAX_BANDWIDTH = 1e7  # kbit/s
MIN_CELL_ASPECT = 0.5
MAX_CELL_ASPECT = 4.0
MAX_DURATION = 1e6  # s, for a run and for the time between its samples
