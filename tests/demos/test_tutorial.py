"""The first demos, and what `y` says in each."""

import numpy as np
import pytest

from benchmarks.drawing import loads, measure
from termbounce.physics.simulation import Simulation
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.viewer import Viewer
from termbounce.scene.loading import load
from termbounce.scene.stretching import stretched
from termbounce.ui.explainer.explanation import explain_to


def explanations(name, every=1):
    """From the start until the demo repeats."""
    viewer = Viewer(sandbox := Sandbox(load(name), paused=True))
    while sandbox.simulation.time < sandbox.repeat + 1 / 60:
        yield explain_to(viewer)[1]
        sandbox.travel(every)


def numbers_of(explanation):
    return {(s.title, n.label): n.value for s in explanation.stages for n in s.numbers}


@pytest.mark.parametrize("aspect", [1.2, 1.9])
def test_the_twins_mirror_each_other_and_then_part(aspect):
    simulation, gaps = Simulation(stretched(load("welcome"), aspect)), []
    for _ in range(20):
        simulation.step(1)
        left, right = simulation.balls.position.reshape(-1, 2).T
        gaps.append(abs(left - simulation.size.real + right.conjugate()).max())
    assert max(gaps[:4]) < 0.05 and gaps[-1] > 1


def test_welcome_costs_at_most_a_quarter_more_than_the_620_bytes_of_the_first_release():
    assert measure(loads()[0], 300)[0] < 1.25 * 620


def test_the_ball_of_four_steps_sinks_more_than_half_its_radius():
    for explanation in explanations("four-steps"):
        numbers = numbers_of(explanation)
        assert 0.5 < numbers["Detect", "depth"] / numbers["Detect", "radius"] < 1


def test_edges_explains_clamp_and_flip():
    for explanation in explanations("edges", 5):
        assert [stage.title for stage in explanation.stages][2:4] == ["Clamp", "Flip"]


def test_tunnelling_is_explained_at_every_step():
    assert {each.title for each in explanations("tunnelling")} == {"discrete passes through wall"}


def test_friction_explains_its_two_laws():
    for explanation in explanations("friction", 150):
        numbers = numbers_of(explanation)
        assert numbers["Constant", "stops after"] == 6 / 1.5
        assert numbers["Proportional", "halves every"] == pytest.approx(np.log(2) / 0.5)
        assert numbers["Compare", "constant"] == numbers["Compare", "proportional"] == 12
