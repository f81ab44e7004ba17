"""Replace a file without ever leaving half of one, and notice when someone else replaces it."""

import errno
import os
import stat
import uuid
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    """Write through a symlink, keeping the file's mode and owner. On OSError nothing changed."""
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
    try:
        with temporary.open("xb") as file:
            if previous:
                with suppress(PermissionError):  # Only root can give a file away.
                    os.fchown(file.fileno(), -1, previous.st_gid)
                    os.fchown(file.fileno(), previous.st_uid, -1)
                temporary.chmod(stat.S_IMODE(previous.st_mode))
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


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
