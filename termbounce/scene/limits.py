"""The largest and smallest inputs that termbounce accepts."""

MAX_BALLS = 250_000
MAX_SEGMENTS = 50_000  # wall segments and pegs together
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
