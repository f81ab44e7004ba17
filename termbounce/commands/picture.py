"""`termbounce picture`: a strobe figure or an animation, as a file."""

import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from termbounce.commands.endings import EXIT_BAD_INPUT, EXIT_FAILURE, complain
from termbounce.commands.progress import progress_bar
from termbounce.commands.setup import Setup
from termbounce.experiments.schedule import Schedule, checked
from termbounce.experiments.stopping import Stop
from termbounce.files import write_atomically
from termbounce.physics.simulation import Simulation
from termbounce.pictures import HOW_TO_INSTALL, MOST_INSTANTS, has_matplotlib
from termbounce.scene.errors import SceneError
from termbounce.text import path_text

STROBE_SECONDS, STROBE_EVERY = 2.0, 0.1
ANIMATION_SECONDS, ANIMATION_EVERY = 6.0, 1 / 30


def picture(
    scene: str,
    *,
    output: Path,
    seconds: float | None,
    every: float | None,
    seed: int | None,
    overrides: list[str],
    until: str | None,
) -> int:
    form = output.suffix.lower().removeprefix(".")
    simulation = Setup.read(scene, overrides, seed).simulation()
    stop = None if until is None else Stop(simulation, until)
    time_scale = simulation.scene.world.time_scale
    schedule = _schedule(
        time_scale, seconds, every, is_animation=form == "gif", may_stop=stop is not None
    )
    if not has_matplotlib():
        complain(HOW_TO_INSTALL)
        return EXIT_BAD_INPUT
    if os.path.isdir(output) or not os.path.isdir(output.parent):  # noqa: PTH112 - never raises
        complain(f"{path_text(output)}: name a file in a folder that exists")
        return EXIT_BAD_INPUT
    # Files need no backend, and Matplotlib refuses to load with a notebook's that it cannot find.
    os.environ.pop("MPLBACKEND", None)
    from termbounce.pictures import animation, figures

    with progress_bar(schedule.seconds) as show, warnings.catch_warnings(record=True) as caught:
        run = _shown_as_it_goes(schedule.run(simulation, stop), simulation, show)
        if form == "gif":
            data = animation.gif(simulation, run, schedule.every)
        else:
            data = figures.strobe(simulation, run, schedule.every, form)
    try:
        write_atomically(output, data)
    except OSError as error:
        complain(f"{path_text(output)}: cannot be written ({error.strerror})")
        return EXIT_FAILURE
    if form != "svg" and any("missing from font" in str(each.message) for each in caught):
        complain("the font lacks some letters of a name. An .svg file leaves them to its viewer.")
    if simulation.trouble:
        complain(simulation.trouble)
    if stop and not stop.is_reached:
        complain(stop.disappointment)
    return 0


def _schedule(
    time_scale: float,
    seconds: float | None,
    every: float | None,
    *,
    is_animation: bool,
    may_stop: bool,
) -> Schedule:
    if every is None:
        every = time_scale * (ANIMATION_EVERY if is_animation else STROBE_EVERY)
    checked("every", every, time_scale, "--")
    longest = every * (MOST_INSTANTS - 1)
    if seconds is None:
        usual = time_scale * (ANIMATION_SECONDS if is_animation else STROBE_SECONDS)
        seconds = longest if may_stop else min(max(usual, every), longest)
    else:
        checked("seconds", seconds, time_scale, "--")
    schedule = Schedule.evenly(time_scale, seconds, every)
    if schedule.samples > MOST_INSTANTS:
        cure = f"The limit is {MOST_INSTANTS:,}: raise --every or lower --seconds."
        things = "frames" if is_animation else "flashes"
        raise SceneError(f"{schedule.samples:,} {things} are too many", cure=cure)
    return schedule


def _shown_as_it_goes(
    run: Iterator[bool], simulation: Simulation, show_progress: Callable[[float], None]
) -> Iterator[bool]:
    for is_due in run:
        show_progress(simulation.time)
        yield is_due
