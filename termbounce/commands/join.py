"""`termbounce join SOCKET`: the app, on a world that somebody shares."""

import gc
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from termbounce.commands.endings import EXIT_BAD_INPUT, EXIT_FAILURE, complain
from termbounce.options import AppOptions


def join(socket: Path, name: str, **options: Any) -> int:
    sys.dont_write_bytecode = True  # a guest writes nothing, not even Python's caches
    signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    gc.disable()  # as for the app: modules last, and need no collecting
    from termbounce.sharing.client import Client, DisconnectedError
    from termbounce.terminal.profile import unusable_reason

    try:
        client = Client(socket, name)
    except DisconnectedError as error:
        complain(error)
        return EXIT_FAILURE
    with closing(client):
        if reason := unusable_reason():
            print(reason, file=sys.stderr)
            return EXIT_BAD_INPUT
        from termbounce.ui.guest import GuestApp

        gc.freeze()
        gc.enable()
        app = GuestApp(client, AppOptions(**options))
        app.run()
    if app.farewell:
        complain(app.farewell)
    return app.return_code or 0
