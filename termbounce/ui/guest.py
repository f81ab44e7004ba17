"""The app of `termbounce join`. It has no editor and no picker, so it can reach no file."""

import asyncio
from collections.abc import Callable

from termbounce.options import AppOptions
from termbounce.sandbox.viewer import Viewer
from termbounce.sharing.client import Client, DisconnectedError
from termbounce.ui.layout import Panels
from termbounce.ui.playground import Playground
from termbounce.ui.runner import READOUT_TIME
from termbounce.ui.viewer_app import ViewerApp

UNSEEN_RECORDS = 6  # steps between the records of plots that are not shown
CROWD = 15  # guests; among more, numbers change half as often, as the picture does
EARLINESS = 0.3  # of an interval: what comes this little too soon is not held back for it


class GuestApp(ViewerApp):
    is_editing = has_unsaved_edits = False

    def __init__(self, client: Client, options: AppOptions) -> None:
        super().__init__(options)
        self.client = client
        self.viewer = Viewer(client.mirror, client.hand, client.role)
        self.panels = Panels(plots=bool(client.mirror.scene.view.plots))
        client.on_refusal = self.refuse
        client.is_attended = lambda: not self.link.is_stalled

    def get_default_screen(self) -> Playground:
        self.playground = GuestPlayground(self)
        return self.playground

    @property
    def scene_name(self) -> str:
        return self.client.mirror.scene_name

    def action_suspend_process(self) -> None:
        """Where `join` is all that a login may run, nothing may lead away from it."""
        self.refuse("A guest cannot suspend. q leaves.")

    def note_change(self) -> None:
        pass

    def repeat_scene(self) -> None:
        pass

    def end_tour(self) -> None:
        pass


class GuestPlayground(Playground):
    """It keeps no time, and draws when the host sends."""

    def __init__(self, app: GuestApp) -> None:
        super().__init__(app)
        self._guest, self._client, self._mirror = app, app.client, app.client.mirror
        self._picture = Throttle(self.canvas.invalidate, 1 / app.options.fps)
        self._readouts = Throttle(self.show_readouts, READOUT_TIME)
        self._changes, self._view = self._mirror.changes, self._mirror.scene.view
        self._scenes = self._mirror.scenes
        self._owes_advice = False  # the speed is the host's

    async def keep_time(self) -> None:
        loop = asyncio.get_running_loop()
        loop.add_reader(descriptor := self._client.fileno(), self._receive)
        try:
            await loop.create_future()
        finally:
            loop.remove_reader(descriptor)
            self._picture.cancel()
            self._readouts.cancel()

    def _receive(self) -> None:
        try:
            revision = self._mirror.revision
            self._client.receive()
            if self._mirror.revision != revision:  # a large instant takes many reads
                self._show_news()
        except Exception as error:  # asyncio would only log it
            asyncio.get_running_loop().remove_reader(self._client.fileno())
            if isinstance(error, DisconnectedError):
                self._guest.farewell = str(error)
                self._guest.exit(return_code=1)
            else:
                self._guest.fail(error)

    def _show_news(self) -> None:
        mirror = self._mirror
        if mirror.scenes != self._scenes:
            self._scenes = mirror.scenes
            self.change(self.canvas.empty_hand)
        if mirror.scene.view is not self._view:
            before, self._view = self._view, mirror.scene.view
            if self._view.plots != before.plots:
                self.panels.plots = bool(self._view.plots)
                self.plots.show_all()
                self.arrange_panels()
        is_urgent, self._changes = mirror.changes != self._changes, mirror.changes
        self.viewer.record_every = 1 if self.plots.display else UNSEEN_RECORDS
        self._picture.request(is_urgent)
        self._readouts.interval = READOUT_TIME * (1 + ((mirror.guests or 0) > CROWD))
        self._readouts.request(is_urgent)


class Throttle:
    """Does a job when asked, but about once an interval at most. The last request is never lost."""

    def __init__(self, job: Callable[[], None], interval: float) -> None:
        self._job, self.interval = job, interval
        self._due = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def request(self, is_urgent: bool) -> None:
        loop = asyncio.get_running_loop()
        if is_urgent or loop.time() >= self._due - EARLINESS * self.interval:
            self._do()
        elif not self._timer:  # late, so that the next request can take its place
            self._timer = loop.call_at(self._due + EARLINESS * self.interval, self._do)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _do(self) -> None:
        self.cancel()
        now = asyncio.get_running_loop().time()
        self._due = min(max(self._due, now), now + EARLINESS * self.interval) + self.interval
        self._job()
