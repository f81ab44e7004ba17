"""How the world is being looked at: a scene's `[view]` table, as the keys have changed it."""

from msgspec.structs import asdict, replace

from termbounce.physics.simulation import STEP, STEP_RATE
from termbounce.sandbox.history import PAST_STEPS
from termbounce.sandbox.tracks import Plan
from termbounce.scene.schema import View

# Times are in seconds of play. A view's are simulated ones, `scale` times as long.
SHORT_TRAILS = 1.2
LONG_TRAILS = PAST_STEPS / STEP_RATE  # s: as far back as a replay reaches
MOST_TRAILED = 2_000  # balls; the trails of more fill the screen all the same
TRAIL_POINTS = 200_000  # about 8 MB
STROBES = (0.1, STEP)  # s between ghosts, as the key gives them in turn
GHOSTS = 90  # of one ball
MOST_GHOSTED = 200  # balls
GHOST_POINTS = 4_000  # more rings than this hide each other on any screen

OF_ONE_SCENE = ("zoom", "center", "follow", "select")


def opening_view(shown: View, before: View, scene: View) -> View:
    """What the user chose stays, unless this scene or the one `before` had a say in it."""
    plain, old = asdict(View()), asdict(before)
    stated = {
        key: value
        for key, value in asdict(scene).items()
        if key in OF_ONE_SCENE or not value == old[key] == plain[key]
    }
    return replace(shown, **stated)


def rescaled(view: View, factor: float) -> View:
    """For a scene with another time scale."""
    return replace(view, trails=view.trails * factor, strobe=view.strobe * factor)


def with_trails_toggled(view: View, written: View, scale: float) -> View:
    if view.trails:
        return replace(view, trails=0.0)
    return replace(view, trails=written.trails or SHORT_TRAILS * scale, trails_of=written.trails_of)


def with_next_long_trails(view: View, scale: float) -> View:
    """Those of all balls, then of the selected one, then none."""
    if view.trails < LONG_TRAILS * scale:
        return replace(view, trails=LONG_TRAILS * scale, trails_of="all")
    if view.trails_of == "all":
        return replace(view, trails_of="selected")
    return replace(view, trails=0.0)


def with_next_strobe(view: View, scale: float) -> View:
    faster = (each * scale for each in STROBES if not view.strobe or each * scale < view.strobe)
    return replace(view, strobe=next(faster, 0.0))


def trail_plan(view: View, selected: int | None) -> Plan | None:
    only = selected if view.trails_of == "selected" else None
    if not view.trails or (view.trails_of == "selected" and only is None):
        return None
    return Plan(view.trails, 1, MOST_TRAILED, TRAIL_POINTS, only)


def ghost_plan(view: View, dt: float) -> Plan | None:
    if not view.strobe:
        return None
    every = max(round(view.strobe / dt), 1)
    return Plan(GHOSTS * every * dt, every, MOST_GHOSTED, GHOST_POINTS)
