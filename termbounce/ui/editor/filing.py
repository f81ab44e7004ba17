"""The conversations about saving: each asks what it must, and says whether it got through."""

import asyncio
import os
from pathlib import Path
from typing import Any

from textual.app import App

from termbounce.editing import recovery
from termbounce.editing.destination import free_name, suggested_name
from termbounce.editing.document import Clash, Document
from termbounce.editing.draft import Draft
from termbounce.scene.errors import SceneError
from termbounce.text import path_text, printable
from termbounce.ui.editor.dialogs import FileNameDialog, Question


async def save(app: App[Any], document: Document, *, ask_name: bool = False) -> bool:
    path = None if ask_name else document.own_path
    return await _save(app, document, path, suggested_name(document))


async def save_copy(app: App[Any], document: Document, draft: Draft) -> bool:
    """Save another version of the document to a file of its own."""
    copy = await asyncio.to_thread(Document, draft)
    return await _save(app, copy, None, free_name(document))


async def _save(app: App[Any], document: Document, path: Path | None, name: str) -> bool:
    problem = ""
    while path := path or await app.push_screen_wait(FileNameDialog(name, problem)):
        name, problem, draft = str(path), "", document.draft
        # In a thread, since a large file takes seconds.
        text, keeps_layout = await asyncio.to_thread(_text_of, draft)
        answer = await _may_write(app, document, path, keeps_layout)
        if answer is None:
            return False
        if answer == "o":
            try:
                document.save(path, draft, text)
            except SceneError as error:
                problem = str(error)
            else:
                app.notify(f"Saved {path_text(path)}", markup=False)
                return True
        path = None
    return False


def _text_of(draft: Draft) -> tuple[str, bool]:
    from termbounce.editing.writing import checked_text  # tomlkit is slow to import

    return checked_text(draft)


async def _may_write(
    app: App[Any], document: Document, path: Path, keeps_layout: bool
) -> str | None:
    """Answers "o" to write, "a" to pick another name, or None to give up."""
    match document.clash_at(path):
        case Clash.OTHER_FILE:
            title, message = "File exists", f"{path_text(path)} is another file."
        case Clash.CHANGED_ON_DISK:
            title, message = "Changed on disk", f"{path_text(path)} has changed since it was read."
        case None if keeps_layout or not os.path.exists(path):  # noqa: PTH110 - never raises
            return "o"
        case None:
            title = "Comments would be lost"
            message = (
                f"The edits do not fit the layout of {path_text(path)}, so it is written anew."
            )
    answers = {"a": "Another name", "o": "Overwrite"}
    return await app.push_screen_wait(Question(title, f"{message} Overwrite it?", answers))


async def settle_edits(app: App[Any], document: Document) -> bool:
    """True once the edits are saved, or their author has given them up."""
    while document.is_modified:
        message = f"The edits to {document.name} are not saved."
        if document.path is None:  # a new scene, or a world that was restored
            message = f"{printable(document.scene.title) or 'The new scene'} is not saved."
        question = Question("Unsaved edits", message, {"s": "Save", "d": "Discard"})
        answer = await app.push_screen_wait(question)
        if answer != "s":
            return answer == "d"
        if not await save(app, document):
            return False
    return True


async def choose_kept(app: App[Any]) -> recovery.Kept | None:
    """Offer what earlier runs kept, one by one. Only an explicit Discard removes anything."""
    for kept in recovery.kept():
        title, what = "Edits kept", f"unsaved edits to {kept.document.name}"
        if kept.is_world:
            name = printable(kept.document.scene.title)
            title, what = "World kept", "a world that you had changed" + (name and f": {name}")
        message = f"termbounce was stopped on {kept.kept_at:%Y-%m-%d at %H:%M} with {what}."
        question = Question(title, message, {"r": "Restore", "d": "Discard"}, escape="Later")
        match await app.push_screen_wait(question):
            case "r":
                return kept
            case "d":
                kept.discard()
    return None
