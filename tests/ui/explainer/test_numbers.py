"""Each stage's numbers, against the same impact worked out by hand."""

import math

import pytest

from termbounce.ui.explainer.explanation import explain
from termbounce.ui.explainer.stages import Circle, Line
from tests.ui.explainer.impacts import first_impact


def stages_of(name):
    return {stage.title: stage for stage in explain(*first_impact(name)).stages}


def check(name, expected):
    stages = stages_of(name)
    for title, numbers in expected.items():
        shown = {number.label: number.value for number in stages[title].numbers}
        assert {label: shown[label] for label in numbers} == pytest.approx(numbers, abs=1e-9), title
    return stages


def test_a_discrete_ball_against_a_wall():
    # The frame's velocity is (9, -12), so it jumps (0.15, -0.2) and sinks 0.15 m: 3/4 of the jump.
    share = 1 - 12 * 0.15 / 15**2
    stages = check(
        "wall",
        {
            "Move": {"last frame": 4 + 2.3j, "this frame": 4.15 + 2.1j, "jump": 0.25},
            "Detect": {"centre to wall": 0.1, "depth": 0.15},
            "Reposition": {
                "angle to wall": math.degrees(math.asin(0.8)),
                "length of h": 0.15 / 0.8,
                "back to": 4.0375 + 2.25j,
            },
            "Correct": {"speed v": 15, "a·h": 1.8, "speed v'": 15 * share},
            "Split": {"normal": 1j, "across": -12 * share, "along": 9 * share},
            "Reflect": {"across, out": 6 * share, "velocity out": (9 + 6j) * share},
        },
    )
    assert list(stages) == ["Move", "Detect", "Reposition", "Correct", "Split", "Reflect"]
    assert "the way it came" in stages["Reposition"].caption


def test_at_an_edge_the_clamped_path_lies_beside_the_true_one():
    # The true ball touches after 1/4 of the frame, and rises at 6 m/s for the other 1/80 s.
    true = 4.15 + (0.25 + 6 / 80) * 1j
    stages = check(
        "edge",
        {
            "Clamp": {"from": 4.15 + 0.1j, "clamped to": 4.15 + 0.25j},
            "Flip": {"velocity out": 9 + 6j},
            "True path": {"turns at": 4.0375 + 0.25j, "true place": true, "error": 6 / 80},
        },
    )
    paths = {
        mark.label: mark.points for mark in stages["True path"].marks if isinstance(mark, Line)
    }
    assert paths["true"][:3] == pytest.approx([4 + 0.3j, 4.0375 + 0.25j, true])
    assert paths["clamped"][:2] == pytest.approx([4 + 0.3j, 4.15 + 0.25j])


def test_a_tunnelling_ball_is_shown_on_both_sides_of_the_wall():
    stages = check("tunnel", {"Why": {"jump": 1, "diameter": 0.5, "safe up to": 30, "speed": 60}})
    centres = [mark.centre for mark in stages["After"].marks if isinstance(mark, Circle)]
    assert centres == pytest.approx([7.6 + 4j, 8.6 + 4j])


def test_a_continuous_ball_that_grips():
    # A disc's rim stops slipping when a third of its speed along the wall has gone.
    stages = check(
        "grip",
        {
            "Instant": {"last frame": 0, "impact": 0.01, "centre": 4.03 + 2.25j},
            "Normal": {"contact": 4.03 + 2j, "across": -4, "along": 3},
            "Restitution": {"across, out": 2, "impulse": 6},
            "Friction": {"slip, in": 3, "limit": 3, "rub": -1, "slip, out": 0, "spin out": -8},
            "Result": {"out": 2 + 2j, "energy in": 12.5, "energy out": 5, "lost": 7.5},
            "Momentum": {"in": 3 - 4j, "impulse": -1 + 6j, "out": 2 + 2j},
        },
    )
    assert "grips" in stages["Friction"].caption


def test_a_continuous_ball_that_slides():
    numbers = {"slip, in": 3, "limit": 0.6, "rub": -0.6, "slip, out": 3 - 3 * 0.6, "spin out": 4.8}
    assert "slides" in check("slide", {"Friction": numbers})["Friction"].caption


def test_ball_against_ball():
    # They touch with centres (0.4, 0.3) apart, closing at 4 m/s with a reduced mass of 3/4 kg.
    push = 1.5 * 4 * 0.75 * (0.8 + 0.6j)
    check(
        "pair",
        {
            "Instant": {"impact": 0.01, "A centre": 4 + 4j, "B centre": 4.4 + 4.3j},
            "Normal": {"normal": -0.8 - 0.6j, "across": -4, "along": 3},
            "Restitution": {"across, out": 2, "impulse": 4.5},
            "Result": {"A out": 5 - push, "B out": push / 3, "lost": 0.75 * (4**2 - 2**2) / 2},
            "Momentum": {"total in": 5, "B out": push, "total out": 5},
        },
    )


def test_a_moving_bumper():
    check(
        "paddle",
        {
            "Instant": {"impact": 0.75 / 4},
            "Restitution": {"across, in": -4, "kick": 1, "across, out": 3},
            "Result": {"out": 7, "gained": 24.5},
        },
    )


def test_what_a_link_took_is_named_and_not_hidden():
    stage = stages_of("rod")["Momentum"]
    shown = {number.label: number.value for number in stage.numbers}
    assert "Links" in stage.caption
    along_rod = (3 + 7j) - (5 + 4j)
    assert (shown["from those"] / along_rod).imag == pytest.approx(0, abs=1e-9)
    assert abs(shown["from those"]) > 0.1


def test_a_ball_that_is_stopped_dead_shows_no_rounding():
    stages = stages_of("cradle")
    shown = {n.label: n.value for title in ("Friction", "Momentum") for n in stages[title].numbers}
    assert shown["B out"] == pytest.approx(math.sqrt(2 * 9.81), rel=1e-4)  # after a fall of 1 m
    assert shown["A out"] == shown["A spin out"] == shown["slip, in"] == 0


def test_balls_that_meet_across_a_wrapping_edge_are_shown_side_by_side():
    check("seam", {"Instant": {"impact": 0.15, "A centre": 15.75 + 4j, "B centre": 16.25 + 4j}})


def test_a_ball_hits_a_stick_off_centre():
    # I = m L^2 / 12 = 9/4, so the contact feels 1 / (1 + 1/3 + 4/9) = 9/16 kg.
    impulse = 2 * 7 * 9 / 16
    check(
        "stick",
        {
            "Normal": {"contact": 7.95 + 5.5j, "across": -7},
            "Lever": {
                "B lever arm": 1,
                "B inertia I": 9 / 4,
                "mass felt": 9 / 16,
                "B arm×impulse": -impulse,
            },
            "Restitution": {"across, out": 7, "impulse": impulse},
            "Friction": {"B spin out": -impulse / (9 / 4)},
            "Result": {"B out": impulse / 3, "lost": 0},
        },
    )


def test_a_box_lands_on_its_corner():
    arm = math.cos(math.radians(60)) / math.sqrt(2)
    felt = 1 / (1 + 6 * arm**2)
    impulse = 1.8 * 4 * felt
    check(
        "corner",
        {
            "Lever": {"lever arm": arm, "mass felt": felt, "arm×impulse": -arm * impulse},
            "Restitution": {"across, in": -4, "across, out": 0.8 * 4},
            "Friction": {"spin out": -6 * arm * impulse},
        },
    )
