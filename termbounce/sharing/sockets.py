"""The Unix socket of a shared world: who may open it, and when one may be replaced."""

import errno
import fcntl
import grp
import os
import socket
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from termbounce.options import UsageError
from termbounce.scene.errors import shortened
from termbounce.text import path_text

Listener = socket.socket

OWNER_ONLY, WITH_GROUP = 0o600, 0o660
LOCK_TRIES, LOCK_WAIT = 50, 0.01  # s; a host holds its folder's lock for well under that


@contextmanager
def listening(path: Path, group: str | None) -> Iterator[Listener]:
    """A socket that only its owner, and that group, can connect to. Raises UsageError."""
    group_id = None if group is None else _id_of(group)
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            with _locked(path.parent):
                _remove_if_dead(path)
                _bind(listener, path)
                listener.listen()
            ours = path.lstat()
        except OSError as error:
            raise UsageError(f"{path_text(path)}: cannot share there: {reason(error)}.") from None
        try:
            if group_id is not None:
                _let_in(path, group_id)
            yield listener
        finally:
            with suppress(OSError):
                if os.path.samestat(ours, path.lstat()):
                    path.unlink()


def reason(error: OSError) -> str:
    """Python's own error for a long path has no number."""
    return error.strerror.lower() if error.strerror else "the path is too long for a socket"


def _id_of(group: str) -> int:
    try:
        return grp.getgrnam(group).gr_gid
    except (KeyError, ValueError):
        raise UsageError(f'--group: there is no group "{shortened(group)}".') from None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Of two hosts that start together, one could otherwise take the other's socket for dead."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for _ in range(LOCK_TRIES):  # anybody can hold the lock of /tmp, so do not wait for ever
            with suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(LOCK_WAIT)
        yield
    finally:
        os.close(descriptor)


def _remove_if_dead(path: Path) -> None:
    if not os.path.lexists(path):
        return
    if not stat.S_ISSOCK(path.lstat().st_mode):
        raise OSError(errno.EEXIST, "it exists, and is not a socket")
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        if probe.connect_ex(os.fspath(path)) != errno.ECONNREFUSED:
            raise OSError(errno.EADDRINUSE, "that socket is in use")
    path.unlink()


def _bind(listener: socket.socket, path: Path) -> None:
    usual = os.umask(0o777 & ~OWNER_ONLY)  # so that it is never open to others, even briefly
    try:
        listener.bind(os.fspath(path))
    finally:
        os.umask(usual)
    path.chmod(OWNER_ONLY)  # a folder's default ACL overrides the umask


def _let_in(path: Path, group_id: int) -> None:
    try:
        os.chown(path, -1, group_id, follow_symlinks=False)
        path.chmod(WITH_GROUP)
    except OSError as error:
        raise UsageError(f"--group: {reason(error)}. Name a group that you are in.") from None
