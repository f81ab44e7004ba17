import grp
import os
import socket
import stat

import pytest

from termbounce.options import UsageError
from termbounce.sharing.sockets import listening


def test_only_the_owner_or_a_named_group_may_connect_whatever_the_umask(path):
    usual = os.umask(0)
    try:
        for group, mode in (None, 0o600), (grp.getgrgid(os.getgid()).gr_name, 0o660):
            with listening(path, group):
                assert stat.S_IMODE(path.stat().st_mode) == mode
            assert not path.exists()
    finally:
        os.umask(usual)


def test_a_dead_socket_is_replaced_and_a_live_one_is_not(path):
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(path))
    with listening(path, None):
        first = path.stat().st_ino
        with pytest.raises(UsageError, match="in use"), listening(path, None):
            pass
        assert path.stat().st_ino == first


@pytest.mark.parametrize(
    "make", [lambda p: p.write_text("mine"), os.mkdir, os.mkfifo, lambda p: p.symlink_to("absent")]
)
def test_no_other_file_is_replaced(path, make):
    make(path)
    before = path.lstat()
    with pytest.raises(UsageError, match="not a socket"), listening(path, None):
        pass
    assert path.lstat() == before


def test_a_file_that_has_taken_the_name_since_is_not_removed(path):
    with listening(path, None):
        path.unlink()
        path.write_text("mine")
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "group", "phrase"),
    [("a/b", None, "no such file"), ("x" * 200, None, "too long"), ("s", "no one", "no group")],
)
def test_what_cannot_be_is_refused_with_its_cause(path, name, group, phrase):
    with pytest.raises(UsageError, match=phrase), listening(path.parent / name, group):
        pass
    assert not list(path.parent.iterdir())
