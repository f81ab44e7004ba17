"""Jobs done on all cores, with their output in the order of the jobs."""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from tempfile import SpooledTemporaryFile
from threading import Thread
from typing import Self

Job = Callable[[int, "Outbox"], None]  # given its number
Message = bytes | str | Exception | None  # from a worker; the last two end a job

PIECE = 64_000  # bytes of output sent or replayed at once
PATIENCE = 0.2  # s before a smaller piece is sent
HELD_IN_MEMORY = 256_000  # bytes of a job that is ahead of its turn; the rest waits on disk
JOBS_AHEAD = 4  # for each worker


class WorkerLostError(Exception):
    """A worker ended in mid-job, as when the system runs out of memory and kills it."""


def cores() -> int:
    """Those that this process may use, which on a shared server can be fewer than there are."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Outbox:
    """Where a job puts its output, to be sent on in pieces."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._piece = bytearray()
        self._sent_at = time.monotonic()

    def put(self, lines: bytes) -> None:
        """Whole lines, or b"" to let out those that have waited long."""
        self._piece += lines
        if len(self._piece) >= PIECE or time.monotonic() - self._sent_at >= PATIENCE:
            self.flush()

    def flush(self) -> None:
        if self._piece:
            self._connection.send(bytes(self._piece))
            self._piece, self._sent_at = bytearray(), time.monotonic()

    def remark(self, text: str) -> None:
        """Words for the user, apart from the output."""
        self._connection.send(text)


class Workers:
    """A context manager. Leaving it, for whatever reason, ends every process."""

    def __init__(self, job: Job, count: int, at_once: int | None = None) -> None:
        self._job = job
        self._count = count
        self._at_once = min(at_once or cores(), count)
        self._processes: dict[Connection, multiprocessing.Process] = {}
        self._waiting: dict[int, SpooledTemporaryFile[bytes]] = {}
        self.done = 0
        self.remarks: dict[int, str] = {}  # by job

    def __enter__(self) -> Self:
        try:
            for _ in range(self._at_once):
                ours, theirs = multiprocessing.Pipe()
                process = multiprocessing.Process(target=_work, args=(self._job, theirs))
                with theirs, _interrupts_held():
                    process.start()
                    self._processes[ours] = process
        except OSError:  # a limit on processes: make do with those that there are
            if not self._processes:
                raise WorkerLostError from None
        except KeyboardInterrupt:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes.values():
            process.kill()
        for connection, process in self._processes.items():
            process.join()
            connection.close()
        for file in self._waiting.values():
            file.close()

    def outputs(self) -> Iterator[bytes]:
        """What the jobs put out, and nothing whenever one ends. Raises what they raise, in turn."""
        idle = list(self._processes)
        busy: dict[Connection, int] = {}
        endings: dict[int, Exception | None] = {}
        started = turn = 0
        while turn < self._count:
            while idle and started < min(self._count, turn + JOBS_AHEAD * len(self._processes)):
                _send(idle[-1], started)
                busy[idle.pop()] = started
                started += 1
            ready = wait(busy)
            for connection in [each for each in busy if each in ready]:
                number, message = busy[connection], _receive(connection)
                if isinstance(message, str):
                    self.remarks[number] = message
                elif not isinstance(message, bytes):
                    endings[number] = message
                    del busy[connection]
                    idle.append(connection)
                    self.done += 1
                    yield b""
                elif number == turn:
                    yield message
                else:
                    self._hold(number, message)
            while turn in endings:
                if error := endings.pop(turn):
                    raise error
                turn += 1
                yield from self._release(turn)

    def _hold(self, number: int, output: bytes) -> None:
        if number not in self._waiting:
            self._waiting[number] = SpooledTemporaryFile(HELD_IN_MEMORY)  # noqa: SIM115
        self._waiting[number].write(output)

    def _release(self, number: int) -> Iterator[bytes]:
        if number in self._waiting:
            with self._waiting.pop(number) as file:
                file.seek(0)
                while lines := file.readlines(PIECE):
                    yield b"".join(lines)


def _send(connection: Connection, number: int) -> None:
    try:
        connection.send(number)
    except OSError:
        raise WorkerLostError from None


def _receive(connection: Connection) -> Message:
    try:
        message: Message = connection.recv()
    except (EOFError, OSError):
        raise WorkerLostError from None
    return message


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """ctrl+c waits until the block ends. A process that is started in it never hears one."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    if multiprocessing.get_start_method() != "fork":
        resource_tracker.ensure_running()  # starting it within the block would undo the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _work(job: Job, connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it reaches every process; the parent ends us
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            number, outbox = connection.recv(), Outbox(connection)
            try:
                job(number, outbox)
                outbox.flush()
            except Exception as error:
                connection.send(error)
            else:
                connection.send(None)


def _end_with_parent() -> None:
    """A parent that is killed cannot end its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
