"""Runs the app from start to end."""

import gc
import sys
from contextlib import suppress
from pathlib import Path

from termbounce.options import AppOptions
from termbounce.sandbox.script import Script
from termbounce.scene.schema import Scene
from termbounce.sharing.server import Invitation
from termbounce.terminal.profile import unusable_reason

EXIT_BAD_USAGE = 2


def launch(
    scene: Scene,
    path: Path | None,
    options: AppOptions,
    script: Script | None = None,
    invitation: Invitation | None = None,
    may_ask: bool = True,
) -> int:
    """Returns the exit status. Raises SceneError, before any screen, if the scene cannot run."""
    # Modules live as long as the program. Keeping the collector away from them shortens the start,
    # and later its pauses, which would otherwise cost a frame.
    gc.disable()
    from termbounce.ui.app import TermbounceApp

    gc.freeze()
    gc.enable()

    app = TermbounceApp(scene, path, options)
    if reason := unusable_reason():
        print(reason, file=sys.stderr)
        return EXIT_BAD_USAGE
    try:
        if script:
            app.follow(script)
        app.invitation, app.may_ask = invitation, may_ask
        app.run()
    finally:
        app.keep_unsaved_work()
        app.sandbox.end_script()
        if app.stats:
            app.stats.close()
        if app.farewell:
            with suppress(OSError):  # the terminal may be gone
                print(app.farewell, file=sys.stderr)
    return app.return_code or 0
