"""The guest's app."""

import asyncio
import subprocess
import sys

import pytest

from termbounce import __version__
from termbounce.commands.serve import ServedWorld
from termbounce.options import AppOptions
from termbounce.sandbox.sandbox import Sandbox
from termbounce.scene.loading import load
from termbounce.sharing.client import Client
from termbounce.sharing.server import Invitation
from termbounce.sharing.sockets import listening
from termbounce.ui.actions import ACTIONS
from termbounce.ui.guest import GuestApp
from tests.sharing.test_server import hosting
from tests.ui.driving import in_event_loop, until


@pytest.mark.parametrize(("role", "demo"), [("lead", "friction"), ("watch", "pinball")])
@in_event_loop
async def test_every_action_works_or_is_refused(path, role, demo):
    sandbox = Sandbox(load(demo))
    with listening(path, None) as listener:
        world = ServedWorld(sandbox, demo, Invitation(listener, role, __version__), AppOptions())
        serving = asyncio.create_task(world.run())
        client = await asyncio.to_thread(Client, path)
        app = GuestApp(client, AppOptions())
        async with app.run_test():
            screen = app.playground
            for action in (each for each in ACTIONS if each not in ("quit", "help", "palette")):
                screen.perform("select-next")
                screen.perform(action)
                for widget in screen.canvas, screen.sidebar, screen.plots, screen.header:
                    widget.draw(60, 20)
                await asyncio.sleep(0.005)
            screen.perform("restart")
            await until(lambda: "1 guest" in screen.header.draw(200, 2).text())
            assert app.screen_stack == [screen] and not serving.done()
        client.close()
        serving.cancel()
        await asyncio.wait([serving])
    assert role == "lead" or not sandbox.is_touched


@in_event_loop
async def test_an_aim_ends_when_the_host_opens_another_scene(path):
    async with hosting(path, "play") as host:
        client = await asyncio.to_thread(Client, path)
        app = GuestApp(client, AppOptions())
        async with app.run_test() as pilot:
            await pilot.press("enter")
            assert app.playground.canvas.hand.aim
            host.sandbox.load(load("slopes"))
            await until(lambda: client.mirror.scene.title == "Slopes")
            assert not app.playground.canvas.hand.aim
        client.close()


def test_it_loads_no_code_that_opens_lists_or_saves_files():
    program = "import sys, termbounce.ui.guest; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    parts = "editing", "files", "stats", "ui.editor", "ui.picker"
    assert not {f"termbounce.{part}" for part in parts} & set(loaded)
