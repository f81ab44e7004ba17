import pytest

from termbounce.sandbox.clock import LONGEST_BURST, Clock


class Machine:
    """A wall clock under the test's control, and a physics step of a given cost."""

    def __init__(self, step_cost=0.0):
        self.time, self.steps, self.step_cost = 0.0, 0, step_cost
        self.clock = Clock(lambda: self.time)
        self.longest_run = 0.0

    def step(self):
        self.steps += 1
        self.time += self.step_cost
        return True

    def run(self, seconds, tick=1 / 30):
        end = self.time + seconds
        while self.time < end:
            started = self.time
            self.clock.run(self.step)
            self.longest_run = max(self.longest_run, self.time - started)
            self.time = max(self.time, started + tick)


@pytest.mark.parametrize("tick", [1 / 30, 1 / 144, 0.1])
def test_sixty_steps_a_second_at_any_tick_rate(tick):
    machine = Machine(step_cost=0.001)
    machine.run(10, tick)
    assert machine.steps == pytest.approx(600, abs=60 * tick + 1)
    assert machine.clock.pace == 1


@pytest.mark.parametrize(("notches", "steps"), [(-1, 300), (1, 1200), (-99, 12), (99, 4800)])
def test_slower_and_faster(notches, steps):
    machine = Machine()
    machine.clock.change_speed(notches)
    machine.run(10)
    assert machine.steps == pytest.approx(steps, rel=0.01, abs=1)


def test_a_slow_machine_slows_the_world_and_says_by_how_much():
    machine = Machine(step_cost=1 / 15)
    machine.run(10)
    assert machine.steps == pytest.approx(150, abs=2)
    assert machine.clock.pace == pytest.approx(0.25, abs=0.01)
    assert machine.longest_run < LONGEST_BURST + machine.step_cost


def test_a_hiccup_is_made_up_for_but_a_long_stall_is_not():
    machine = Machine()
    machine.run(1)
    machine.time += 0.1
    machine.run(1)
    assert machine.steps == pytest.approx(60 * machine.time, abs=3)
    machine.time += 3600
    machine.run(2)
    assert machine.steps < 60 * 5
    assert machine.clock.pace == 1


def test_stopped_time_is_not_owed():
    machine = Machine()
    machine.run(1)
    machine.clock.stop()
    machine.time += 5
    assert machine.clock.run(machine.step) == 0
