"""The app's options for fewer and shorter stats lines."""

from tests.sandbox.scenes import DRIFT
from tests.test_stats import lines_of
from tests.ui.driving import in_event_loop, playing, until


@in_event_loop
async def test_a_long_interval_still_tells_of_a_pause_and_its_end_at_once(tmp_path):
    path = tmp_path / "stats.jsonl"
    options = {"stats": path, "stats_every": 3600, "with_balls": False}
    async with playing(DRIFT, paused=False, **options) as (app, pilot):
        await until(lambda: app.sandbox.simulation.time > 0.3)
        await pilot.press("space")
        await until(lambda: len(lines_of(path)) >= 2)
        await pilot.press("space")
        await until(lambda: len(lines_of(path)) >= 3)
    app.stats.close()
    assert [line["paused"] for line in lines_of(path)] == [False, True, False]
    assert not any("balls" in line for line in lines_of(path))
    assert {line["scene"] for line in lines_of(path)} == {"Untitled"}
