import numpy as np
import pytest

from termbounce.render.glyphs import GLYPH_SETS
from termbounce.render.hands import MARKS
from termbounce.render.overlays import Burst, Hand, Paths, Pointer
from termbounce.render.palette import DARK, LIGHT, channels
from tests.render.pictures import lit, paint, simulate

EMPTY = simulate("")


def test_the_aim_is_beads_in_a_colour_of_its_own():
    beads = lit(paint(EMPTY, preview=[2 + 4j, 12 + 4j]), color=DARK.tool)
    assert np.diff(np.sort(beads[beads.real < 11].real)) == pytest.approx(0.3)


@pytest.mark.parametrize("glyphs", GLYPH_SETS)
def test_each_tool_has_its_own_mark(glyphs):
    marks = {paint(EMPTY, glyphs=glyphs, pointers=[Pointer(8 + 4j, t)]).text() for t in MARKS}
    assert len(marks) == len(MARKS)


def test_a_hand_is_joined_to_its_grip_and_another_persons_is_named():
    cells = paint(EMPTY, hands=[Hand(4 + 4j, 9 + 4j, "[b]Ada\x1b")])
    assert "[b]Ada\\x1b" in cells.text()
    assert (lit(cells).real.min(), lit(cells).real.max()) == pytest.approx((4, 9.2), abs=0.15)


def test_a_burst_ends_at_its_reach():
    rays = lit(paint(EMPTY, bursts=[Burst(8 + 4.5j, 3, 1)])) - (8 + 4.5j)
    assert abs(rays).max() == pytest.approx(3, abs=0.1)


def test_the_last_runs_path_is_drawn_but_not_across_a_seam():
    paths = Paths(np.array([0]), np.array([0]), [np.array([12, 15.9, 0.1, 3]) + 4j])
    x = lit(paint(simulate("", "wrap"), former=paths)).real
    assert (x < 3.1).sum() + (x > 11.9).sum() == len(x) > 30


def luminance(color):
    """As WCAG 2 defines it."""
    c = np.array(channels(color)) / 255
    linear = np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def test_every_colour_of_the_light_theme_has_a_contrast_of_three_with_the_sidebar():
    own = [color for key, color in vars(LIGHT).items() if key not in ("balls", "background")]
    stated = [LIGHT.resolve(color, 0) for color in ("white", "bright_yellow", "#f5c542", "cyan")]
    for color in (*own, *LIGHT.balls, *stated):
        assert (luminance(0xEEEEEE) + 0.05) / (luminance(color) + 0.05) >= 3
