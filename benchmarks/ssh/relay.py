"""A ProxyCommand that puts a slow link before a command: `relay.py KBIT ROUND_TRIP COMMAND...`.

Each direction has a rate, a delay and an endless buffer, as a bloated real link has.
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

PACKET_SIZE = 1_400  # bytes


def carry(source: int, sink: int, rate: float, delay: float) -> Thread:
    """Start copying at `rate` bytes a second. The thread returned ends with the stream."""
    packets: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def take() -> None:
        idle_at = 0.0
        while packet := os.read(source, PACKET_SIZE):
            idle_at = max(idle_at, time.monotonic()) + len(packet) / rate
            packets.put((idle_at + delay, packet))
        packets.put((0.0, b""))

    def deliver() -> None:
        with suppress(BrokenPipeError):
            for due, packet in iter(packets.get, (0.0, b"")):
                time.sleep(max(due - time.monotonic(), 0))
                os.write(sink, packet)
        os.close(sink)

    Thread(target=take, daemon=True).start()
    delivery = Thread(target=deliver, daemon=True)
    delivery.start()
    return delivery


def main() -> None:
    rate, delay = float(sys.argv[1]) * 125, float(sys.argv[2]) / 2
    server = subprocess.Popen(sys.argv[3:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdin and server.stdout
    carry(sys.stdin.fileno(), server.stdin.fileno(), rate, delay)
    carry(server.stdout.fileno(), sys.stdout.fileno(), rate, delay).join()


if __name__ == "__main__":
    main()
