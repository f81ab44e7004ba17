"""Putting a scene's bodies, swarms, links, joints and emitters into the core."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from termbounce.physics import joinery
from termbounce.physics.core import population
from termbounce.physics.core.state import bodies
from termbounce.physics.core.state import space as state
from termbounce.physics.labels import Labels
from termbounce.physics.models import ADDED, model_of, pair
from termbounce.physics.scenery import Scenery
from termbounce.physics.swarms import places_for
from termbounce.scene import limits
from termbounce.scene.errors import SceneError
from termbounce.scene.geometry import nearest_on_segment
from termbounce.scene.schema import Attachment, Bar, Body, Emitter, Joint, LinkEnd, Scene, Swarm

KNUCKLE = 5.0  # thicknesses of a bar, on each side of its hinge, that may lie in a surface


def most_bodies(space: state.Space) -> int:
    return limits.MAX_ATTRACTING if space.attraction else limits.MAX_BALLS


class Builder(NamedTuple):
    """A `source` is a table's place in `Scene.sources`."""

    space: state.Space
    scenery: Scenery
    labels: Labels
    random: np.random.Generator

    def populate(self, scene: Scene) -> None:
        """Ids go through the balls, the swarms, and then the other bodies.

        Those others are made before the swarms all the same, so that a swarm keeps clear of them.
        """
        space, singles = self.space, scene.bodies
        in_swarms, balls = sum(swarm.count for swarm in scene.swarm), len(scene.ball)
        self._check_room(len(singles) + in_swarms)
        held = self._held_in_place(scene)
        named = {}
        for source, (table, place) in enumerate(zip(singles, self._set_down(singles), strict=True)):
            space.next_id = source if source < balls else source + in_swarms
            place = table.centre if table.name in held else place
            named[table.name] = self._add_body(table, place, source)
        space.next_id = balls
        for number, swarm in enumerate(scene.swarm):
            if (placed := self.add_swarm(swarm, len(singles) + number)) < swarm.count:
                raise SceneError(
                    f"only {placed:,} of its {swarm.count:,} balls fit",
                    keys=("swarm", number, "count"),
                    cure="Lower its count or radius, or give it a larger region.",
                )
        space.next_id = len(singles) + in_swarms
        space.bodies = sorted(space.bodies, key=lambda body: body.id)

        for link in scene.link:
            joinery.add_link(space, link, [self._hold(end, named, singles) for end in link.ends])
        for number, joint in enumerate(scene.joint):
            joined = [named[name] for name in joint.bodies]
            if joint.position and joint.bodies[0] not in held:
                place = complex(*joint.position) + _shift_of(joined[0], singles)
                joint = replace(joint, position=pair(place))
            joinery.add_joint(space, joint, joined, number)
        mouths = zip(scene.emitter, self._set_down(scene.emitter), strict=True)
        for source, (emitter, mouth) in enumerate(mouths, len(singles) + len(scene.swarm)):
            self._add_emitter(emitter, mouth, source)

    def add_bodies(self, tables: Sequence[Body]) -> None:
        self._check_room(len(tables))
        for table, place in zip(tables, self._set_down(tables), strict=True):
            self._add_body(table, place, ADDED)

    def add_swarm(self, swarm: Swarm, source: int = ADDED) -> int:
        """Add as many of its balls as find free space, and say how many that is."""
        self._check_room(swarm.count)
        self.scenery.plant()
        model = model_of(swarm, self.labels, source)
        places = places_for(swarm, self.space, self.random)
        headings = np.exp(1j * math.tau * self.random.random(len(places)))
        if swarm.angle is not None:
            headings[:] = cmath.rect(1, math.radians(swarm.angle))
        velocities = complex(*swarm.velocity) + swarm.speed * headings
        for place, velocity in zip(places.tolist(), velocities.tolist(), strict=True):
            population.add_body(self.space, model, pair(place), pair(velocity))
        return len(places)

    def _add_body(self, table: Body, place: complex, source: int) -> bodies.Body:
        model = model_of(table, self.labels, source)
        return population.add_body(self.space, model, pair(place), model.velocity)

    def _add_emitter(self, table: Emitter, mouth: complex, source: int) -> None:
        space, model = self.space, model_of(table, self.labels, source)
        model.position = pair(mouth)
        left = math.inf if table.limit is None else float(table.limit)
        number = state.FIRST_EMITTER + len(space.emitters)
        emitter = state.Emitter(number, model, table.rate, math.radians(table.spread), left)
        space.emitters.append(emitter)
        space.queue.schedule(emitter, population.lateness(space) if left else math.inf)

    def _hold(
        self, end: LinkEnd, named: dict[str, bodies.Body], tables: Sequence[Body]
    ) -> joinery.Hold:
        if isinstance(end, tuple):
            return self.space.ground, complex(*end), False
        if not isinstance(end, Attachment) or end.at is None:
            return named[end if isinstance(end, str) else end.body], None, False
        body = named[end.body]  # its point goes with it, if it was set down
        return body, complex(*end.at) + _shift_of(body, tables), end.wound

    def _held_in_place(self, scene: Scene) -> set[str]:
        """Bodies with joints are not set down, but for a bar that lies or leans on something.

        If that has only a hinge with the world, the hinge goes with it, and it keeps its angle.
        """
        counts = Counter(name for joint in scene.joint for name in joint.bodies)
        bars = {bar.name: bar for bar in scene.bar if counts[bar.name] == 1}
        arms = [
            arm
            for joint in scene.joint
            if joint.kind == "hinge" and len(joint.bodies) == 1 and joint.bodies[0] in bars
            for arm in _arms_of(bars[joint.bodies[0]], joint)
        ]
        places = zip(arms, self._set_down(arms), strict=True)
        leaning = {arm.name for arm, at in places if abs(at - arm.centre) > 0.1 * arm.rounding}
        return {name for joint in scene.joint for name in joint.bodies} - leaning

    def _set_down(self, tables: Sequence[Body | Emitter]) -> list[complex]:
        centres, gravity = [table.centre for table in tables], complex(*self.space.gravity)
        return self.scenery.ground.set_down(tables, centres, gravity) if tables else []

    def _check_room(self, count: int) -> None:
        if self.space.count + count > (most := most_bodies(self.space)):
            kind = "a world with attraction" if self.space.attraction else "a world"
            raise SceneError(f"{kind} holds at most {most:,} balls", cure="Use fewer balls.")


def _shift_of(body: bodies.Body, tables: Sequence[Body]) -> complex:
    """By which it was set down."""
    return complex(*body.position) - tables[body.source].centre


def _arms_of(bar: Bar, hinge: Joint) -> list[Bar]:
    """Its parts that are clear of the hinge."""
    ends, thickness = [complex(*point) for point in bar.points], 2 * bar.rounding
    pin = nearest_on_segment(complex(*hinge.position) if hinge.position else bar.centre, *ends)
    clear = min(KNUCKLE * thickness, bar.length / 4)
    starts = {
        end: pin + (end - pin) * clear / abs(end - pin) for end in ends if abs(end - pin) > clear
    }
    return [
        replace(bar, points=(pair(start), pair(end)), thickness=thickness)
        for end, start in starts.items()
    ]
