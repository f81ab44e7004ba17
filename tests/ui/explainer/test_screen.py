import pytest

from termbounce.render.glyphs import GLYPH_SETS
from termbounce.render.palette import DARK
from termbounce.render.viewport import Viewport
from termbounce.ui.explainer.diagram import draw_diagram
from termbounce.ui.explainer.explanation import explain
from termbounce.ui.explainer.screen import Caption, Diagram, ExplainerScreen, Heading
from termbounce.ui.explainer.stages import Circle, Stage
from tests.ui.driving import in_event_loop, playing, words
from tests.ui.explainer.impacts import SCENES, first_impact


def screen_of(name):
    simulation, event = first_impact(name)
    return ExplainerScreen(simulation, explain(simulation, event), 2.0)


@pytest.mark.parametrize("glyphs", GLYPH_SETS)
@pytest.mark.parametrize("name", SCENES)
def test_every_label_of_every_diagram_finds_room(name, glyphs):
    simulation, event = first_impact(name)
    for stage in explain(simulation, event).stages:
        for size in (1, 1), (148, 47), (43, 21):
            cells = draw_diagram(stage, simulation, Viewport(simulation.size, *size), DARK, glyphs)
        assert [mark.label for mark in stage.marks if mark.label not in cells.text()] == []


def test_in_ascii_a_dashed_outline_leaves_the_balls_own_alone():
    simulation, _ = first_impact("grip")
    ball, ghost = Circle(8 + 5j, 1), Circle(8.1 + 5j, 1, is_dashed=True)
    view = Viewport(simulation.size, 43, 21)
    alone, both = (
        draw_diagram(Stage("", "", [], marks, [ball]), simulation, view, DARK, "ascii").text()
        for marks in ([ball], [ball, ghost])
    )
    assert {pair for pair in zip(alone, both, strict=True) if len(set(pair)) > 1} == {(" ", ".")}


@in_event_loop
async def test_every_caption_and_number_fits_at_80_by_24():
    async with playing() as (app, pilot):
        for name in SCENES:
            await app.push_screen(screen := screen_of(name))
            await pilot.pause()
            for stage in screen.reader.explanation.stages:
                shown = words(screen.query_one(Caption))
                assert shown.startswith(" ".join(stage.caption.split()))
                assert all(number.label in shown for number in stage.numbers)
                assert all(line in screen.query_one(Diagram).cells.text() for line in stage.code)
                screen.action_turn(1)
            await app.pop_screen()


@in_event_loop
async def test_keys_turn_the_stages_and_stop_at_the_ends():
    async with playing() as (app, pilot):
        await app.push_screen(screen := screen_of("tunnel"))
        await pilot.press("left", "right")
        assert "passes through [b]net" in words(screen.query_one(Heading))
        assert "jump 1 m" in words(screen.query_one(Caption))
        await pilot.press("y", "enter", "space")
        assert "safe up to 30 m/s" in words(screen.query_one(Caption))
        for size in (40, 20), (3, 2), (200, 50):
            await pilot.resize_terminal(*size)
        await pilot.press("escape")
        assert app.screen is not screen
