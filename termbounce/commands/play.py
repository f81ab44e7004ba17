"""`termbounce [SCENE]`: the app."""

import shlex
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, Literal

from termbounce import __version__
from termbounce.options import AppOptions, UsageError
from termbounce.scene.demos import DEFAULT_DEMO, demo_paths
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import errors_in, load, locate
from termbounce.scene.overrides import overridden


def play(
    scene: str | None,
    overrides: list[str],
    share: Path | None,
    guests: Literal["watch", "play"],
    group: str | None,
    **options: Any,
) -> int:
    try:
        path = demo_paths()[DEFAULT_DEMO] if scene is None else locate(scene)
        loaded = load(path)
    except SceneError:
        if scene and _is_for_watch(Path(scene)):
            cure = f"To follow it, use: termbounce watch {shlex.quote(scene)}"
            raise UsageError(f"{scene}: this is a file of samples, not a scene. {cure}") from None
        raise
    overridden(loaded, overrides)  # the app applies them itself, to keep them out of the file
    # Imported late, so that a bad scene is refused at once.
    from termbounce.sharing.server import Invitation
    from termbounce.sharing.sockets import listening
    from termbounce.ui.launch import launch

    app_options = AppOptions(overrides=tuple(overrides), **options)
    with errors_in(path), listening(share, group) if share else nullcontext() as listener:
        invitation = Invitation(listener, guests, __version__) if listener else None
        return launch(loaded, path, app_options, invitation=invitation)


def _is_for_watch(path: Path) -> bool:
    from termbounce.stats import holds_samples  # slow to import

    with suppress(OSError):
        return path.suffix.lower() == ".jsonl" or (path.is_file() and holds_samples(path))
    return False
