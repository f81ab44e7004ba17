"""Runs the app from start to end."""

import sys
from contextlib import suppress
from pathlib import Path

from termbounce.options import AppOptions
from termbounce.scene.schema import Scene
from termbounce.terminal.profile import unusable_reason
from termbounce.ui.app import TermbounceApp

EXIT_BAD_USAGE = 2


def launch(scene: Scene, path: Path | None, options: AppOptions) -> int:
    """Returns the exit status. Raises SceneError, before any screen, if the scene cannot run."""
    app = TermbounceApp(scene, path, options)
    if reason := unusable_reason():
        print(reason, file=sys.stderr)
        return EXIT_BAD_USAGE
    try:
        app.run()
    finally:
        farewell = app.editor.keep_unsaved()
        if app.stats:
            app.stats.close()
        if farewell:
            with suppress(OSError):  # the terminal may be gone
                print(farewell, file=sys.stderr)
    return app.return_code or 0
