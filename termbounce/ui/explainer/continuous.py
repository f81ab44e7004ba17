"""The stages of an impact that is solved at its exact instant, with a surface or another ball."""

import cmath
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from termbounce.physics.records import Bounce, Event
from termbounce.ui.explainer.stages import (
    ARROW_RADII,
    NOISE,
    REBOUND,
    Circle,
    Collider,
    Line,
    Mark,
    Number,
    Role,
    Stage,
    arrow,
    arrow_scale,
    cleaned,
    forward_of,
    resolved,
    split,
)

TIME_DIGITS = 10
FRAME_NOISE = 1e-9  # frames; an impact so soon after one belongs to the step that ends with it
MAX_SIZE_RATIO = 3  # of a much larger ball, only a part about this size is shown
LEAST_SHIFT = 0.04  # radii; an outline moved by less would only blur the ball's own
SPIN_SWEEP = 4.0  # rad; the arc that stands for the fastest spin
SPIN_PIECES = 12
SPIN_IN, SPIN_OUT = 0.4, 0.7  # the radii of those arcs, as shares of the ball's


class Party(NamedTuple):
    """One ball's side of the impact."""

    body: Collider
    at: complex
    velocity_in: complex
    velocity_out: complex
    spin_in: float
    spin_out: float

    def velocity_at(self, point: complex, velocity: complex, spin: float) -> complex:
        """Of its point of contact. A ball's spin only makes its rim slip, and is counted apart."""
        return velocity + 1j * spin * (point - self.at) if self.body.rim else velocity

    def energy(self, velocity: complex, spin: float) -> float:
        body = self.body
        return body.mass * (abs(velocity) ** 2 + body.inertia * (body.radius * spin) ** 2) / 2


class Solved:
    """Velocities across and along the contact are the first ball's, as seen from what it hit."""

    def __init__(
        self, event: Event, bounce: Bounce, bodies: list[Collider], since: float, frame: float
    ) -> None:
        """`since` is when the path that led here began: a frame's start, or an earlier impact."""
        assert event.normal is not None and event.impulse is not None
        self.event, self.bounce, self.since, self.frame = event, bounce, since, frame
        self.normal, self.impulse = event.normal, event.impulse
        self.parties = _parties(event, bounce, bodies)
        self.ball, self.is_pair = self.parties[0], len(bodies) == 2
        self.is_off_centre = any(body.rim for body in bodies)
        self.contact = self.ball.at - self.ball.body.radius * self.normal
        if self.ball.body.rim:
            self.contact = bounce.point
        before = [p.velocity_at(self.contact, p.velocity_in, p.spin_in) for p in self.parties]
        after = [p.velocity_at(self.contact, p.velocity_out, p.spin_out) for p in self.parties]
        self.closing = before[0] - (before[1] if self.is_pair else bounce.surface_velocity)
        self.parting = after[0] - (after[1] if self.is_pair else bounce.surface_velocity)
        self.forward = forward_of(self.closing, self.normal)
        radii = [body.radius for body in bodies]
        self.size = min(max(radii), MAX_SIZE_RATIO * min(radii))
        velocities = [v for each in self.parties for v in (each.velocity_in, each.velocity_out)]
        self.scale = arrow_scale(self.size, self.closing, self.parting, *velocities)
        self.outlines = [each.body.outline(each.at) for each in self.parties]
        # Each ball's arrows start in the middle of the part of it that is shown.
        self.parts = [
            Circle(each.at, radius)
            if self.is_off_centre
            else Circle(
                self.contact + side * min(radius, self.size) * self.normal, min(radius, self.size)
            )
            for side, radius, each in zip((1, -1), radii, self.parties, strict=False)
        ]
        self.hub = self.contact if self.is_off_centre else self.parts[0].centre

    def stages(self) -> list[Stage]:
        return [
            self._instant(),
            self._normal(),
            *([self._lever()] if self.is_off_centre else []),
            self._restitution(),
            self._friction(),
            self._result(),
            self._momentum(),
        ]

    def _instant(self) -> Stage:
        time = self.event.t
        last_frame = math.floor(time / self.frame - FRAME_NOISE) * self.frame if time else 0.0
        marks: list[Mark] = [*self._named_outlines()]
        ways_in: list[Mark] = []
        for each, part in zip(self.parties, self.parts, strict=True):
            way_in = each.velocity_in * self.scale
            ways_in.append(arrow(part.centre - way_in, way_in, Role.IN))
            for when, role, label in (
                (
                    max(self.since, last_frame),
                    Role.FAINT,
                    "last frame" * (self.since <= last_frame),
                ),
                (last_frame + self.frame, Role.FAULT, "if unchecked"),
            ):
                if abs(shift := each.velocity_in * (when - time)) > LEAST_SHIFT * part.radius:
                    label = "" if self.is_pair else label
                    outline = each.body.outline(each.at + shift, each.spin_in * (when - time))
                    marks.append(outline._replace(role=role, label=label, is_dashed=True))
        frame = [*self.parts, *ways_in] if self.is_pair else [*marks, *ways_in]
        gap = "the gap between them" if self.is_pair else "its gap to the surface"
        return Stage(
            "Instant",
            f"The path is known ahead, so the time at which {gap} is zero is the root of an"
            " equation. Time stops there, between two frames, and nothing sinks in.",
            [
                Number("last frame", last_frame, "s", Role.FAINT, TIME_DIGITS),
                Number("impact", time, "s", Role.PLAIN, TIME_DIGITS),
                Number("next frame", last_frame + self.frame, "s", Role.FAULT, TIME_DIGITS),
                *(Number(f"{self._whose(each)}centre", each.at, "m") for each in self.parties),
            ],
            [*marks, *ways_in],
            frame,
        )

    def _normal(self) -> Stage:
        across, along = resolved(self.closing, self.normal)
        if self.is_off_centre:
            caption = "The point that touches moves with the spin too. Its velocity"
            caption += ", as seen from what it hits," * bool(
                self.is_pair or self.bounce.surface_velocity
            )
        elif self.is_pair:
            caption = "The normal joins the two centres. The velocity of A, as seen from B,"
        else:
            caption = "The normal points from the contact to the centre. The velocity"
            caption += ", as seen from the moving surface," if self.bounce.surface_velocity else ""
        reach = ARROW_RADII * self.size
        tangent = [self.contact + side * reach * self.normal for side in (1j, -1j)]
        return Stage(
            "Normal",
            f"{caption} is split into a part across the contact and a part along it.",
            [
                Number("contact", self.contact, "m"),
                Number("normal", self.normal),
                Number("velocity", self.closing, "m/s", Role.IN),
                Number("across", across, "m/s", Role.ACROSS),
                Number("along", self.forward * along, "m/s", Role.ALONG),
            ],
            [
                Line(tangent, is_dashed=True),
                *self._named_outlines(),
                *self._split_in(),
                arrow(self.hub, 1.4 * self.normal * self.size, Role.PLAIN, "normal"),
            ],
            self._split_frame(),
            "across = velocity · normal",
        )

    def _lever(self) -> Stage:
        numbers, marks, give = [], [*self._named_outlines()], 0.0
        for each, side in zip(self.parties, (1, -1), strict=False):
            body, whose = each.body, self._whose(each)
            along, lever = resolved(each.at - self.contact, self.normal)
            inertia = body.mass * body.inertia * body.radius**2
            give += 1 / body.mass + lever**2 / inertia
            foot = self.contact + along * self.normal
            if body.rim:
                numbers.append(Number(f"{whose}lever arm", abs(lever), "m", Role.FAULT))
                numbers.append(Number(f"{whose}inertia I", inertia, "kg m²"))
                turning = side * lever * self.impulse  # anticlockwise
                numbers.append(Number(f"{whose}arm×impulse", turning, "N m s", Role.FAULT))
                marks.append(Line((self.contact, foot), is_dashed=True))
                marks.append(Line((foot, each.at), Role.FAULT, "arm" * bool(lever)))
        marks.append(arrow(self.contact, 0.7 * self.size * self.normal, Role.ACROSS, "impulse"))
        return Stage(
            "Lever",
            "The impulse's line misses the centre of mass by the lever arm. So it turns the body"
            " too, and the point gives way as a smaller mass would, if nothing"
            " holds it.",
            [
                *numbers,
                Number("mass felt", 1 / give, "kg", Role.OUT),
                Number("impulse", self.impulse, "N s", Role.ACROSS),
            ],
            marks,
            [*self.parts, marks[-1]],
            "1 / felt = sum of 1/m + arm²/I" if self.is_pair else "1 / felt = 1/m + arm²/I",
        )

    def _restitution(self) -> Stage:
        bounce, at = self.bounce, self.hub
        across_in, _ = resolved(self.closing, self.normal)
        across_out, _ = resolved(self.parting, self.normal)
        caption = (
            "An impulse along the normal reverses the part across. The restitution is the share"
            " of it that is kept."
        )
        formula = REBOUND
        if bounce.kick:
            caption += " A bumper adds its kick."
            formula += " + kick"
        expected = bounce.kick - bounce.restitution * across_in
        if abs(across_out - expected) > 1e-6 * abs(across_in):
            caption += " Here other contacts or links have a say too, or the bounce is too small."
            formula = ""
        return Stage(
            "Restitution",
            caption,
            [
                Number("across, in", across_in, "m/s", Role.IN),
                Number("restitution", bounce.restitution),
                *([Number("kick", bounce.kick, "m/s")] if bounce.kick else []),
                Number("across, out", across_out, "m/s", Role.OUT),
                *(Number(f"{self._whose(p)}mass", p.body.mass, "kg") for p in self.parties),
                Number("impulse", self.impulse, "N s", Role.ACROSS),
            ],
            [
                *self.outlines,
                arrow(at, across_in * self.scale * self.normal, Role.IN, "across, in", True),
                arrow(at, across_out * self.scale * self.normal, Role.OUT, "across, out"),
            ],
            self._split_frame(),
            formula,
        )

    def _friction(self) -> Stage:
        bounce, tangent = self.bounce, 1j * self.normal
        balls = [each for each in self.parties if not each.body.rim]
        rims_in = sum(each.spin_in * each.body.radius for each in balls)
        rims_out = sum(each.spin_out * each.body.radius for each in balls)
        speed = abs(self.closing) + abs(rims_in)
        slip_in = cleaned(resolved(self.closing, self.normal)[1] - rims_in, speed)
        slip_out = cleaned(resolved(self.parting, self.normal)[1] - rims_out, speed)
        rub = cleaned(bounce.friction_impulse, self.impulse)
        if not rub:
            outcome = "Here nothing slips." if bounce.friction else "Here there is no friction."
        elif slip_out:
            outcome = "Here it is at that limit, and it slides on."
        else:
            outcome = "Here less is enough: it grips."
        marks: list[Mark] = []
        fastest = max(abs(spin) for each in self.parties for spin in (each.spin_in, each.spin_out))
        for each, part in zip(self.parties, self.parts, strict=True) if fastest else ():
            if each.body.rim:  # the disc of the same inertia
                part = Circle(part.centre, part.radius * math.sqrt(2 * each.body.inertia))
            marks += _spin_arrow(part, SPIN_IN, each.spin_in / fastest, Role.IN)
            marks += _spin_arrow(part, SPIN_OUT, each.spin_out / fastest, Role.OUT)
        if slip_in:
            forward = math.copysign(self.size, slip_in) * tangent
            beside = self.contact - 0.15 * self.size * self.normal * (not self.is_pair)
            marks.append(arrow(beside, 1.3 * forward, Role.ALONG, "slip", dashed=True))
            marks.append(arrow(beside, -1.3 * forward * bool(rub), Role.FAULT, "friction"))
        return Stage(
            "Friction",
            f"Friction rubs against the slip of the contact, up to a limit. {outcome}"
            + (" That changes the spin." if rub and self.ball.body.rolls else ""),
            [
                Number("slip, in", self.forward * slip_in, "m/s", Role.ALONG),
                Number("friction", bounce.friction),
                Number("limit", bounce.friction * self.impulse, "N s"),
                Number("rub", self.forward * rub, "N s", Role.FAULT),
                Number("slip, out", self.forward * slip_out, "m/s", Role.ALONG),
                *self._in_and_out("spin ", "rad/s", lambda p: (p.spin_in, p.spin_out)),
            ],
            [*self._named_outlines(), *marks],
            [*self.parts, *marks],
            "limit = friction × impulse",
        )

    def _result(self) -> Stage:
        before = sum(each.energy(each.velocity_in, each.spin_in) for each in self.parties)
        after = sum(each.energy(each.velocity_out, each.spin_out) for each in self.parties)
        change = cleaned(after - before, before)
        return Stage(
            "Result",
            "The two impulses give the new velocity, and the rest of the frame is spent on the new"
            " path. The energy is that of motion and spin.",
            [
                *self._in_and_out("", "m/s", lambda p: (p.velocity_in, p.velocity_out)),
                Number("energy in", before, "J", Role.IN),
                Number("energy out", after, "J", Role.OUT),
                Number("gained" if change > 0 else "lost", abs(change), "J", Role.FAULT),
            ],
            [*self._named_outlines(), *self._velocities()],
            [*self.parts, *self._velocities()],
            "energy = m v² / 2 + I ω² / 2",
        )

    def _momentum(self) -> Stage:
        before = [each.body.mass * each.velocity_in for each in self.parties]
        after = [each.body.mass * each.velocity_out for each in self.parties]
        push = complex(self.impulse, self.bounce.friction_impulse) * self.normal
        unexplained = sum(after) - sum(before) - (0 if self.is_pair else push)
        is_balanced = abs(unexplained) <= 1e-6 * sum(map(abs, before + after))
        scale = arrow_scale(self.size, *before, *after, push)
        start = self.ball.at
        # Arrows that would lie on one line are set side by side.
        widest = max(abs(resolved(momentum, self.normal)[1]) for momentum in before + after)
        is_head_on = widest * scale <= 0.25 * self.size
        aside = 0.25j * self.size * self.normal * is_head_on
        if self.is_pair:
            caption = (
                "What one gains, the other loses. Laid tip to tail, the two momenta reach the"
                " same total before and after."
            )
            numbers = [
                Number(f"{whose} {when}", momentum, "N s", role)
                for when, both, role in (("in", before, Role.IN), ("out", after, Role.OUT))
                for whose, momentum in zip(("A", "B", "total"), (*both, sum(both)), strict=True)
            ]
            formula = "A in + B in = A out + B out"
            marks = [
                *_chain(start + aside, before, scale, Role.IN, "in"),
                *_chain(start - aside, after, scale, Role.OUT, "out"),
                arrow(start, sum(before) * scale, Role.PLAIN, "total", dashed=True),
            ]
        else:
            caption = (
                "The momentum, mass times velocity, changes by just the impulse. The opposite"
                " impulse goes into whatever holds the surface."
            )
            numbers = [
                Number("in", before[0], "N s", Role.IN),
                Number("impulse", push, "N s", Role.ACROSS),
                Number("out", after[0], "N s", Role.OUT),
            ]
            formula = "out = in + impulse"
            marks = [
                arrow(start, before[0] * scale, Role.IN, "in"),
                arrow(start + 2 * aside, after[0] * scale, Role.OUT, "out"),
                *_halved(start + aside + before[0] * scale, push * scale, Role.ACROSS, "impulse"),
            ]
        if not is_balanced:
            caption = "Links or other contacts pushed at the same instant, so they share in this."
            numbers.append(Number("from those", unexplained, "N s", Role.FAULT))
            formula = ""
        return Stage("Momentum", caption, numbers, marks, formula=formula, is_in_world=False)

    def _in_and_out(
        self, what: str, unit: str, values_of: Callable[[Party], tuple[complex, complex]]
    ) -> Iterator[Number]:
        for party in self.parties:
            label, (before, after) = self._whose(party) + what, values_of(party)
            yield Number(f"{label}in", before, unit, Role.IN)
            yield Number(f"{label}out", after, unit, Role.OUT)

    def _whose(self, party: Party) -> str:
        return ("A " if party is self.ball else "B ") if self.is_pair else ""

    def _named_outlines(self) -> list[Mark]:
        return [
            outline._replace(label=self._whose(each).strip())
            for outline, each in zip(self.outlines, self.parties, strict=True)
        ]

    def _split_in(self) -> list[Mark]:
        return split(self.hub, self.closing, self.normal, self.scale, Role.IN, "in")

    def _split_frame(self) -> list[Mark]:
        outward = max(resolved(self.parting, self.normal)[0] * self.scale, 1.4 * self.size)
        return [*self.parts, *self._split_in(), arrow(self.hub, outward * self.normal, Role.OUT)]

    def _velocities(self) -> list[Mark]:
        """Each ball's way in ends at its centre, and its way out starts there."""
        marks: list[Mark] = []
        for each, (at, *_) in zip(self.parties, self.parts, strict=True):
            if way_in := each.velocity_in * self.scale:
                marks.append(Line((at, at - way_in), Role.IN, "in", is_dashed=True))
            marks.append(arrow(at, each.velocity_out * self.scale, Role.OUT, "out"))
        return marks


def _parties(event: Event, bounce: Bounce, bodies: list[Collider]) -> list[Party]:
    velocities = event.velocity_in, event.velocity_out
    parties = [Party(bodies[0], event.position, *velocities, bounce.spin_in, bounce.spin_out)]
    if bounce.other_position is not None:
        velocities = event.other_velocity_in or 0j, event.other_velocity_out or 0j
        spins = bounce.other_spin_in or 0.0, bounce.other_spin_out or 0.0
        at, touching = bounce.other_position, bodies[0].radius + bodies[1].radius
        if event.normal and abs(event.position - at) > 2 * touching:
            at = event.position - touching * event.normal  # they met across a wrapping edge
        parties.append(Party(bodies[1], at, *velocities, *spins))
    # A ball that was stopped dead is left with the rounding of the speeds that stopped it.
    speed = max(abs(each.velocity_in) + abs(each.velocity_out) for each in parties)
    return [
        each._replace(
            velocity_in=_rounded(each.velocity_in, speed),
            velocity_out=_rounded(each.velocity_out, speed),
            spin_in=cleaned(each.spin_in, speed / each.body.radius),
            spin_out=cleaned(each.spin_out, speed / each.body.radius),
        )
        for each in parties
    ]


def _rounded(velocity: complex, speed: float) -> complex:
    return complex(cleaned(velocity.real, speed), cleaned(velocity.imag, speed))


def _spin_arrow(part: Circle, share: float, spin: float, role: Role) -> list[Mark]:
    """An arc about the centre, as long as the spin is fast. `spin` is from -1 to 1."""
    turns = (SPIN_SWEEP * spin * (piece / SPIN_PIECES - 0.5) for piece in range(SPIN_PIECES + 1))
    points = [part.centre + cmath.rect(share * part.radius, math.pi / 2 + t) for t in turns]
    return [Line(points, role, has_head=True)] if abs(spin) > NOISE else []


def _chain(
    start: complex, momenta: list[complex], scale: float, role: Role, when: str
) -> list[Mark]:
    first, second = (momentum * scale for momentum in momenta)
    return [
        *_halved(start, first, role, f"A {when}"),
        *_halved(start + first, second, role, f"B {when}"),
    ]


def _halved(tail: complex, vector: complex, role: Role, label: str) -> list[Mark]:
    """An arrow with its label half way along, since its tip meets another."""
    return (
        [arrow(tail, vector, role), Line((tail, tail + vector / 2), role, label)] if vector else []
    )
