"""`termbounce serve SCENE SOCKET`: a shared world with no screen."""

import asyncio
import shlex
import signal
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from termbounce import __version__
from termbounce.commands.endings import complain
from termbounce.commands.setup import Setup
from termbounce.options import AppOptions
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.viewer import Viewer
from termbounce.scene.loading import errors_in
from termbounce.sharing.server import Invitation, Server
from termbounce.sharing.sockets import listening
from termbounce.text import path_text
from termbounce.ui.runner import Runner
from termbounce.ui.stats_feed import StatsFeed


def serve(
    scene: str,
    socket: Path,
    overrides: list[str],
    seed: int | None,
    guests: str,
    group: str | None,
    **given: Any,
) -> int:
    setup, options = Setup.read(scene, overrides, seed), AppOptions(**given)
    played = setup.simulation().scene
    setup.warn(played)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # it outlives the terminal that started it
    with errors_in(setup.path), listening(socket, group) as listener, ExitStack() as stack:
        # With no host to keep it, control of time goes to guests who play.
        invitation = Invitation(listener, "lead" if guests == "play" else "watch", __version__)
        world = ServedWorld(Sandbox(played), path_text(setup.path.name), invitation, options)
        if world.stats:
            stack.enter_context(closing(world.stats))
        complain(f"serving. To join: termbounce join {shlex.quote(str(socket.absolute()))}")
        asyncio.run(world.run())
    return 0


class ServedWorld:
    """Time stands still while there is nobody to see it: no guest, and no stats."""

    def __init__(
        self, sandbox: Sandbox, name: str, invitation: Invitation, options: AppOptions
    ) -> None:
        self._sandbox = sandbox
        self._told: str | None = None
        self.stats: StatsFeed | None = None
        if options.stats:
            self.stats = StatsFeed(options, Viewer(sandbox), lambda: name, complain)
        self._server = Server(sandbox, invitation, lambda: name, self._note_change)
        self._runner = Runner(
            sandbox,
            options.fps,
            show_picture=lambda: None,
            show_readouts=self._tell_of_trouble,
            repeat=self._repeat,
        )

    async def run(self) -> None:
        """Until SIGTERM or SIGINT."""
        loop = asyncio.get_running_loop()
        stop = asyncio.Event()
        for number in signal.SIGINT, signal.SIGQUIT, signal.SIGTERM:
            loop.add_signal_handler(number, stop.set)
        self._note_change()
        jobs = [stop.wait(), self._runner.run(), self._server.run()]
        tasks = map(asyncio.create_task, [self.stats.run(), *jobs] if self.stats else jobs)
        ended, _ = await asyncio.wait(list(tasks), return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()

    def _tell_of_trouble(self) -> None:
        if (trouble := self._sandbox.trouble) and trouble != self._told:
            self._told = trouble
            complain(trouble)
            if self.stats:  # a force law that fails has paused the world
                self.stats.on_change()

    def _repeat(self) -> None:
        self._sandbox.restart()
        self._note_change()

    def _note_change(self) -> None:
        sandbox = self._sandbox
        if sandbox.paused and not sandbox.guests:  # whoever paused it has gone
            sandbox.toggle_pause()
        sandbox.hold(not (sandbox.guests or self.stats))
        self._runner.wake()
        if self.stats:
            self.stats.on_change()
