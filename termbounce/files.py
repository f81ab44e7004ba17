"""Replace a file without ever leaving half of one, and notice when someone else replaces it."""

import errno
import os
import stat
import uuid
from functools import partial
from pathlib import Path
from typing import IO

OWNER_ONLY, ANYONE = 0o600, 0o666  # the umask narrows the second


def write_atomically(path: Path, content: bytes) -> None:
    """Write through a symlink, keeping who may use the file. On OSError nothing changed."""
    target = Path(os.path.realpath(path))
    try:
        previous = target.stat()
    except FileNotFoundError:
        previous = None
    if previous and not stat.S_ISREG(previous.st_mode):
        raise OSError(errno.EINVAL, "It is not an ordinary file")
    if previous and not os.access(target, os.W_OK):  # A rename would not ask.
        raise OSError(errno.EACCES, "The file is read-only")

    temporary = target.with_name(f".termbounce-{uuid.uuid4().hex}.tmp")
    mode = OWNER_ONLY if previous else ANYONE
    try:
        with open(temporary, "xb", opener=partial(os.open, mode=mode)) as file:
            _fill(file, content)
        if previous is None or _copy_access(target, previous, temporary):
            temporary.replace(target)
        else:  # The temporary file stays until this is done, in case the power fails.
            _overwrite(target, content)
    finally:
        temporary.unlink(missing_ok=True)


def _copy_access(source: Path, status: os.stat_result, copy: Path) -> bool:
    """Give a copy the owner, group, mode and ACL of its source. False if any cannot be given.

    Only root can give a file away, and a container cannot name the users outside it.
    """
    try:
        if (copy.stat().st_uid, copy.stat().st_gid) != (status.st_uid, status.st_gid):
            os.chown(copy, status.st_uid, status.st_gid)
        wanted, inherited = _attributes(source), _attributes(copy)
        for name in inherited.keys() - wanted.keys():
            os.removexattr(copy, name)
        for name, value in wanted.items() - inherited.items():
            os.setxattr(copy, name, value)
        copy.chmod(stat.S_IMODE(status.st_mode))
    except OSError:
        return False
    return True


def _attributes(path: Path) -> dict[str, bytes]:
    """A file's extended attributes, which hold its ACL and its SELinux label."""
    try:
        names = os.listxattr(path) if hasattr(os, "listxattr") else []  # Linux only
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        names = []
    return {name: os.getxattr(path, name) for name in names}


def _overwrite(path: Path, content: bytes) -> None:
    """Write into the file itself. It is not emptied first, so a full disk has room to undo that."""
    before = path.read_bytes()
    try:
        with path.open("r+b") as file:
            _fill(file, content)
    except OSError:
        with path.open("r+b") as file:
            _fill(file, before)
        raise


def _fill(file: IO[bytes], content: bytes) -> None:
    file.write(content)
    file.truncate()
    os.fsync(file.fileno())


class FileWatch:
    """Polls one path, so it also sees an editor that saves by renaming a new file over it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._reported = self._latest = self._stamp()

    def has_changed(self) -> bool:
        """True once for each change, when the file has stayed the same since the last call.

        The wait skips the moment in which an editor has emptied or removed the file.
        """
        previous, self._latest = self._latest, self._stamp()
        if self._latest is None or self._latest != previous or self._latest == self._reported:
            return False
        self._reported = self._latest
        return True

    def _stamp(self) -> tuple[int, ...] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
