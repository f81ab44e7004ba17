"""Saving never changes who may read or write a file."""

import errno
import os
import stat
import struct

import pytest

from termbounce.files import write_atomically

ACCESS_ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"
ANYBODY = 0xFFFFFFFF
# user::rw-, user:1234:rw-, group::---, mask::rw-, other::---, as Linux stores them
ENTRIES = [(1, 6, ANYBODY), (2, 6, 1234), (4, 0, ANYBODY), (16, 6, ANYBODY), (32, 0, ANYBODY)]
SHARED_WITH_ONE = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *each) for each in ENTRIES)


@pytest.fixture
def path(tmp_path):
    folder = tmp_path / "scenes"
    folder.mkdir()
    (folder / "ramp.toml").write_text("the old text")
    return folder / "ramp.toml"


def set_acl(path, name):
    try:
        os.setxattr(path, name, SHARED_WITH_ONE)
    except (AttributeError, OSError):
        pytest.skip("needs POSIX ACLs")


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_an_acl_is_kept(path):
    """Without it the mask, rw-, would become the group's own access."""
    set_acl(path, ACCESS_ACL)
    before = path.stat()
    write_atomically(path, b"new")
    assert os.getxattr(path, ACCESS_ACL) == SHARED_WITH_ONE
    assert path.stat().st_mode == before.st_mode
    assert path.stat().st_ino != before.st_ino  # still one rename


def test_the_folders_default_acl_goes_to_new_files_only(path):
    set_acl(path.parent, DEFAULT_ACL)
    write_atomically(path, b"new")
    write_atomically(path.with_name("other.toml"), b"new")
    assert ACCESS_ACL not in os.listxattr(path)
    assert ACCESS_ACL in os.listxattr(path.with_name("other.toml"))


def test_a_private_files_text_is_never_open_to_others(path, monkeypatch):
    path.chmod(0o600)
    modes = []
    monkeypatch.setattr(os, "fsync", lambda file: modes.append(os.fstat(file).st_mode))
    write_atomically(path, b"new")
    assert [stat.S_IMODE(mode) for mode in modes] == [0o600]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
@pytest.mark.parametrize("refusal", [None, errno.EPERM, errno.EINVAL])
def test_the_owner_is_kept_even_where_it_cannot_be_set(path, monkeypatch, refusal):
    """EINVAL is a rootless container's answer for a user outside it."""
    os.chown(path, 1234, 5678)
    if refusal:
        monkeypatch.setattr(os, "chown", failing(refusal))
    write_atomically(path, b"new")
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)
    assert [file.read_text() for file in path.parent.iterdir()] == ["new"]


def test_a_failed_write_in_place_puts_the_old_text_back(path, monkeypatch):
    def sync_all_but_the_new_text_in_place(_):
        if path.read_text() == "new":
            failing(errno.ENOSPC)()

    monkeypatch.setattr("pathlib.Path.chmod", failing(errno.EPERM))
    monkeypatch.setattr(os, "fsync", sync_all_but_the_new_text_in_place)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["the old text"]
