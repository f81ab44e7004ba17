"""The figures that the sidebar lists. One that says nothing about the scene is left out."""

import math
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from termbounce.physics.arrays import Floats, Vectors
from termbounce.physics.simulation import Simulation
from termbounce.render.units import duration, pair, quantity, unit_for
from termbounce.sandbox.gravity import Gravity
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.series import NOISE, motion_of
from termbounce.scene.schema import BallTraits, Scene
from termbounce.terminal.meter import LinkStatus
from termbounce.text import fitted, significant

ARROWS = "↓↘→↗↑↖←↙"  # by tilt, in steps of 45 degrees
ROOM_FOR_FOUR_FIGURES = 24  # columns
BALANCED = 1e-5  # of the strongest force on a body; a smaller net force is the solver's rounding
ESSENTIAL, USEFUL, MINOR = range(3)


class Fact(NamedTuple):
    label: str
    value: str
    rank: int = USEFUL  # in a low window, the highest are the first to go


def world_facts(sandbox: Sandbox, width: int) -> Iterator[Fact]:
    """The settings and the totals. `width` is the room for a value."""
    state, simulation = sandbox.state, sandbox.simulation
    ledger = simulation.ledger
    if state.gravity.strength or any(simulation.scene.world.gravity):
        yield from _gravity_facts(state.gravity, width)
    yield from _material_facts(sandbox)
    if state.method != "continuous":
        yield Fact("Method", state.method)
    if ledger.tunnelled:
        yield Fact("Tunnelled", f" {ledger.tunnelled:,}")
    yield Fact("Bodies" if simulation.balls.shape.any() else "Balls", f"{simulation.count:,}")
    if ledger.collisions:
        yield Fact("Impacts", f"{ledger.collisions:,}", MINOR)
    if simulation.count:
        yield Fact("Energy", quantity(simulation.kinetic() + simulation.potential(), "J", 4))
    yield Fact("Time", time_text(sandbox), ESSENTIAL)


def time_text(sandbox: Sandbox) -> str:
    step = sandbox.simulation.dt
    now, repeat = sandbox.shown_step * step, sandbox.repeats_at
    text = duration(now, step)
    if sandbox.is_resting:
        return f"{text} + rest"
    if repeat is None or now >= repeat + step:
        return text
    name, size = unit_for(repeat, "s")
    return f"{text} of {significant(repeat / size, 4)}" + f" {name}" * (name not in text.split())


def link_facts(link: LinkStatus) -> Iterator[Fact]:
    if link.is_limiting:
        kilobytes = fitted(link.bytes_per_second / 1000, 4, decimals=1)
        pictures = round(link.pictures_per_second, int(link.pictures_per_second < 10))
        yield Fact("Picture", f"{significant(pictures)} fps {kilobytes} kB/s", ESSENTIAL)
    if link.is_capped and link.cap:
        yield Fact("Capped", f"at {significant(link.cap)} kbit/s", ESSENTIAL)


def body_facts(simulation: Simulation, row: int, width: int) -> Iterator[Fact]:
    """The inspector's figures. `width` is the room for a value."""
    balls, digits = simulation.balls, 3 + (width >= ROOM_FOR_FOUR_FIGURES)
    position, mass = complex(balls.position[row]), float(balls.mass[row])
    velocities, angles, spins = motion_of(simulation, slice(row, row + 1))
    velocity, angle, spin = complex(velocities[0]), float(angles[0]), float(spins[0])
    force = _net(simulation.forces(int(balls.id[row])).values())
    inertia = mass * float(balls.inertia[row] * balls.radius[row] ** 2)
    yield Fact("Position", pair(position, "m", 4), ESSENTIAL)
    yield Fact("Velocity", pair(velocity, "m/s", digits), ESSENTIAL)
    yield Fact("Accel.", pair(force / mass, "m/s²", digits), ESSENTIAL)
    yield Fact("Net F", pair(force, "N", digits), ESSENTIAL)
    if angle or spin:
        yield Fact("Rotation", quantity(math.degrees(angle), "°", digits), ESSENTIAL)
        yield Fact("Spin", quantity(spin, "rad/s", digits), ESSENTIAL)
    turning = angular_momentum(position - pivot_of(simulation), mass * velocity, inertia * spin)
    yield Fact("Ang. mom", quantity(float(turning), "kg m²/s", digits), ESSENTIAL)
    yield Fact("Mass", quantity(mass, "kg", digits))
    kinetic = (mass * abs(velocity) ** 2 + inertia * spin**2) / 2
    if _has_shared_energy(simulation.scene):
        yield Fact("Kinetic", quantity(kinetic, "J", digits), ESSENTIAL)
    else:
        potential = -mass * (simulation.gravity.conjugate() * position).real
        yield Fact("Energy", quantity(kinetic + potential, "J", digits), ESSENTIAL)
    if not math.isnan(when := balls.impact_time[row]):
        speeds = complex(balls.impact_speed_in[row], balls.impact_speed_out[row])
        yield Fact("Impact", f"at {duration(when, simulation.dt / 10)}")
        yield Fact(" in, out", pair(speeds, "m/s", digits))


def angular_momentum(
    arm: complex | Vectors, momentum: complex | Vectors, spin: float | Floats
) -> Floats:
    """About a pivot. `spin` is the angular momentum about the far end of the arm."""
    total = spin + np.imag(np.conj(arm) * momentum)
    return np.where(abs(total) < NOISE * np.abs(arm * momentum), 0.0, total)


def pivot_of(simulation: Simulation) -> complex:
    """What angular momentum is taken about.

    The scene's one fixed centre; the centre of mass where bodies attract; or else the origin.
    """
    scene = simulation.scene
    anchors = {end for link in scene.link for end in link.ends if isinstance(end, tuple)}
    hinges = (joint for joint in scene.joint if joint.kind == "hinge" and len(joint.bodies) == 1)
    centres = {joint.position for joint in hinges if joint.position}
    centres |= anchors | {peg.position for peg in scene.peg if peg.pull}
    if not centres and scene.world.attraction:
        return simulation.center_of_mass() or 0j
    return complex(*centres.pop()) if len(centres) == 1 else 0j


def _net(forces: Collection[complex]) -> complex:
    net, least = sum(forces, 0j), BALANCED * max(map(abs, forces), default=0)
    return complex(*(part if abs(part) > least else 0 for part in (net.real, net.imag)))


def _material_facts(sandbox: Sandbox) -> Iterator[Fact]:
    state, simulation, law = sandbox.state, sandbox.simulation, sandbox.state.friction_law
    scene = simulation.scene
    sources = scene.sources
    laws = {"constant": simulation.balls.deceleration, "proportional": simulation.balls.damping}
    for n, name in enumerate(name for name in laws if name == law or laws[name].any()):
        yield Fact(" and" if n else "Friction", name)
    if any(source.air_drag for source in sources):
        yield Fact("Drag", "air")
    has_surface = scene.world.edges == "bounce" or bool(scene.wall or scene.arc)
    may_touch = (
        sandbox.is_touched or simulation.ledger.collisions or (has_surface and not scene.link)
    )
    if not (simulation.count and may_touch):
        return
    spawned = [state.traits] if sandbox.is_touched else []
    stated = [surface.friction for surface in scene.surfaces if surface.friction is not None]
    rubs = state.method != "discrete" and (simulation.gravity or law == "none")
    if any(frictions := [*state.friction, *stated]) and rubs:
        yield Fact("Friction" * (law == "none"), f"µ {_range_text(frictions)}", MINOR)
    balls = (each for each in sources or spawned if isinstance(each, BallTraits) and each.rolls)
    if rolling := {each.rolling_resistance for each in balls} - {0}:
        most = significant(max(rolling), 3)
        yield Fact("Rolling", f"resistance {'≤' * (len(rolling) > 1)}{most}")
    yield Fact("Bounce", _range_text(state.bounce), MINOR)


def _has_shared_energy(scene: Scene) -> bool:
    has_springs = any(link.kind == "spring" for link in scene.link)
    return has_springs or bool(scene.world.attraction) or any(peg.pull for peg in scene.peg)


def _range_text(values: Iterable[float]) -> str:
    low, high = significant(min(values), 3), significant(max(values), 3)
    return low if low == high else f"{low} to {high}"


def _gravity_facts(gravity: Gravity, width: int) -> Iterator[Fact]:
    arrow = ARROWS[round(gravity.tilt / 45) % len(ARROWS)] if gravity.strength else "·"
    size, unit = quantity(gravity.strength, "m/s²").split(" ", 1)
    texts = f"{arrow} {size} {unit} {gravity.name}", f"{arrow} {size} {gravity.name}"
    yield Fact("Gravity", texts[len(texts[0]) > width and unit == "m/s²"], ESSENTIAL)
    if gravity.tilt:
        side = "" if gravity.tilt == 180 else " right" if gravity.tilt > 0 else " left"
        yield Fact("Tilt", f"{significant(abs(gravity.tilt), 4)}°{side}")
