"""Each lab's own scene and command give the textbook's answer, and the page states that answer."""

import contextlib
import json
import math
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from termbounce.cli import main

G = 9.81
LESSON = (Path(__file__).parent.parent / "docs/lesson.md").read_text(encoding="utf-8")
LABS = dict(enumerate(LESSON.split("\n## ")))


@pytest.fixture
def measure(tmp_path, capsys):
    """Runs a command of a lab with more options, and gives its output as a table."""

    def run(lab, options=""):
        scene, name = re.search(r"```toml\n(# (\S+)\n.*?)```", LABS[lab], re.DOTALL).groups()
        words = re.findall(r"^(?:\$ )?termbounce (.*)", LABS[lab], re.MULTILINE)[0]
        with contextlib.chdir(tmp_path):
            Path(name).write_text(scene, encoding="utf-8")
            assert main(shlex.split(f"{words} {options} --format jsonl")) == 0
        return pd.json_normalize(list(map(json.loads, capsys.readouterr().out.splitlines())))

    return run


def stated(lab):
    """The answers that the page has in bold."""
    return [float(number) for number in re.findall(r"(?<!\w)\*\*(\d[\d.]*)", LABS[lab])]


def test_g_and_restitution(measure):
    bounces = measure(1)
    g = 2 * 5 / bounces.t[0] ** 2
    ratios = -bounces.velocity_out_y / bounces.velocity_in_y
    assert [g, *ratios] == approx([G, 0.7, 0.7, 0.7], rel=1e-9)
    assert bounces.t.diff()[2] / bounces.t.diff()[1] == approx(0.7, rel=1e-9)
    assert stated(1) == [G, 0.7]


def test_range_in_a_vacuum(measure):
    wanted = [1 + 20**2 * math.sin(math.radians(2 * angle)) / G for angle in range(15, 76, 5)]
    assert measure(2).position.str[0].tolist() == approx(wanted, rel=1e-9)


def range_in_air(angle, dt=1e-3):
    """By the midpoint method, which is good to a part in a million here."""

    def pull(velocity):
        return -G * 1j - 0.02 * abs(velocity) * velocity

    position, velocity = 0j, 20 * 1j ** (angle / 90)
    while position.imag >= 0:
        middle = velocity + pull(velocity) * dt / 2
        position, velocity = position + middle * dt, velocity + pull(middle) * dt
    return position.real - position.imag * velocity.real / velocity.imag


def test_range_in_air(measure):
    wanted = {angle: range_in_air(angle) for angle in range(15, 76, 5)}
    ranges = measure(2, "--set params.drag=0.02").position.str[0] - 1
    assert ranges.tolist() == approx([*wanted.values()], rel=1e-4)
    assert stated(2) == [45, max(wanted, key=wanted.get)]
    assert wanted[30] > wanted[60]


def test_a_pendulums_period(measure):
    def quarter_period(amplitude):
        mean, other = 1, math.cos(amplitude / 2)
        for _ in range(6):
            mean, other = (mean + other) / 2, math.sqrt(mean * other)
        return math.pi / 2 * math.sqrt(5 / G) / mean

    wanted = [quarter_period(math.radians(swing)) for swing in (10, 50, 90)]
    assert measure(3).t.tolist() == approx(wanted, rel=1e-4)
    assert stated(3) == [round(time, 3) for time in wanted]


def test_the_rolling_race(measure):
    wanted = [G / 2 / (1 + inertia) for inertia in (0.4, 0.5, 1)]
    assert measure(4).query("t > 0").speed.tolist() == approx(wanted, rel=1e-9)
    assert stated(4) == approx(wanted, abs=6e-4)


def test_a_beam_on_two_supports(measure):
    forces, wanted = measure(5), [G * (10 + 5 * place) for place in (2, 4, 6)]
    assert forces.force_right_y.tolist() == approx(wanted, rel=1e-3)
    assert forces.force_left_y.tolist() == approx(wanted[::-1], rel=1e-3)
    assert stated(5) == approx(wanted)


def test_a_wheels_moment_of_inertia(measure):
    loads = measure(6).query("t > 0 and name == 'load'")
    moments = loads["sweep.params.load"] * (G / -loads.ay - 1)
    assert moments.tolist() == approx(stated(6) * 4, rel=1e-3)
    assert stated(6) == [8 * 1**2 / 2]


def test_keplers_third_law(measure):
    pull = 6.674e-11 * 5.972e24
    hours = [math.tau * math.sqrt(r**3 / pull) / 3600 for r in (7e6, 2.8e7, 4.2164e7)]
    assert (measure(7).t / 1800).tolist() == approx(hours, rel=1e-4)
    assert stated(7) == [round(each, 2) for each in hours]


def test_pressure_times_area(measure):
    def products(options):
        ends = measure(8, options).query("t > 0")
        sides = ends["sweep.params.side"]
        return (ends.impulse_edges / ends.t / (4 * sides) * sides**2).tolist()

    assert products("") == approx(stated(8) * 3, rel=0.005)
    # Henderson's equation for hard discs, in a box whose walls keep centres a radius away.
    inner = 2 - 2 * 0.02
    covered = 200 * math.pi * 0.02**2 / inner**2
    crowded = 100 * (2 / inner) * (1 + covered**2 / 8) / (1 - covered) ** 2
    real = products("--set world.ball_collisions=true --set swarm.1.radius=0.02 --seconds 10")
    assert real[0] == approx(crowded, rel=0.03)
