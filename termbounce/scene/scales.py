"""The limits that go with a world's size and its time scale.

A scene may have any scale. But a double cannot resolve what is far smaller than the world, and a
step would never end if far too much happened within it.
"""

import math

from termbounce.scene import limits
from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.kinds import points_of
from termbounce.scene.schema import (
    Arc,
    Ball,
    BodyTraits,
    Box,
    ConvexBody,
    Law,
    Link,
    Motion,
    Peg,
    Surface,
    Table,
    Wall,
    WorldSettings,
)

ROUNDING_ERROR = 1e-9


def least_length(world: WorldSettings) -> float:
    return limits.FINEST * max(world.size)


def rounded(bound: float, *, up: bool) -> float:
    """A bound to three digits, on the side that passes, for a cure to offer."""
    unit = 10.0 ** (math.floor(math.log10(bound)) - 2)
    return unit * (math.floor(bound / unit) + 1 if up else math.ceil(bound / unit) - 1)


def check_scales(table: Table, world: WorldSettings, keys: Keys) -> None:
    if not isinstance(table, Ball) or world.edges == "open":
        _check_places(table, world, keys)
    match table:
        case BodyTraits():
            _check_body(table, world, keys)
        case Wall() | Peg() | Arc():
            _check_surface(table, world, keys)
        case Link() if table.length is not None and table.kind != "spring":
            _check_length(table.length, world, (*keys, "length"), " Only a spring's may be 0.")
        case WorldSettings():
            _check_length(min(table.size), table, (*keys, "size"))
            _check_acceleration(math.hypot(*table.gravity), table, (*keys, "gravity"))


def check_speed(speed: float, world: WorldSettings, keys: Keys, what: str = "a speed") -> None:
    words = f"{what} of {speed:,.6g} m/s"
    side = min(world.size)
    _check_pace(speed / side, world.top_speed * world.time_scale / side, words, world, keys)


def _check_acceleration(value: float, world: WorldSettings, keys: Keys) -> None:
    words = f"an acceleration of {value:,.6g} m/s^2"
    _check_pace(math.sqrt(value / min(world.size)), limits.MAX_FALLS, words, world, keys)


def _check_pace(rate: float, most: float, what: str, world: WorldSettings, keys: Keys) -> None:
    """`rate` is how often it happens in a simulated second, and `most` in a second of play."""
    if rate * world.time_scale > most * (1 + ROUNDING_ERROR):
        problem = f"{what} is too quick for steps of {world.time_scale / 60:.3g} s"
        watchable = 10.0 ** round(-math.log10(rate))
        cure = f"Make it slower, or lower [world] time_scale, to {watchable:g} say."
        raise SceneError(problem, keys=keys, cure=cure)


def _check_length(length: float, world: WorldSettings, keys: Keys, remark: str = "") -> None:
    if length < least_length(world):
        problem = f"a double cannot resolve {length:g} m in a world of {max(world.size):g} m"
        least = rounded(least_length(world), up=True)
        cure = f"Give at least {least:g} m, or a smaller [world] size.{remark}"
        raise SceneError(problem, keys=keys, cure=cure)


def _check_places(table: Table, world: WorldSettings, keys: Keys) -> None:
    farthest = max((abs(each) for point in points_of(table) for each in point), default=0.0)
    if farthest > (most := limits.FARTHEST * max(world.size)):
        problem = f"a point {farthest:g} m away is too far from the world to compute with"
        raise SceneError(problem, keys=keys, cure=f"Keep x and y within {most:g} m.")


def _check_body(body: BodyTraits, world: WorldSettings, keys: Keys) -> None:
    if isinstance(body, ConvexBody):
        key = "size" if isinstance(body, Box) else "points"
        _check_length(min(body.size) if isinstance(body, Box) else body.reach, world, (*keys, key))
    else:
        _check_length(body.reach, world, (*keys, "radius"))
    if body.speed or any(body.velocity):
        key = "speed" if body.speed else "velocity"
        check_speed(math.hypot(*body.velocity) + body.speed, world, (*keys, key))
    if body.deceleration:
        _check_acceleration(body.deceleration, world, (*keys, "deceleration"))
    if any(body.force):
        force = math.hypot(*(part for part in body.force if not isinstance(part, Law)))
        _check_acceleration(force / body.actual_mass, world, (*keys, "force"))
    if spin := abs(body.spin):
        _check_pace(spin, limits.MAX_SPIN, f"{spin:,.6g} rad/s", world, (*keys, "spin"))
    if body.torque and not isinstance(body.torque, Law):
        gain = abs(body.torque) / body.actual_mass / body.gyration
        words = f"spinning up at {gain:,.6g} rad/s^2"
        _check_pace(math.sqrt(gain), limits.MAX_FALLS, words, world, (*keys, "torque"))
    for key, most in (("damping", limits.MAX_DAMPING), ("rate", limits.MAX_EMITTER_RATE)):
        if rate := getattr(body, key, 0):
            _check_pace(rate, most, f"{rate:,.6g} a second", world, (*keys, key))
    if world.attraction:
        _check_escape(world.attraction * body.actual_mass, body.reach, world, (*keys, "mass"))


def _check_escape(pull: float, radius: float, world: WorldSettings, keys: Keys) -> None:
    check_speed(math.sqrt(2 * pull / radius), world, keys, "its escape speed")


def _check_surface(surface: Wall | Peg | Arc, world: WorldSettings, keys: Keys) -> None:
    if isinstance(surface, Peg | Arc):
        _check_length(surface.radius, world, (*keys, "radius"))
        if surface.radius > (most := limits.FARTHEST * max(world.size)):
            problem = f"a radius of {surface.radius:g} m is too large for this world"
            raise SceneError(problem, keys=(*keys, "radius"), cure=f"Give at most {most:g} m.")
    if isinstance(surface, Peg) and surface.pull:
        _check_escape(surface.pull, surface.radius, world, (*keys, "pull"))
    if surface.kick:
        _check_surface_speed(surface.kick, "a kick of", world, (*keys, "kick"))
    if surface.motion:
        _check_motion(surface.motion, _reach(surface), world, (*keys, "motion", "period"))


def _check_surface_speed(speed: float, what: str, world: WorldSettings, keys: Keys) -> None:
    words = f"{what} {speed:,.6g} m/s"
    _check_pace(speed / min(world.size), limits.MAX_SURFACE_CROSSINGS, words, world, keys)


def _reach(surface: Surface) -> float:
    """How far from its pivot a surface goes, counting an arc as a whole circle."""
    if isinstance(surface, Peg | Arc):
        return math.dist(surface.position, surface.pivot) + surface.radius
    return max(math.dist(point, surface.pivot) for point in points_of(surface))


def _check_motion(motion: Motion, reach: float, world: WorldSettings, keys: Keys) -> None:
    fastest_progress = (math.pi if motion.drive == "swing" else 1) / motion.period
    spin = fastest_progress * abs(math.radians(motion.turn))
    speed = fastest_progress * math.hypot(*motion.shift) + spin * reach
    _check_surface_speed(speed, "a motion at up to", world, keys)
    for rate, unit in ((spin, "rad/s"), (1 / motion.period, "periods a second")):
        _check_pace(rate, limits.MAX_SURFACE_RATE, f"a motion of {rate:,.6g} {unit}", world, keys)
