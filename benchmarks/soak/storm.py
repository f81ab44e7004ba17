"""Random keys, mouse events, resizes and changes on disk, thrown at the whole app.

The seed fixes the dice but not the timing, so a storm repeats closely, not exactly.
"""

import asyncio
import random
import string
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from textual import events
from textual.keys import _character_to_key, key_to_character
from textual.pilot import Pilot

from benchmarks.soak.confinement import confine_to
from benchmarks.soak.outcome import Outcome, peak_megabytes
from termbounce.options import AppOptions
from termbounce.scene.loading import load, locate
from termbounce.ui.app import TermbounceApp

COLUMNS = ("storm's seed", "events", "events by screen", "peak MB", "CPU s")
CHARACTERS = string.ascii_letters + string.digits + " []{};:,.<>?-+=_'\"\\#é日!()|@*"
NAMED_KEYS = ("escape", "enter", "tab", "backspace", "up", "down", "left", "right", "ctrl+p")
WORDS = ("0", "1", "0.5", "-3", "2,5", "1e9", "nan", "red", "[b]", "mine", "other", "broken", "pi")
SIZES = ((80, 24), (80, 24), (120, 40), (200, 50), (1, 1), (20, 5), (3, 60), (500, 200))
NEVER_PRESSED = {"ctrl+z"}  # it would stop the process
DEMOS = ("slopes", "welcome", "edges", "pinball", "chaos")  # stretched, sliders, a game, links
BROKEN_SCENE = '[world]\ngravity = "[/down"\n'
EDITOR_SHARE, DIALOG_SHARE = 0.3, 0.1  # of all events, at most
RESIZE_CHANCE = 0.06  # after each burst
LONGEST_BURST = 6  # events sent without waiting for the app, as from a link that had stalled


class StormApp(TermbounceApp):
    """The app, except that it goes through all the motions of quitting but the last."""

    def action_leave(self) -> None:
        self.editor.when_safe(lambda: None)

    async def on_event(self, event: events.Event) -> None:
        """The pilot takes the screens away while the last keys are still on their way."""
        if self.screen_stack or not isinstance(event, events.InputEvent):
            await super().on_event(event)


class Storm:
    def __init__(self, pilot: Pilot[None], seed: int, screens: Counter[str]) -> None:
        self._pilot, self._app = pilot, pilot.app
        self._dice = random.Random(seed)
        self._screens = screens  # events sent to each

    async def blow(self, count: int) -> None:
        gusts = {
            self._press_bound_key: 50,
            self._press_named_key: 20,
            self._press_any_key: 8,
            self._type_word: 6,
            self._use_mouse: 14,
            self._use_tool: 5,
            self._move_slider: 2,
            self._change_file: 1,
        }
        while self._screens.total() < count and self._app.is_running:
            await self._leave_if_overdue()
            burst = self._dice.randint(1, LONGEST_BURST)
            self._screens[self._screen_name] += burst
            for gust in self._dice.choices(list(gusts), list(gusts.values()), k=burst):
                gust()
            if self._dice.random() < RESIZE_CHANCE:
                await self._pilot.resize_terminal(*self._any_size())
            await self._pilot.pause(0.01)

    @property
    def _screen_name(self) -> str:
        return type(self._app.screen).__name__

    async def _leave_if_overdue(self) -> None:
        """Dialogs swallow most keys, so chance alone would spend the whole storm in them."""
        is_editor = self._screen_name == "EditorScreen"
        share = self._screens[self._screen_name] / max(self._screens.total(), 1)
        if len(self._app.screen_stack) > 1 and share > (
            EDITOR_SHARE if is_editor else DIALOG_SHARE
        ):
            self._press("e" if is_editor else "escape")
            await self._pilot.pause(0.01)

    def _press_bound_key(self) -> None:
        self._press(self._dice.choice(sorted(self._app.active_bindings.keys() - NEVER_PRESSED)))

    def _press_named_key(self) -> None:
        self._press(self._dice.choice(NAMED_KEYS))

    def _press_any_key(self) -> None:
        self._press(self._dice.choice(CHARACTERS))

    def _type_word(self) -> None:
        for key in ("ctrl+u", *self._dice.choice(WORDS), "enter"):
            self._press(key)

    def _use_tool(self) -> None:
        """By keys: take one, press it, move it, and as likely as not leave it pressed."""
        strokes = self._dice.choices("wasd", k=self._dice.randrange(8))
        for key in (*"H" * self._dice.randrange(5), "E", *strokes, *"E" * self._dice.randrange(2)):
            self._press(key)

    def _move_slider(self) -> None:
        for key in ("}", *self._dice.choice("()") * self._dice.randint(1, 4)):
            self._press(key)

    def _press(self, key: str) -> None:
        name = _character_to_key(key) if len(key) == 1 else key
        self._app.post_message(events.Key(name, key_to_character(key)))

    def _use_mouse(self) -> None:
        """A click, a drag, the wheel, or half of a gesture whose other half was lost."""
        down, move, up = events.MouseDown, events.MouseMove, events.MouseUp
        wheel = (events.MouseScrollUp,), (events.MouseScrollDown,)
        halves = (down,), (down, move), (move,), (up,)
        gesture = self._dice.choice(((down, up), (down, move, move, up), *halves, *wheel))
        button = self._dice.choice((1, 1, 1, 2, 3))
        x, y = self._any_cell()
        for kind in gesture:
            if kind is move:
                x, y = self._any_cell()
            self._app.post_message(kind(None, x, y, 0, 0, button, False, False, False))

    def _change_file(self) -> None:
        texts = (BROKEN_SCENE, *(locate(name).read_text("utf-8") for name in DEMOS))
        Path("mine.toml").write_text(self._dice.choice(texts), "utf-8")

    def _any_cell(self) -> tuple[int, int]:
        width, height = self._app.size
        return self._dice.randrange(width), self._dice.randrange(height)

    def _any_size(self) -> tuple[int, int]:
        return self._dice.choice((*SIZES, (self._dice.randint(1, 130), self._dice.randint(1, 45))))


def run(seed: int, count: int) -> Outcome:
    """Confines the process for good, so give it one of its own."""
    started, faults = time.process_time(), []
    screens: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="termbounce-soak-") as folder:
        confine_to(Path(folder))
        try:
            asyncio.run(_weather(seed, count, screens))
        except Exception as error:
            traceback.print_exc()
            faults.append(repr(error))
    visits = ", ".join(f"{name} {number}" for name, number in screens.most_common())
    costs = f"{peak_megabytes():.0f}", f"{time.process_time() - started:.0f}"
    return Outcome((str(seed), str(screens.total()), visits, *costs), faults)


async def _weather(seed: int, count: int, screens: Counter[str]) -> None:
    path = Path("mine.toml")
    for name, demo in ((path, "welcome"), (Path("other.toml"), "slopes")):
        name.write_bytes(locate(demo).read_bytes())
    Path("broken.toml").write_text(BROKEN_SCENE, "utf-8")
    app = StormApp(load(path), path, AppOptions(stats=Path("stats.jsonl")))
    async with app.run_test(notifications=True) as pilot:
        await Storm(pilot, seed, screens).blow(count)
    if screens.total() < count:
        raise RuntimeError("the app ended by itself")
