"""The host's side, against guests that need not be our own app."""

import asyncio
import io
import pickle
import socket
from contextlib import asynccontextmanager, suppress

import pytest
from msgspec import msgpack

from termbounce import __version__
from termbounce.commands.serve import ServedWorld
from termbounce.options import AppOptions
from termbounce.sandbox import commands
from termbounce.sandbox.sandbox import Sandbox
from termbounce.scene.loading import loads
from termbounce.sharing import broadcast, client, rules, server
from termbounce.sharing import messages as m
from termbounce.sharing.client import Client, DisconnectedError
from termbounce.sharing.mirror import Reading
from termbounce.sharing.readings import Instant
from termbounce.sharing.server import Invitation, Server
from termbounce.sharing.sockets import listening
from tests.ui.driving import in_event_loop, until

SCENE = "[[ball]]\nposition = [8, 5]"


@asynccontextmanager
async def hosting(path, role, scene=SCENE):
    """Its time passes only when a test says so."""
    with listening(path, None) as listener:
        invitation = Invitation(listener, role, __version__)
        host = Server(Sandbox(loads(scene)), invitation, lambda: "name", lambda: None)
        task = asyncio.create_task(host.run())
        try:
            yield host
        finally:
            task.cancel()
            await asyncio.wait([task])
            await asyncio.sleep(0)


class RawGuest:
    """It sends whatever it is told to, and reads only when asked."""

    def __init__(self, path, version=__version__, name=""):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.socket.setblocking(False)
        self._inbox = m.Inbox(m.Welcome | m.Goodbye | m.Refusal | Reading, m.LONGEST_NEWS)
        self.send(m.Hello(version, name))

    def __del__(self):
        self.socket.close()

    def send(self, *messages):
        self.socket.sendall(b"".join(map(m.encoded, messages)))

    async def hear(self, kind, condition=lambda _: True):
        async with asyncio.timeout(60):
            while not (isinstance(message := self._inbox.take(), kind) and condition(message)):
                if message is None:
                    data = await asyncio.get_running_loop().sock_recv(self.socket, 2**20)
                    assert data
                    self._inbox.unread += data
        return message


@asynccontextmanager
async def joined(path, name=""):
    client, loop = await asyncio.to_thread(Client, path, name), asyncio.get_running_loop()
    loop.add_reader(client.fileno(), client.receive)
    try:
        yield client.mirror
    finally:
        loop.remove_reader(client.fileno())
        client.close()


TILT = m.Do(commands.Tilt(90))
TIME = m.Pause(True), m.Travel(5), m.ChangeSpeed(1), m.Restart(), m.Slide("a", 1)


@pytest.mark.parametrize(("role", "refused"), [("watch", [TILT, *TIME]), ("play", TIME)])
@in_event_loop
async def test_the_host_refuses_what_the_role_does_not_allow(path, role, refused):
    async with hosting(path, role) as host:
        guest, revision = RawGuest(path), host.sandbox.revision
        for request in refused:
            guest.send(request)
            await guest.hear(m.Refusal)
        assert (host.sandbox.revision, host.sandbox.clock.speed) == (revision, 1)


@in_event_loop
async def test_guests_play_in_one_world_and_see_each_others_hands(path):
    async with hosting(path, "play") as host, joined(path) as watcher:
        guest = RawGuest(path, name="Ada\x1b[2J")
        guest.send(TILT, m.Point((3, 4), "pour"), m.Do(commands.Pour((3, 4), hand=0)))
        await until(lambda: watcher.pointers and host.sandbox.state.hands_down)
        assert (watcher.simulation.gravity, watcher.guests) == (9.81, 2)
        assert [(p.at, p.name) for p in watcher.pointers.values()] == [(3 + 4j, r"Ada\x1b[2J")]
        assert host.sandbox.state.hands_down == [2]  # and not the host's, which it claimed
        guest.socket.close()
        await until(lambda: watcher.guests == 1)
        assert not watcher.pointers and not host.sandbox.state.hands_down


@in_event_loop
async def test_a_guest_gets_forces_and_the_path_of_a_throw_by_asking(path):
    async with hosting(path, "play"), joined(path) as mirror:
        await until(lambda: mirror.simulation.forces(0))
        assert sum(mirror.simulation.forces(0).values()) == pytest.approx(-9.81j)
        await until(lambda: len(mirror.preview(0j, 0, 6 + 0j)) > 1)
        assert mirror.preview(0j, 0, 6 + 0j)[1] == pytest.approx(8.1 + (5 - 9.81 / 7200) * 1j)


@pytest.mark.parametrize(
    ("command", "phrase"),
    [
        (commands.Spawn(1), "add nothing"),
        (commands.DrawWall(((1, 1), (2, 2))), "no more than"),
        (commands.Throw(0, (5000, 0)), "too fast"),
    ],
)
@in_event_loop
async def test_guests_cannot_make_the_world_slow(path, monkeypatch, command, phrase):
    monkeypatch.setattr(rules, "MOST_BODIES", 1)
    monkeypatch.setattr(rules, "MOST_DRAWN", 0)
    async with hosting(path, "play") as host:
        (guest := RawGuest(path)).send(m.Do(command))
        assert phrase in (await guest.hear(m.Refusal)).reason
        assert not host.sandbox.is_touched


def framed(body):
    return len(body).to_bytes(m.HEADER) + body


@pytest.mark.parametrize(
    "data",
    [
        b"\xff" * 8,
        framed(pickle.dumps(TILT)),
        framed(b"\x91" * 4000),
        framed(msgpack.encode(["Do", {"type": "Spawn", "count": 10**6}])),
        framed(msgpack.encode(["Do", {"type": "Tilt", "degrees": float("nan")}])),
        framed(msgpack.encode(["Do", {"type": "AddBodies"}])),
        m.encoded(m.Hello(__version__)),
        m.encoded(m.Inspect(0)) * 5_000,
    ],
    ids=["long", "pickle", "deep", "range", "nan", "script's", "hello again", "flood"],
)
@in_event_loop
async def test_a_guest_that_sends_nonsense_or_a_flood_is_sent_away(path, data):
    async with hosting(path, "play") as host, joined(path) as other:
        guest = RawGuest(path)
        await guest.hear(m.Welcome)
        guest.socket.sendall(data)
        await guest.hear(m.Goodbye)
        host.sandbox.do(commands.Tilt(180))
        await until(lambda: other.guests == 1 and other.simulation.gravity == 9.81j)
        assert host.sandbox.simulation.count == 1


@in_event_loop
async def test_a_stalled_guest_is_skipped_and_later_gets_the_present(path, monkeypatch):
    monkeypatch.setattr(broadcast, "URGENT_GAP", 0)
    scene = "[world]\nball_collisions = false\n[[swarm]]\ncount = 1500\nradius = 0.01"
    async with hosting(path, "watch", scene) as host, joined(path) as other:
        stalled = RawGuest(path)
        await until(lambda: len(host.guests) == 2)
        for step in range(1, 16):
            host.sandbox.travel(1)
            await until(lambda step=step: other.simulation.steps == step)
        heard = []
        await stalled.hear(Reading, lambda x: heard.append(x) or getattr(x, "steps", 0) == 15)
        assert len([x for x in heard if hasattr(x, "steps")]) < 8


@in_event_loop
async def test_the_host_lets_go_for_a_guest_who_stops_answering_and_for_no_other(path, monkeypatch):
    monkeypatch.setattr(client, "PRESENCE_GAP", 0)
    monkeypatch.setattr(rules, "MOST_UNANSWERED", 10)
    async with hosting(path, "play") as host, joined(path) as alive:
        sandbox, stalled = host.sandbox, RawGuest(path)
        alive.do(commands.Pour((3, 4)))
        await until(lambda: sandbox.state.hands_down == [1])
        stalled.send(m.Do(commands.Grab(0, (8, 5))))
        await until(lambda: sandbox.state.hands_down == [1, 2])
        for _ in range(12):
            changes = alive.changes
            sandbox.do(commands.Tilt(1))
            await until(lambda changes=changes: alive.changes > changes)
        assert sandbox.state.hands_down == [1]


@in_event_loop
async def test_another_version_and_a_full_world_are_told_so(path, monkeypatch):
    async with hosting(path, "watch"):
        assert "this is 0.1" in (await RawGuest(path, "0.1").hear(m.Goodbye)).reason
        monkeypatch.setattr(server, "MOST_GUESTS", 0)
        with pytest.raises(DisconnectedError, match="full"):
            await asyncio.to_thread(Client, path)


@in_event_loop
async def test_a_served_world_runs_only_while_somebody_is_there(path):
    sandbox = Sandbox(loads(SCENE))
    with listening(path, None) as listener:
        world = ServedWorld(sandbox, "", Invitation(listener, "lead", __version__), AppOptions())
        task = asyncio.create_task(world.run())
        await asyncio.sleep(0.1)
        assert sandbox.simulation.steps == 0
        async with joined(path) as mirror:
            await until(lambda: mirror.simulation.steps > 3)
            mirror.toggle_pause()
            await until(lambda: mirror.paused)
            now = mirror.simulation.steps
            mirror.travel(-2)
            await until(lambda: mirror.simulation.steps == now - 2)
        await until(lambda: not sandbox.paused)
        assert not sandbox.is_running
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


@in_event_loop
async def test_a_crowd_takes_turns_and_each_gets_the_same_steps(path, monkeypatch):
    monkeypatch.setattr(broadcast, "GUESTS_A_FRAME", 1)
    async with hosting(path, "watch") as host:
        guests = [RawGuest(path) for _ in range(3)]
        for guest in guests:
            await guest.hear(Instant, lambda instant: instant.guests == 3)
        await until(lambda: host.sandbox.run_due() or host.sandbox.simulation.steps >= 10)
        for guest in guests:
            steps = [(await guest.hear(Instant, lambda m: m.steps)).steps for _ in range(3)]
            assert steps == [3, 6, 9]


@in_event_loop
async def test_a_guest_carries_a_box_and_others_see_the_grip(path):
    scene = "world.gravity = [0, 0]\n[[box]]\nposition = [8, 5]"
    async with hosting(path, "play", scene) as host, joined(path) as a, joined(path) as b:
        a.do(commands.Grab(body=0, at=(8, 5)))
        a.do(commands.Move((4, 3)))
        await until(
            lambda: host.sandbox.run_due() or abs(b.simulation.balls.position[0] - 4 - 3j) < 0.1
        )
        assert [(hand.body, hand.target) for hand in b.simulation.hands().values()] == [(0, 4 + 3j)]


@in_event_loop
async def test_a_force_law_that_fails_in_a_served_world_is_told_to_all(path, capsys):
    sandbox, said = Sandbox(loads(f'{SCENE}\nforce = ["sqrt(0.05 - t)", 0]')), io.StringIO()
    with listening(path, None) as listener:
        world = ServedWorld(sandbox, "", Invitation(listener, "watch", __version__), AppOptions())
        task = asyncio.create_task(world.run())
        async with joined(path) as mirror:
            await until(lambda: mirror.trouble and mirror.paused)
            await until(lambda: said.write(capsys.readouterr().err))
        task.cancel()
        await asyncio.wait([task])
    assert said.getvalue() + capsys.readouterr().err == f"termbounce: {mirror.trouble}\n"
