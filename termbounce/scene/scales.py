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
    Emitter,
    Law,
    Link,
    Motion,
    Peg,
    Surface,
    Table,
    Wall,
    WorldSettings,
)


def least_length(world: WorldSettings) -> float:
    return limits.FINEST * max(world.size)


def top_speed(world: WorldSettings) -> float:
    return limits.MAX_CROSSINGS * min(world.size) / world.time_scale


def top_acceleration(world: WorldSettings) -> float:
    return limits.MAX_FALLS**2 * min(world.size) / world.time_scale**2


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
    check_pace(speed, top_speed(world), f"{what} of {{}} m/s", world, keys)


def check_pace(
    value: float, most: float, what: str, world: WorldSettings, keys: Keys, power: int = 1
) -> None:
    """Refuse what is too quick. `what` has {} for the value, which goes as time to the -`power`."""
    if value > most:
        scale = world.time_scale
        problem = f"{what.format(f'{value:,.6g}')} is too quick for steps of {scale / 60:.3g} s"
        # The limit only keeps a step finite. A scene is fit to watch at a far slower pace.
        fitting = 10.0 ** math.floor(math.log10(scale * (most / value) ** (1 / power)) - 3)
        cure = (
            f"Keep it to {rounded(most, up=False):,.3g}, "
            f"or lower [world] time_scale, to {fitting:g} say."
        )
        raise SceneError(problem, keys=keys, cure=cure)


def _check_acceleration(value: float, world: WorldSettings, keys: Keys) -> None:
    check_pace(value, top_acceleration(world), "an acceleration of {} m/s^2", world, keys, 2)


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
    scale = world.time_scale
    if body.spin:
        check_pace(abs(body.spin), limits.MAX_SPIN / scale, "{} rad/s", world, (*keys, "spin"))
    if body.torque and not isinstance(body.torque, Law):
        rate, most = abs(body.torque) / body.actual_mass / body.gyration, limits.MAX_FALLS / scale
        check_pace(rate, most**2, "spinning up at {} rad/s^2", world, (*keys, "torque"), 2)
    if body.damping:
        most = limits.MAX_DAMPING / scale
        check_pace(body.damping, most, "{} a second", world, (*keys, "damping"))
    if isinstance(body, Emitter):
        most = limits.MAX_EMITTER_RATE / scale
        check_pace(body.rate, most, "{} a second", world, (*keys, "rate"))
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
    most = limits.MAX_SURFACE_CROSSINGS * min(world.size) / world.time_scale
    check_pace(surface.kick, most, "a kick of {} m/s", world, (*keys, "kick"))
    if surface.motion:
        _check_motion(surface.motion, _reach(surface), most, world, (*keys, "motion", "period"))


def _reach(surface: Surface) -> float:
    """How far from its pivot a surface goes, counting an arc as a whole circle."""
    if isinstance(surface, Peg | Arc):
        return math.dist(surface.position, surface.pivot) + surface.radius
    return max(math.dist(point, surface.pivot) for point in points_of(surface))


def _check_motion(
    motion: Motion, reach: float, most_speed: float, world: WorldSettings, keys: Keys
) -> None:
    fastest_progress = (math.pi if motion.drive == "swing" else 1) / motion.period
    spin = fastest_progress * abs(math.radians(motion.turn))
    speed = fastest_progress * math.hypot(*motion.shift) + spin * reach
    most_rate = limits.MAX_SURFACE_RATE / world.time_scale
    check_pace(speed, most_speed, "a motion at up to {} m/s", world, keys)
    check_pace(spin, most_rate, "a motion at up to {} rad/s", world, keys)
    check_pace(1 / motion.period, most_rate, "a motion of {} periods a second", world, keys)
