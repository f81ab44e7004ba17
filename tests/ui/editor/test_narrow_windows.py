"""Textual crashes if text must wrap in no columns, which padding can leave at one exact width."""

import pytest

from tests.ui.driving import in_event_loop
from tests.ui.editor.driving import opened

DIALOGS = {
    "help": ["question_mark"],
    "picker": ["o"],
    "picker's error": ["o", "z", "z", "enter"],
    "palette": ["ctrl+p"],
    "palette with no match": ["ctrl+p", "z", "z"],
    "editor's help": ["e", "question_mark"],
    "form": ["e", "g"],
    "file name": ["e", "S"],
    "question": ["e", "b", "q"],
}


@pytest.mark.parametrize("keys", DIALOGS.values(), ids=DIALOGS)
@in_event_loop
async def test_a_dialog_and_a_toast_outlast_every_narrow_width(path, keys):
    async with opened(path, *keys, size=(15, 12)) as (app, pilot):
        dialog = app.screen
        app.notify("Some words to wrap", timeout=3600)
        for width in range(14, 0, -1):
            await pilot.resize_terminal(width, 12)
            assert app.export_screenshot()
        assert app.screen is dialog
        assert dialog.is_modal
