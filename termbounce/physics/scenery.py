"""A world's surfaces as tables with names, kept in step with the core's pieces."""

import copy
from collections import Counter
from collections.abc import Sequence
from typing import Self, TypeVar

from termbounce.physics import pieces
from termbounce.physics.core import commands, population
from termbounce.physics.core.state.materials import Material
from termbounce.physics.core.state.space import Space
from termbounce.physics.core.state.surfaces import FIXED, Piece, Tree
from termbounce.physics.models import material_of
from termbounce.physics.pieces import EDGES, FIRST_SURFACE, PULLEYS
from termbounce.physics.placing import Ground
from termbounce.physics.readings import SurfaceReading
from termbounce.scene.schema import Arc, Peg, Scene, Wall

BUILT_IN = {EDGES: "edges", PULLEYS: "pulley"}
PULLEY = Peg(position=(0.0, 0.0), restitution=0.0)  # it stops dead what is drawn up to it

Amount = TypeVar("Amount", float, complex)


class Scenery:
    """A surface's number in the core is its id plus `FIRST_SURFACE`."""

    def __init__(self, scene: Scene, space: Space) -> None:
        self._world, self._space = scene.world, space
        self._surfaces: list[SurfaceReading] = []  # all that there have been
        self._named: list[int] = []
        self._counts: Counter[str] = Counter()
        self._pieces: list[Piece] = list(pieces.watchers_of(scene))
        self._is_planted = False  # the core's tree holds all the pieces
        self._layout: tuple[SurfaceReading, ...] = ()
        self._layout_key = 0, 0
        self._ground: tuple[object, Ground] | None = None  # with the layout that it is of
        space.boundary = pieces.edges_of(scene.world)
        self.watchers = {"gate": scene.gate_names, "drain": scene.drain_names}
        space.add_surface(-1, Material())
        space.add_surface(-1, material_of(PULLEY))
        for surface in scene.surfaces:
            self.add(surface)

    def copy_for(self, space: Space) -> Self:
        twin = copy.copy(self)
        twin._space, twin._counts = space, self._counts.copy()
        twin._surfaces, twin._named = self._surfaces.copy(), self._named.copy()
        twin._pieces = self._pieces.copy()
        return twin

    def add(self, surface: Wall | Peg | Arc) -> int:
        space, surface_id = self._space, len(self._surfaces)
        kind = type(surface).__name__.lower()
        self._counts[kind] += 1
        name = surface.name or f"{kind}{self._counts[kind]}"
        self._surfaces.append(SurfaceReading(surface_id, surface, name))
        if surface.name:
            self._named.append(surface_id)
        space.add_surface(surface.hits or -1, material_of(surface))

        owner = surface_id + FIRST_SURFACE
        mover = len(space.movers) if surface.motion else FIXED
        if surface.motion:
            space.movers.append(pieces.mover_for(surface.motion, mover, owner))
            space.movers[-1].since = space.now
            space.queue.schedule(space.movers[-1], space.now)
        new = list(pieces.pieces_of(surface, owner, mover, self._world))
        for number, piece in enumerate(
            new, start=self._pieces[-1].number + 1 if self._pieces else 0
        ):
            piece.number = number
        self._pieces += new
        self._is_planted, space.is_tree_new = False, True
        if isinstance(surface, Peg) and surface.pull:
            population.set_planets(space, [*space.planets, (new[0], surface.pull)])
        return surface_id

    def remove(self, surface_id: int) -> None:
        population.remove_surface(self._space, surface_id + FIRST_SURFACE)

    def retune(self, surface_id: int, surface: Wall | Peg | Arc) -> None:
        """Take the coefficients of a table that differs in nothing else."""
        self._surfaces[surface_id] = self._surfaces[surface_id]._replace(table=surface)
        self._layout_key = 0, 0
        commands.set_surface_material(self._space, surface_id + FIRST_SURFACE, material_of(surface))

    def hits_left(self, surface_id: int) -> int:
        return self._space.hits_left[surface_id + FIRST_SURFACE]

    def plant(self) -> None:
        """Give the core a tree of the pieces. It waits until now, so that adding many is quick."""
        if not self._is_planted:
            space = self._space
            self._pieces = [piece for piece in self._pieces if not space.is_broken(piece)]
            space.tree, self._is_planted = Tree(self._pieces.copy()), True

    def name_of(self, number: int) -> str:
        return BUILT_IN.get(number) or self._surfaces[number - FIRST_SURFACE].name

    @property
    def layout(self) -> tuple[SurfaceReading, ...]:
        """The surfaces that are left, as written: the same object until one comes or goes."""
        space = self._space
        if self._layout_key != (key := (len(self._surfaces), space.broken)):
            left = space.hits_left
            self._layout = tuple(each for each in self._surfaces if left[each.id + FIRST_SURFACE])
            self._layout_key = key
        return self._layout

    @property
    def ground(self) -> Ground:
        """What new bodies are set down on."""
        if self._ground is None or self._ground[0] is not self.layout:
            tables = [each.table for each in self.layout]
            self._ground = (
                self.layout,
                Ground(self._world, tables, self._ground and self._ground[1]),
            )
        return self._ground[1]

    def moving(self) -> list[SurfaceReading]:
        space, readings = self._space, []
        for mover in space.movers:
            if space.hits_left[mover.owner]:
                written = self._surfaces[mover.owner - FIRST_SURFACE]
                turn, offset = pieces.pose(mover, written.table.pivot, space.now)
                phase = mover.phase + mover.rate * (space.now - mover.since)
                readings.append(written._replace(turn=turn, offset=offset, phase=phase))
        return readings

    def all(self) -> list[SurfaceReading]:
        moving = {each.id: each for each in self.moving()}
        return [moving.get(each.id, each) for each in self.layout]

    def by_name(self, totals: Sequence[Amount]) -> dict[str, Amount]:
        """From one for each of the core's surfaces to the edges', and a sum for each name."""
        by_name = {BUILT_IN[EDGES]: totals[EDGES]}
        for surface_id in self._named:
            name = self._surfaces[surface_id].name
            by_name[name] = by_name.get(name, 0.0) + totals[surface_id + FIRST_SURFACE]
        return by_name
