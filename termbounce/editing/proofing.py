"""The last check before a save: that the text really is the scene."""

from tomlkit.exceptions import TOMLKitError

from termbounce.editing.draft import Draft
from termbounce.editing.writing import text_of
from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import parse
from termbounce.scene.validation import scene_from_data

LAYOUT_PROBLEM = "the edits could not be written into this file's layout"


def checked_text(draft: Draft) -> str:
    """The text to save, once it is known to load as the draft and to run. Raises SceneError."""
    try:
        text = text_of(draft)
    except TOMLKitError as error:
        raise SceneError(f"{LAYOUT_PROBLEM} ({error})") from None
    scene = parse(text)
    if scene != scene_from_data(draft.to_data()):
        raise SceneError(LAYOUT_PROBLEM)
    if scene.swarm:  # Only placing a swarm shows whether it fits.
        Simulation(scene)
    return text
