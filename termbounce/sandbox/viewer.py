"""One person's view of a running world: what they have selected, and what they keep of its past."""

from typing import Literal, get_args

import numpy as np
from msgspec.structs import replace

from termbounce.physics.simulation import STEP_RATE
from termbounce.samples import pair
from termbounce.sandbox import commands, impacts, viewing
from termbounce.sandbox.commands import Command, RefusalError
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.series import TRACKED_BALLS, FormerRun, Series
from termbounce.sandbox.sliders import Slider
from termbounce.sandbox.tracks import Plan, Track
from termbounce.scene.schema import Scene, View

FULLY_TRAILED = 15  # bodies
BALLS_PER_RECORD = 5_000  # for each so many balls, the plots' records are a step further apart
SHORTEST_FORMER_RUN = 20  # steps

# Each role may do all that those before it may. "play" changes the world. "lead" also pauses,
# rewinds and moves sliders: guests have it where there is no host. "host" also searches the past,
# and saves. "browse" also leaves for the editor or another scene, which would end a program's game.
Role = Literal["watch", "play", "lead", "host", "browse"]
ROLES: tuple[Role, ...] = get_args(Role)


class Viewer:
    """It follows the sandbox until it is closed. `hand` is the person's number: 0 for the host."""

    def __init__(self, sandbox: Sandbox, hand: int = 0, role: Role = "browse") -> None:
        self.sandbox = sandbox
        self.hand = hand
        self.role = role
        self.view = View()  # the scene's, as the keys have changed it
        self._scene = Scene()  # as it last started
        self.selected: int | None = None  # a body's id
        self.record_every = 1  # steps, for the plots
        self.slider = 0  # the one that the keys move
        self.former: FormerRun | None = None  # from before a slider moved
        self._longest_run: FormerRun | None = None
        self.on_start(is_new_scene=True)
        sandbox.watchers.append(self)

    def close(self) -> None:
        self.sandbox.watchers.remove(self)
        self.sandbox.leave(self.hand)

    # Following the world

    def on_start(self, is_new_scene: bool) -> None:
        scene = self.sandbox.scene
        if is_new_scene:
            factor = scene.world.time_scale / self._scene.world.time_scale
            shown = viewing.rescaled(self.view, factor)
            self.view = viewing.opening_view(shown, self._scene.view, scene.view)
            self.slider, self.former, self._longest_run = 0, None, None
            self._keeps_a_selection = scene.view.select != ""
        else:
            self._keep_former_run(is_changed=scene.params != self._scene.params)
        self._scene, self.series = scene, Series()
        self.trails: Track | None = None
        self.ghosts: Track | None = None
        if is_new_scene or (self._keeps_a_selection and self.selected_row is None):
            self.selected = self._body_named(scene.view.select)
        self.on_change()

    def _keep_former_run(self, is_changed: bool) -> None:
        """Keep the longest run with the last values. A dragged slider starts many short ones."""
        run = self.series.finished()
        if run.end >= (self._longest_run.end if self._longest_run else SHORTEST_FORMER_RUN):
            self._longest_run = run if self._scene.params else None
        if is_changed:
            self.former, self._longest_run = self._longest_run or self.former, None

    def on_step(self) -> None:
        state = self.sandbox.state
        if state.active_steps % (self.record_every + state.simulation.count // BALLS_PER_RECORD):
            self.series.skip(state)
            self._update_tracks()
        else:
            self.on_change()

    def on_change(self) -> None:
        if self._keeps_a_selection and self.selected_row is None:
            ids = self.sandbox.simulation.balls.id
            self.selected = int(ids[-1]) if len(ids) else None  # the newest is likely to last
        if not self.sandbox.simulation.is_mid_step:
            self.series.record(self.sandbox.state, self.rows_near_selected(TRACKED_BALLS))
        self._update_tracks()

    # Changing it

    def may(self, role: Role) -> bool:
        """Whether this person may do what takes that role."""
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role) -> None:
        if self.may(role):
            return
        if self.may("host"):
            raise RefusalError("A program runs this world. q leaves it.")
        raise RefusalError("Guests only watch." if role == "play" else "Only the host can do that.")

    def do(self, command: Command) -> int | None:
        self.require("play")
        return self.sandbox.do(command, self.hand)

    def spawn(self, count: int = 1) -> None:
        self._note_spawned(self.do(commands.Spawn(count)), count)

    def spawn_box(self) -> None:
        self._note_spawned(self.do(commands.SpawnBox()), 1)

    def spawn_at(self, point: complex, velocity: complex = 0j) -> None:
        self._note_spawned(self.do(commands.SpawnAt(pair(point), pair(velocity))), 1)

    def set_param(self, name: str, value: float) -> None:
        self.require("lead")
        self.sandbox.set_param(name, value)
        self.slider = next((n for n, s in enumerate(self.sandbox.sliders) if s.name == name), 0)

    def slide(self, steps: int) -> None:
        slider = self._sliders()[self.slider]
        self.set_param(slider.name, slider.moved(steps))

    def choose_slider(self, places: int) -> None:
        self.slider = (self.slider + places) % len(self._sliders())

    def _sliders(self) -> list[Slider]:
        if not (sliders := self.sandbox.sliders):
            raise RefusalError("This scene has no sliders. A param with a range gets one.")
        return sliders

    def remove_selected(self) -> None:
        if self.selected is not None:
            self.do(commands.Remove(self.selected))

    def _note_spawned(self, added: int | None, wanted: int) -> None:
        if added is not None and added < wanted:
            raise RefusalError("There is no room for more bodies.")
        if added == 1:
            self.select(self.sandbox.simulation.next_id - 1)

    # Selection

    @property
    def selected_row(self) -> int | None:
        balls = self.sandbox.simulation.balls
        return None if self.selected is None else balls.row_of(self.selected)

    def select(self, body_id: int | None) -> None:
        self.selected, self._keeps_a_selection = body_id, body_id is not None
        self.on_change()
        self.sandbox.revision += 1  # a line of stats names the selected body

    def select_next(self, places: int = 1) -> None:
        ids, row = self.sandbox.simulation.balls.id, self.selected_row
        if len(ids):
            row = min(places, 0) if row is None else row + places
            self.select(int(ids[row % len(ids)]))

    def select_if_none(self) -> None:
        """For a view of the selected body, which would otherwise open empty."""
        if self.selected_row is None:
            self.select_next()

    def rows_near_selected(self, count: int) -> slice:
        """At most `count` rows of the bodies' arrays, with the selected one in the middle."""
        total = len(self.sandbox.simulation.balls)
        first = max(min((self.selected_row or 0) - count // 2, total - count), 0)
        return slice(first, min(first + count, total))

    def _body_named(self, name: str | None) -> int | None:
        """The first of that name or, without a name, the first of all."""
        if not name:
            return 0 if name is None else None
        labels, balls = self.sandbox.simulation.labels, self.sandbox.simulation.balls
        numbers = [number for number, label in enumerate(labels) if label.name == name]
        ids = balls.id[np.isin(balls.label, numbers)]
        return int(ids[0]) if len(ids) else None

    # Impacts

    def rewind_to_impact(self) -> None:
        """Go to the step of the last impact or gate crossing; from there, to the one before."""
        sandbox = self.sandbox
        sandbox.check_searchable()
        sandbox.catch_up()
        sighting = self._last_sighting(sandbox.history.now - 1, ("impact", "tunnel", "gate"))
        sandbox.travel(sighting.step - sandbox.history.now)

    def _last_sighting(self, end: int, kinds: tuple[str, ...]) -> impacts.Sighting:
        """Of the selected body or else of any, which is then selected."""
        sighting = impacts.last_sighting(self.sandbox.history, end, self.selected, kinds)
        if sighting is None:
            subject = "There is" if self.selected is None else "The selected body has"
            raise RefusalError(f"{subject} no earlier impact in the recorded past.")
        if self.selected is None:
            self.selected = sighting.event.ball
        return sighting

    # The view

    def look(self, view: View) -> None:
        self.view = view
        self._update_tracks()

    def toggle(self, flag: str) -> None:
        """Turn one of the view's switches on or off."""
        self.look(replace(self.view, **{flag: not getattr(self.view, flag)}))

    def toggle_forces(self) -> None:
        are_shown = self.view.forces and self.selected_row is not None
        self.select_if_none()
        self.look(replace(self.view, forces=not are_shown))

    @property
    def trail_seconds(self) -> float:
        """The scene's own trails shorten as a player adds a crowd, or they would hide it."""
        view, sandbox = self.view, self.sandbox
        is_written = view.trails == self._scene.view.trails and view.trails_of == "all"
        if not (is_written and sandbox.is_touched):
            return view.trails
        usual = max(len(sandbox.scene.bodies), FULLY_TRAILED)
        return view.trails * usual / max(sandbox.simulation.count, usual)

    def toggle_trails(self) -> None:
        scene = self._scene
        self.look(viewing.with_trails_toggled(self.view, scene.view, scene.world.time_scale))

    def next_long_trails(self) -> None:
        self.look(viewing.with_next_long_trails(self.view, self._scene.world.time_scale))

    def next_strobe(self) -> None:
        self.look(viewing.with_next_strobe(self.view, self._scene.world.time_scale))

    def _update_tracks(self) -> None:
        self.trails = self._updated(self.trails, viewing.trail_plan(self.view, self.selected))
        dt = self._scene.world.time_scale / STEP_RATE
        self.ghosts = self._updated(self.ghosts, viewing.ghost_plan(self.view, dt))

    def _updated(self, track: Track | None, plan: Plan | None) -> Track | None:
        if plan is None:
            return None
        if track is None or track.plan != plan:
            track = Track(plan, self.sandbox.history)
        track.update(self.sandbox.shown_step)
        return track
