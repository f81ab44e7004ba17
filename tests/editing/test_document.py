import errno
import json
import os
import stat
from pathlib import Path

import pytest

from termbounce.editing import recovery
from termbounce.editing.destination import destination, suggested_name
from termbounce.editing.document import Clash, Document
from termbounce.editing.draft import Ref
from termbounce.editing.writing import checked_text
from termbounce.files import FileWatch
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import load, locate, read_text

TEXT = "# mine\n[[ball]]\nposition = [3, 8]\n"
BALL = Ref("ball", 0)


@pytest.fixture
def path(tmp_path):
    folder = tmp_path / "scenes"
    folder.mkdir()
    (folder / "ramp.toml").write_text(TEXT)
    return folder / "ramp.toml"


def opened(path):
    return Document.from_text(read_text(path), path)


def edited(path, mass=2.0):
    document = opened(path)
    document.apply(document.draft.changing(BALL, {"mass": mass}))
    return document


def save(document, path):
    document.save(path, document.draft, checked_text(document.draft).text)


def test_a_refused_edit_changes_nothing(path):
    document = opened(path)
    with pytest.raises(SceneError, match="outside"):
        document.apply(document.draft.changing(BALL, {"position": [99.0, 1.0]}))
    assert document.scene == load(path)
    assert not document.is_modified
    assert not document.undo()


def test_undo_and_redo_pass_through_a_save(path):
    document = edited(path)
    save(document, path)
    assert not document.is_modified
    assert document.undo() and document.is_modified
    save(document, path)
    assert path.read_text() == TEXT
    assert document.redo() and document.scene.ball[0].mass == 2
    assert not document.redo()


def test_an_edit_after_undo_ends_redo(path):
    document = edited(path)
    document.undo()
    assert not document.is_modified
    document.apply(document.draft.removing(BALL))
    assert not document.redo()


def test_a_save_follows_a_symlink_and_keeps_the_mode(path):
    path.chmod(0o640)
    link = path.with_name("link.toml")
    link.symlink_to(path.name)
    document = edited(link)
    assert document.clash_at(path) is None
    save(document, link)
    assert link.is_symlink()
    assert path.read_text() == TEXT + "mass = 2.0\n"
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


@pytest.mark.parametrize("failing", ["os.fsync", "pathlib.Path.replace"])
def test_a_failed_save_loses_nothing(path, monkeypatch, failing):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    document = edited(path)
    monkeypatch.setattr(failing, fail)
    with pytest.raises(SceneError, match="No space left"):
        save(document, path)
    assert path.read_text() == TEXT
    assert list(path.parent.iterdir()) == [path]
    assert document.is_modified


def test_a_read_only_file_is_not_replaced(path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # A mode would not stop root.
    with pytest.raises(SceneError, match="read-only"):
        save(edited(path), path)
    assert path.read_text() == TEXT


def test_a_pipe_is_not_replaced(path):
    pipe = path.with_name("pipe.toml")
    os.mkfifo(pipe)
    with pytest.raises(SceneError, match="not an ordinary file"):
        save(edited(path), pipe)
    assert pipe.is_fifo()


def test_the_demos_are_never_written(path, tmp_path, monkeypatch):
    monkeypatch.setattr("termbounce.scene.demos.FOLDER", path.parent.resolve())
    link = tmp_path / "link.toml"
    link.symlink_to(path)
    document = edited(path)
    assert document.own_path is None
    for target in (path, link, path.with_name("new.toml")):
        with pytest.raises(SceneError, match="demos"):
            save(document, target)
    assert [file.read_text() for file in path.parent.iterdir()] == [TEXT]


def test_a_swarm_that_cannot_fit_is_not_saved(path):
    swarm = {"count": 500, "region": [[0.0, 0.0], [1.0, 1.0]]}
    with pytest.raises(SceneError, match="fit"):
        checked_text(opened(path).draft.adding("swarm", swarm))


def test_what_a_save_would_overwrite(path):
    document, other = edited(path), path.with_name("other.toml")
    assert document.clash_at(path) is document.clash_at(other) is None
    other.write_text(TEXT)
    assert document.clash_at(other) is Clash.OTHER_FILE
    for content in (b"# theirs", b"\xff\xfe"):
        path.write_bytes(content)
        assert document.clash_at(path) is Clash.CHANGED_ON_DISK


def test_edits_replaced_by_the_file_come_back_with_undo(path):
    document = edited(path)
    assert document.read_again() is None
    path.write_text(TEXT + "mass = 7\n")
    document.adopt(document.read_again())
    assert document.scene.ball[0].mass == 7 and not document.is_modified
    document.undo()
    assert document.scene.ball[0].mass == 2 and document.is_modified


def test_a_watch_reports_a_change_once_it_has_settled(path):
    watch = FileWatch(path)
    assert not watch.has_changed()
    path.write_text("")
    assert not watch.has_changed()
    path.unlink()
    assert [watch.has_changed() for _ in range(3)] == [False] * 3
    path.with_name("swap").write_text(TEXT + "spin = 1\n")
    path.with_name("swap").rename(path)
    assert [watch.has_changed() for _ in range(3)] == [False, True, False]


def test_typed_names(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    monkeypatch.setenv("HOME", str(path.parent))
    assert destination(" 斜面 1.5 ") == Path("斜面 1.5.toml")
    assert destination("a.TOML") == Path("a.TOML")
    assert destination("~/a") == path.with_name("a.toml")
    for typed, cause in [
        ("", "name"),
        ("..", "name"),
        ("new/", "name"),
        ("no/a", "no folder"),
        ("\0", "null"),
    ]:
        with pytest.raises(SceneError, match=cause):
            destination(typed)


def test_the_name_suggested_for_a_demo_is_free(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    Path("my-welcome.toml").touch()
    assert suggested_name(opened(locate("welcome"))) == "my-welcome-2.toml"


def test_kept_edits_of_two_apps_both_come_back_newest_first(path):
    for mass in (2.0, 3.0):
        recovery.keep(edited(path, mass))
    (recovery.folder() / "0-cut.json").write_text('{"draft": 1')
    (recovery.folder() / "0-foreign.json").write_text('{"draft": 1}')
    newer, older = recovery.kept()
    assert [kept.document.scene.ball[0].mass for kept in (newer, older)] == [3, 2]
    assert newer.document.is_modified
    assert newer.document.clash_at(path) is None
    assert checked_text(newer.document.draft).text == TEXT + "mass = 3.0\n"
    newer.discard()
    assert [kept.file for kept in recovery.kept()] == [older.file]


def test_kept_edits_find_their_file_from_another_folder(path, monkeypatch):
    odd = path.rename(path.with_name(os.fsdecode(b"caf\xe9.toml")))
    monkeypatch.chdir(path.parent)
    recovery.keep(edited(Path(odd.name)))
    monkeypatch.chdir("/")
    odd.write_text("# changed meanwhile")
    (kept,) = recovery.kept()
    assert kept.document.path == odd
    assert kept.document.clash_at(odd) is Clash.CHANGED_ON_DISK


def test_edits_kept_by_the_first_release_come_back_whole(path):
    source = TEXT + "\n[[peg]]\nposition = [1, 1]\n"
    things = {
        "ball": [{"values": {"position": [3, 8], "mass": 2.0}, "origin": 0}],
        "wall": [{"values": {"points": [[1.0, 6.0], [9.0, 2.0]]}, "origin": None}],
    } | {kind: [] for kind in ("peg", "swarm", "emitter", "drain")}
    draft = {"source": source, "heading": {"title": "T"}, "world": {"seed": 1}, "things": things}
    record = {"draft": draft, "path": str(path), "text_on_disk": source}
    recovery.folder().mkdir(parents=True)
    (recovery.folder() / "1-1.json").write_text(json.dumps(record))
    (kept,) = recovery.kept()
    assert kept.document.path == path
    assert checked_text(kept.document.draft).text == (
        f'title = "T"\n{TEXT}mass = 2.0\n\n[world]\nseed = 1\n\n'
        "[[wall]]\npoints = [[1.0, 6.0], [9.0, 2.0]]\n"
    )
