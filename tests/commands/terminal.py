"""A small terminal for the commands that do not use Textual."""

import os
import select
import termios
import time

import pyte

PATIENCE = 60  # s; only a failing test waits this long


class Terminal:
    def __init__(self, columns=80, rows=24):
        self.master, self.slave = os.openpty()
        termios.tcsetwinsize(self.slave, (rows, columns))
        self.screen = pyte.Screen(columns, rows)
        self.received = b""
        self._stream = pyte.ByteStream(self.screen)
        self.environment = {**os.environ, "TERM": "xterm-256color"}
        self.environment |= {"COLUMNS": str(columns), "LINES": str(rows)}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.master)
        os.close(self.slave)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.text
            if select.select([self.master], [], [], 0.05)[0]:
                data = os.read(self.master, 65536)
                self.received += data
                self._stream.feed(data)

    def wait_for(self, phrase):
        self.wait_until(lambda: phrase in self.text)
