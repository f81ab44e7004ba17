"""The figures that the sidebar lists, as labels and values."""

import math
from collections.abc import Iterator

from termbounce.physics.simulation import STEP_RATE, Simulation
from termbounce.sandbox.gravity import Gravity
from termbounce.sandbox.sandbox import Sandbox
from termbounce.scene.schema import Scene
from termbounce.terminal.meter import LinkStatus
from termbounce.text import fitted, significant

ARROWS = "↓↘→↗↑↖←↙"  # by tilt, in steps of 45 degrees

Fact = tuple[str, str]


def world_facts(sandbox: Sandbox, width: int) -> Iterator[Fact]:
    """The settings and the totals. `width` is the room for a value."""
    state, simulation = sandbox.state, sandbox.simulation
    yield from _gravity_facts(state.gravity, width)
    yield "Drag", _drag_text(sandbox)
    yield "Friction", _range_text(*state.friction)
    yield "Bounce", _range_text(*state.bounce)
    method, tunnelled = state.method, simulation.ledger.tunnelled
    yield "Method", method
    if tunnelled or method != "continuous":
        yield "Tunnelled", f" {tunnelled:,}"
    yield "Balls", f"{len(simulation.balls):,}"
    yield "Impacts", f"{simulation.ledger.collisions:,}"
    yield "Energy", f"{fitted(simulation.kinetic() + simulation.potential(), 12)} J"
    yield "Time", time_text(sandbox)


def time_text(sandbox: Sandbox) -> str:
    seconds = f"{sandbox.shown_step / STEP_RATE:.2f} s"
    if sandbox.is_resting:
        return f"{seconds} + rest"
    repeat = sandbox.repeats_at
    if repeat is None or sandbox.shown_step > math.ceil(repeat * STEP_RATE):
        return seconds
    return f"{seconds} of {significant(repeat, 4)}"


def link_facts(link: LinkStatus) -> Iterator[Fact]:
    kilobytes = fitted(link.bytes_per_second / 1000, 4, decimals=1)
    pictures = significant(round(link.pictures_per_second, int(link.pictures_per_second < 10)))
    yield "Picture", f"{pictures} fps {kilobytes} kB/s"
    if link.is_capped and link.cap:
        yield "Capped", f"at {significant(link.cap)} kbit/s"


def ball_facts(simulation: Simulation, row: int, width: int) -> Iterator[Fact]:
    """The inspector's figures for one ball. `width` is the room for a value."""
    balls = simulation.balls
    position, velocity = complex(balls.position[row]), complex(balls.velocity[row])
    mass, radius, spin = float(balls.mass[row]), float(balls.radius[row]), float(balls.spin[row])
    kinetic = mass * (abs(velocity) ** 2 + float(balls.inertia[row]) * (radius * spin) ** 2) / 2
    potential = -mass * (simulation.gravity.conjugate() * position).real
    half = (width - len(",  m/s")) // 2
    decimals = 3 if half > 6 else 2

    def pair(first: float, second: float) -> str:
        return f"{fitted(first, half, decimals)}, {fitted(second, half, decimals)}"

    yield "Position", f"{pair(position.real, position.imag)} m"
    yield "Velocity", f"{pair(velocity.real, velocity.imag)} m/s"
    yield "Spin", f"{fitted(spin, 9, decimals)} rad/s"
    yield "Mass", f"{significant(mass, 4)} kg"
    if _has_shared_energy(simulation.scene):
        yield "Kinetic", f"{fitted(kinetic, 12, decimals)} J"
    else:
        yield "Energy", f"{fitted(kinetic + potential, 12, decimals)} J"
    if math.isnan(balls.impact_time[row]):
        yield "Impact", "none yet"
        return
    yield "Impact", f"at {balls.impact_time[row]:.3f} s"
    yield " in, out", f"{pair(balls.impact_speed_in[row], balls.impact_speed_out[row])} m/s"


def _drag_text(sandbox: Sandbox) -> str:
    law, scene = sandbox.state.friction_law, sandbox.scene
    if not any(source.air_drag for source in (*scene.ball, *scene.swarm, *scene.emitter)):
        return law
    return "air" if law == "none" else f"{law} + air"


def _has_shared_energy(scene: Scene) -> bool:
    has_springs = any(link.kind == "spring" for link in scene.link)
    return has_springs or bool(scene.world.attraction) or any(peg.pull for peg in scene.peg)


def _range_text(least: float, most: float) -> str:
    low, high = significant(least, 3), significant(most, 3)
    return low if low == high else f"{low} to {high}"


def _gravity_facts(gravity: Gravity, width: int) -> Iterator[Fact]:
    arrow = ARROWS[round(gravity.tilt / 45) % len(ARROWS)] if gravity.strength else "·"
    size = f"{arrow} {gravity.strength:.2f}"
    with_unit = f"{size} m/s² {gravity.name}"
    yield "Gravity", with_unit if len(with_unit) <= width else f"{size} {gravity.name}"
    if gravity.tilt:
        side = "" if gravity.tilt == 180 else " right" if gravity.tilt > 0 else " left"
        yield "Tilt", f"{significant(abs(gravity.tilt), 4)}°{side}"
