import numpy as np
import pytest

from termbounce.render.overlays import Snapshot
from termbounce.render.painter import Painter
from tests.render.pictures import VIEW, lit, paint, simulate

THROWN = "ball = [{position = [1, 1], radius = 0.01, velocity = [6, 10]}]"


def recorded(simulation, steps, painter=None, **options):
    """Snapshots of each step, each of them painted if there is a painter."""
    snapshots = [Snapshot.of(simulation)]
    for _ in range(steps):
        simulation.step()
        snapshots.append(Snapshot.of(simulation))
        if painter:
            paint(simulation, painter, trails=snapshots, **options)
    return snapshots


@pytest.mark.parametrize("zoom", [1, 5])
def test_a_trail_is_the_whole_parabola_at_any_zoom(zoom):
    simulation, painter = simulate(THROWN, gravity=-10), Painter()
    trails = recorded(simulation, 120, painter, trail_seconds=60)
    view = VIEW.zoomed(zoom, 7 + 6j)
    points = lit(paint(simulation, painter, view, trails=trails, trail_seconds=60), view)
    time = (points.real - 1) / 6
    assert points.imag == pytest.approx(1 + 10 * time - 5 * time**2, abs=0.2 / zoom)
    assert np.ptp(points.real) == pytest.approx(min(12, 16.2 / zoom), abs=0.2)


def test_a_trail_is_as_long_as_asked_whether_it_grew_or_is_drawn_at_once():
    simulation, painter = (
        simulate("ball = [{position = [1, 4], radius = 0.01, velocity = [6, 0]}]"),
        Painter(),
    )
    trails = recorded(simulation, 120, painter, trail_seconds=1)
    for seconds, tail in ((1, 7), (1.5, 4), (0.5, 10)):
        for each in (painter, Painter()):
            x = lit(paint(simulation, each, trails=trails, trail_seconds=seconds)).real
            assert (x.min(), x.max()) == pytest.approx((tail, 13), abs=0.25)


def test_a_jump_back_in_time_keeps_the_trail_up_to_then():
    simulation, painter = simulate(THROWN, gravity=-10), Painter()
    trails = recorded(simulation, 60, painter, trail_seconds=60)
    past = simulation.copy()
    later = trails + recorded(simulation, 60)
    paint(simulation, painter, trails=later, trail_seconds=60)
    x = lit(paint(past, painter, trails=trails, trail_seconds=60)).real
    assert (x.min(), x.max()) == pytest.approx((1, 7), abs=0.15)


def test_a_trail_does_not_cross_a_seam():
    simulation = simulate("ball = [{position = [14, 4], radius = 0.01, velocity = [6, 0]}]", "wrap")
    trails = recorded(simulation, 30)
    x = lit(paint(simulation, trails=trails)).real
    assert ((x > 13.9) | (x < 1.1)).all()
    assert len(x) == pytest.approx(30 + 3, abs=2)  # the ball is four dots, one of them the trail's


def test_the_trails_of_two_balls_are_not_joined():
    balls = ", ".join(f"{{position = [1, {y}], radius = 0.01, velocity = [6, 0]}}" for y in (2, 7))
    simulation = simulate(f"ball = [{balls}]")
    trails = recorded(simulation, 30)
    assert abs(lit(paint(simulation, trails=trails)).imag - 4.5) == pytest.approx(2.5, abs=0.1)


def test_a_ghost_is_the_balls_outline_where_it_was():
    simulation = simulate("ball = [{position = [2, 4], radius = 0.8, velocity = [12, 0]}]")
    ghosts = recorded(simulation, 45)[:-1:15]
    points = lit(paint(simulation, ghosts=ghosts))
    distances = abs(points[points.real < 9.5, None] - np.array([2 + 4j, 5 + 4j, 8 + 4j]))
    assert distances.min(axis=1) == pytest.approx(0.8, abs=0.15)
    assert set(distances.argmin(axis=1)) == {0, 1, 2}
