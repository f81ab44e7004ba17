"""The stages of the discrete method: against a wall, at an edge, and straight through a wall."""

import cmath
import math

from termbounce.physics.records import Event, Mending
from termbounce.ui.explainer.stages import (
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

STEEPEST = 0.3  # of along over across; the way in and out of a steeper bounce would run together
FRAME_DOT = 0.04  # of a frame's jump: the radius of the ring that marks a centre at a frame
HATCHES = 15  # lines that shade the part of the ball that is in the wall
CLOSE_UP = 0.3  # radii; the least half width of a close-up, in which the rim still looks round
SIDES = {"x": "width", "y": "height"}
MOVE = ("vel += gravity * dt", "pos += vel * dt")
TEST = ("clear = (pos - on_wall).dot(normal)", "hit = abs(clear) < radius")


class Mended:
    """A ball that stepped into a wall or an edge, and was put right."""

    def __init__(
        self, event: Event, mending: Mending, ball: Collider, gravity: complex, frame: float
    ) -> None:
        assert event.normal is not None
        self.event, self.mending, self.normal = event, mending, event.normal
        self.radius, self.gravity, self.frame = ball.radius, gravity, frame
        self.wall = "edge" if mending.is_edge else "wall"
        self.axis = "x" if abs(self.normal.real) > abs(self.normal.imag) else "y"
        self.is_low = self.normal.real + self.normal.imag > 0  # the left edge, or the floor
        self.overshoot = mending.sunk - mending.mended  # h
        self.forward = forward_of(mending.velocity_sunk, self.normal)
        self.scale = arrow_scale(ball.radius, mending.velocity_sunk, event.velocity_out)

    def stages(self) -> list[Stage]:
        if self.mending.is_edge:
            return [self._move(), self._detect(), self._clamp(), self._flip(), self._true_path()]
        velocities = [self._correct(), self._split(), self._reflect()]
        return [self._move(), self._detect(), self._reposition(), *velocities]

    def _move(self) -> Stage:
        mending, travel = self.mending, self.mending.sunk - self.mending.before
        return Stage(
            "Move",
            "Each frame adds gravity to the velocity, and the velocity to the position, without"
            f" looking ahead. This frame's jump ends in the {self.wall}.",
            [
                Number("last frame", mending.before, "m", Role.FAINT),
                Number("this frame", mending.sunk, "m"),
                Number("velocity", mending.velocity_sunk, "m/s", Role.IN),
                Number("frame time", self.frame, "s"),
                Number("jump", abs(travel), "m", Role.IN),
            ],
            _two_frames(mending, self.radius),
            formula="jump = speed × frame time",
            code=MOVE,
        )

    def _detect(self) -> Stage:
        sunk, depth, radius = self.mending.sunk, self.mending.depth, self.radius
        deepest, along = sunk - radius * self.normal, f"pos.{self.axis}"
        clear = "(pos - on_wall).dot(normal)"
        if self.mending.is_edge:
            clear = along if self.is_low else f"{SIDES[self.axis]} - {along}"
        return Stage(
            "Detect",
            f"The centre is less than a radius clear of the {self.wall}, so the ball has hit it."
            " What is missing from the radius is how deep it has sunk.",
            [
                Number("radius", radius, "m"),
                Number(f"centre to {self.wall}", radius - depth, "m", Role.ACROSS),
                Number("depth", depth, "m", Role.FAULT),
            ],
            [
                Circle(sunk, radius),
                *self._shading(),
                Line((sunk, deepest + depth * self.normal), Role.ACROSS),
                Line((deepest + depth * self.normal, deepest), Role.FAULT, "depth"),
            ],
            self._close_up(),
            f"depth = radius − centre to {self.wall}",
            code=(f"clear = {clear}", "depth = radius - clear", "hit = depth > 0"),
        )

    def _reposition(self) -> Stage:
        mending, overshoot = self.mending, self.overshoot
        _, sideways = resolved(overshoot, _unit(mending.velocity_sunk))
        across, along = resolved(overshoot, self.normal)
        caption = (
            "The ball was on the wall when the frame began, so there is no first touch to go back"
            " to. It is pushed straight out. Call that path h."
            if sideways
            else "The ball goes back the way it came, to where it first touched. Call that path h."
        )
        numbers = [
            Number("depth", mending.depth, "m", Role.FAULT),
            Number("angle to wall", math.degrees(math.atan2(-across, abs(along))), "degrees"),
            Number("length of h", abs(overshoot), "m", Role.OUT),
            Number("from", mending.sunk, "m", Role.FAINT),
            Number("back to", mending.mended, "m"),
        ]
        formula = "length of h = depth / sin(angle)"
        way_back = ("closing = -vel.dot(normal)", "h = vel * (depth / closing)")
        code = (*(["h = normal * -depth"] if sideways else way_back), "pos -= h")
        marks = self._way_back("h")
        return Stage("Reposition", caption, numbers, marks, self._close_up(), formula, code=code)

    def _clamp(self) -> Stage:
        limit = "radius" if self.is_low else f"{SIDES[self.axis]} - radius"
        return Stage(
            "Clamp",
            "At an edge one coordinate is simply set to the nearest that is allowed. The ball"
            " lands on a spot that its path may never have crossed.",
            [
                Number("from", self.mending.sunk, "m", Role.FAINT),
                Number("clamped to", self.mending.mended, "m"),
                Number("moved by", abs(self.overshoot), "m", Role.OUT),
            ],
            self._way_back("clamp"),
            self._close_up(),
            code=("if hit:", f"    pos.{self.axis} = {limit}"),
        )

    def _flip(self) -> Stage:
        return self._reflect()._replace(
            title="Flip",
            caption=f"An edge lies along an axis, so only v{self.axis} changes. It is flipped, and"
            " multiplied by the restitution.",
            code=("if hit:", f"    vel.{self.axis} *= -restitution"),
        )

    def _correct(self) -> Stage:
        sunk, corrected = self.mending.velocity_sunk, self.mending.velocity_corrected
        at, aside = self.mending.mended, 0.3j * self.radius * _unit(sunk)
        work = (self.gravity * self.overshoot.conjugate()).real
        caption = (
            "Gravity, a, acted all along h, a path that is now undone. Left in, that speed would"
            " change the energy at every bounce."
            if corrected != sunk
            else "Any speed that gravity, a, gave the ball on its way in along h is taken back."
            " Here there is none."
        )
        return Stage(
            "Correct",
            caption,
            [
                Number("speed v", abs(sunk), "m/s", Role.FAINT, 6),
                *([Number("a·h", work, "m²/s²")] if corrected != sunk else []),
                Number("speed v'", abs(corrected), "m/s", Role.IN, 6),
                Number("change", abs(corrected) - abs(sunk), "m/s", Role.FAULT),
            ],
            [
                Circle(at, self.radius),
                arrow(at + aside, sunk * self.scale, Role.FAINT, "speed v", dashed=True),
                arrow(at, corrected * self.scale, Role.IN, "speed v'"),
            ],
            self._velocity_frame(),
            "v' = v (1 − a·h / v²)",
            code=("gained = gravity.dot(h) / vel.dot(vel)", "vel *= 1 - gained")
            if corrected != sunk
            else ("gained = 0", "vel *= 1 - gained"),
        )

    def _split(self) -> Stage:
        at, velocity = self.mending.mended, self.mending.velocity_corrected
        across, along = resolved(velocity, self.normal)
        return Stage(
            "Split",
            f"The velocity is split into a part across the {self.wall} and a part along it.",
            [
                Number("velocity", velocity, "m/s", Role.IN),
                Number("normal", self.normal),
                Number("across", across, "m/s", Role.ACROSS),
                Number("along", self.forward * along, "m/s", Role.ALONG),
            ],
            [Circle(at, self.radius), *split(at, velocity, self.normal, self.scale, Role.IN, "in")],
            self._velocity_frame(),
            "across = velocity · normal",
            code=("across = normal * vel.dot(normal)", "along = vel - across"),
        )

    def _reflect(self) -> Stage:
        mending, at, out = self.mending, self.mending.mended, self.event.velocity_out
        across_in, _ = resolved(mending.velocity_corrected, self.normal)
        across_out, along = resolved(out, self.normal)
        extra = cleaned(across_out + mending.restitution * across_in, abs(across_in) + abs(out))
        return Stage(
            "Reflect",
            "The part across is reversed, and multiplied by the restitution. The part along is"
            " kept, as this method has no friction."
            + (" The wall's own motion or kick adds to it." if extra else ""),
            [
                Number("across, in", across_in, "m/s", Role.IN),
                Number("restitution", mending.restitution),
                *([Number("from the wall", extra, "m/s")] if extra else []),
                Number("across, out", across_out, "m/s", Role.ACROSS),
                Number("along", self.forward * along, "m/s", Role.ALONG),
                Number("velocity out", out, "m/s", Role.OUT),
            ],
            [
                Circle(at, self.radius),
                arrow(at, mending.velocity_corrected * self.scale, Role.IN, "in", dashed=True),
                *split(at, out, self.normal, self.scale, Role.OUT, "out"),
            ],
            self._velocity_frame(),
            "" if extra else REBOUND,
            code=("across *= -restitution", "vel = along + across"),
        )

    def _true_path(self) -> Stage:
        """The one thing here that the physics did not do: this frame's jump, bent at the edge."""
        mending, travel = self.mending, self.mending.sunk - self.mending.before
        inward = max(-resolved(travel, self.normal)[0], mending.depth)
        touch = mending.sunk - travel * mending.depth / inward
        error = mending.restitution * mending.depth
        true = mending.mended + error * self.normal
        onward = self.event.velocity_out * self.frame
        drift = 0j
        if abs(resolved(travel, self.normal)[1]) < STEEPEST * inward:
            drift = 1j * self.normal * self.forward * inward
        turn = touch + drift * (1 - mending.depth / inward)
        true_path = mending.before, turn, true + drift, true + onward + 2 * drift
        clamped = mending.before, mending.mended + drift, mending.mended + onward + 2 * drift
        frames = [
            Circle(point, FRAME_DOT * abs(travel), role)
            for point, role in (
                (mending.before, Role.PLAIN),
                (true_path[2], Role.OUT),
                (clamped[1], Role.FAULT),
            )
        ]
        paths: list[Mark] = [
            Line(true_path, Role.OUT, "true", has_head=True),
            Line(clamped, Role.FAULT, "clamped", has_head=True),
            *frames,
        ]
        touching = [touch + side * self.normal * 10 * abs(travel) for side in (1j, -1j)]
        return Stage(
            "True path",
            "A real ball would have turned within the frame, and be on its way out. The clamped"
            " one turns late, and loses that distance. These are the paths of their centres"
            + (", drawn out sideways in time." if drift else "."),
            [
                Number("turns at", touch, "m", Role.OUT),
                Number("frame left", 100 * mending.depth / inward, "%"),
                Number("true place", true, "m", Role.OUT),
                Number("clamped to", mending.mended, "m", Role.FAULT),
                Number("error", error, "m", Role.FAULT),
            ],
            [Line(touching, is_dashed=True), *paths],
            paths,
            "error = restitution × depth",
            code=(
                "late = restitution * depth",
                f"pos.{self.axis} {'+' if self.is_low else '-'}= late",
            ),
        )

    def _way_back(self, label: str) -> list[Mark]:
        mending, to_rim = self.mending, -self.radius * self.normal
        return [
            Circle(mending.sunk, self.radius, Role.FAINT, is_dashed=True),
            Circle(mending.mended, self.radius),
            arrow(mending.sunk + to_rim, -self.overshoot, Role.OUT, label),
            arrow(mending.sunk, -self.overshoot, Role.OUT),
        ]

    def _shading(self) -> list[Mark]:
        radius, clear = self.radius, self.radius - self.mending.depth
        half_chord = math.sqrt(radius**2 - max(clear, 0) ** 2)
        lines: list[Mark] = []
        for hatch in range(HATCHES):
            along = half_chord * ((2 * hatch + 1) / HATCHES - 1)
            rim = math.sqrt(radius**2 - along**2)
            ends = (complex(-across, along) for across in (max(clear, -rim), rim))
            lines.append(Line([self.mending.sunk + end * self.normal for end in ends], Role.FAULT))
        return lines

    def _close_up(self) -> list[Mark]:
        """The contact, or both whole balls if the overshoot shows well at that size."""
        mending, reach = self.mending, max(2 * abs(self.overshoot), CLOSE_UP * self.radius)
        if reach > 2 * CLOSE_UP * self.radius:
            return [Circle(mending.sunk, self.radius), Circle(mending.mended, self.radius)]
        return [Circle(mending.mended - self.radius * self.normal + self.overshoot / 2, reach)]

    def _velocity_frame(self) -> list[Mark]:
        at, frame = self.mending.mended, [Circle(self.mending.mended, self.radius)]
        velocities = self.mending.velocity_sunk, self.event.velocity_out
        return frame + [
            mark for v in velocities for mark in split(at, v, self.normal, self.scale, Role.IN, "")
        ]


def tunnel_stages(mending: Mending, ball: Collider, frame: float) -> list[Stage]:
    travel, radius = mending.sunk - mending.before, ball.radius
    frames = _two_frames(mending, radius)
    swept = [
        Line(
            [at + side * radius * _unit(travel) for at in (mending.before, mending.sunk)], Role.OUT
        )
        for side in (1j, -1j)
    ]
    return [
        Stage(
            "Before",
            "In this frame the ball is on one side of the wall. The test for a hit finds nothing"
            " to mend.",
            [
                Number("position", mending.before, "m"),
                Number("speed", abs(travel) / frame, "m/s", Role.IN),
            ],
            [Circle(mending.before, radius, label="this frame")],
            frames,
            code=TEST,
        ),
        Stage(
            "After",
            "One jump later it is on the other side, and again the test finds nothing. It never"
            " looks at the places in between.",
            [
                Number("last frame", mending.before, "m", Role.FAINT),
                Number("this frame", mending.sunk, "m"),
                Number("frame time", frame, "s"),
                Number("jump", abs(travel), "m", Role.IN),
            ],
            frames,
            code=("pos += vel * dt", *TEST),
        ),
        Stage(
            "Why",
            "A ball that jumps more than its diameter can miss a wall: it tunnels. The continuous"
            " method tests the whole path, so no speed gets through.",
            [
                Number("jump", abs(travel), "m", Role.IN),
                Number("diameter", 2 * radius, "m"),
                Number("safe up to", 2 * radius / frame, "m/s", Role.OUT),
                Number("speed", abs(travel) / frame, "m/s", Role.FAULT),
            ],
            [*swept, *frames],
            frames,
            "safe = diameter / frame time",
            code=(
                "was = (last - on_wall).dot(normal)",
                "now = (pos - on_wall).dot(normal)",
                "crossed = was * now < 0",
            ),
        ),
    ]


def _two_frames(mending: Mending, radius: float) -> list[Mark]:
    return [
        Circle(mending.before, radius, Role.FAINT, "last frame", is_dashed=True),
        Circle(mending.sunk, radius, label="this frame"),
        arrow(mending.before, mending.sunk - mending.before, Role.IN),
    ]


def _unit(vector: complex) -> complex:
    return cmath.rect(1, cmath.phase(vector))
