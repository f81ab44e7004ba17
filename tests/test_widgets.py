"""The picture in other programs: a plain Textual app, and Rich."""

import io
import subprocess
import sys
import time

import pytest
from rich.console import Console
from rich.panel import Panel
from textual.app import App

import termbounce
from termbounce import World, loads
from termbounce.widgets import WorldView
from tests.terminal.harness import braille_count
from tests.ui.driving import in_event_loop, until

DRIFT = "world = {gravity = [0, 0], edges = 'open'}\n[[ball]]\nposition = [4, 4.5]\nradius = 1"


class Plain(App):
    def __init__(self, *views):
        super().__init__()
        self.views = views

    def compose(self):
        yield from self.views


def lines_of(view):
    return [view.render_line(y).text for y in range(view.size.height)]


def balls_middle(lines):
    """As a share of the width, in a picture with no edges."""
    columns = [x for line in lines[2:-2] for x, glyph in enumerate(line[2:-2], 2) if glyph != " "]
    return (min(columns) + max(columns) + 1) / 2 / len(lines[0])


@in_event_loop
async def test_worlds_run_in_real_time_once_each_and_only_while_mounted():
    shown_twice, other, still = World(loads(DRIFT)), World(termbounce.load("gas")), World()
    times = []
    views = (
        WorldView(shown_twice),
        WorldView(shown_twice, on_step=lambda world: times.append(world.time)),
        WorldView(other, glyphs="ascii"),
        WorldView(still, paused=True),
    )
    start = time.monotonic()
    async with Plain(*views).run_test(size=(60, 40)) as pilot:
        await until(lambda: shown_twice.time > 0.5 and other.time > 0.5)
        assert shown_twice.time <= time.monotonic() - start + 1 / 60
        assert times == pytest.approx([step / 60 for step in range(1, len(times) + 1)])
        assert [bool(braille_count("".join(lines_of(v)))) for v in views] == [1, 1, 0, 1]
        await views[0].remove()
        await views[2].remove()
        stopped_at, goal = other.time, shown_twice.time + 0.1
        await until(lambda: shown_twice.time > goal)
        await pilot.pause()
        assert (other.time, still.time) == (stopped_at, 0)


@in_event_loop
async def test_the_view_follows_the_programs_changes_and_any_size():
    view = WorldView(World(loads(DRIFT)), paused=True)
    async with Plain(view).run_test(size=(64, 18)) as pilot:
        assert balls_middle(lines_of(view)) == pytest.approx(4 / 16, abs=0.02)
        view.world.remove_ball(0)
        view.world.add_ball((12, 4.5), radius=1)
        await until(lambda: balls_middle(lines_of(view)) > 0.7)
        view.world = World(loads(DRIFT))
        assert balls_middle(lines_of(view)) < 0.3
        await pilot.resize_terminal(1, 1)
        assert list(map(len, lines_of(view))) == [1]


def test_it_takes_only_a_world():
    with pytest.raises(TypeError, match="takes a World"):
        WorldView(loads(DRIFT))


def printed(thing, encoding="utf-8", **options):
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    Console(file=file, width=64, height=40, **options).print(thing)
    file.seek(0)
    return file.read()


def test_rich_prints_the_picture_to_scale():
    lines = printed(World(loads(DRIFT))).splitlines()
    assert (len(lines), set(map(len, lines))) == (64 * 9 / 16 / 2, {64})
    assert braille_count("".join(lines))
    assert balls_middle(lines) == pytest.approx(4 / 16, abs=0.02)


def test_it_fits_a_panel_and_a_terminal_that_has_only_ascii():
    lines = printed(Panel(World(loads(DRIFT)), height=10), "ascii").splitlines()
    assert (len(lines), set(map(len, lines))) == (10, {64})


def test_names_in_the_picture_stay_text():
    text = printed(World(loads(f'view.labels = true\n{DRIFT}\nname = "[b]\\u001b[2J"')))
    assert r"[b]\x1b[2J" in text


def test_textual_is_imported_only_for_the_widget_and_our_terminal_layer_never():
    program = """
import sys, rich, termbounce
rich.print(termbounce.World(termbounce.loads(termbounce.dumps(termbounce.Scene()))))
assert "textual" not in sys.modules
termbounce.widgets.WorldView
assert not {"termbounce.terminal", "termbounce.ui"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
