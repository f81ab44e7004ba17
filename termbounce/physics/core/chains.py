"""The impulses in links. Those that form trees are found directly, in two passes.

Sweeping from link to link would take thousands of passes to hold a heavy load on a light chain.
"""

from typing import Final, final

from termbounce.physics.core.bodies import SPRING, STRING, Ball, Link
from termbounce.physics.core.vectors import Vec, add_scaled, dot, scale, zero

REDUNDANT: Final = 1e-10  # of its balls' mobility; with less left, other links do its work


@final
class Chain:
    def __init__(self, links: list[Link]) -> None:
        self.links = links
        self._balls: list[Ball] = []
        self._tree: list[Link] = []  # parents come before their children
        self._rest: list[Link] = []  # dampers, and links that close loops
        for link in links:
            link.pull, link.is_waiting = 0.0, link.kind != SPRING
            if link.kind == SPRING:
                self._rest.append(link)
        for link in links:
            if link.is_waiting:
                self._grow(link.first)
        for ball in self._balls:
            ball.is_reached = False
        self.is_rigid = len(self._tree) > 0

    def _grow(self, root: Ball) -> None:
        done = len(self._balls)
        root.is_reached = True
        self._balls.append(root)
        while done < len(self._balls):
            parent = self._balls[done]
            done += 1
            for link in parent.links:
                if not link.is_waiting:
                    continue
                link.is_waiting, link.is_first_parent = False, link.first is parent
                child = link.other(parent)
                (self._rest if child.is_reached else self._tree).append(link)
                if not child.is_reached and child.inverse_mass > 0.0:
                    child.is_reached = True
                    self._balls.append(child)

    def relax(self) -> float:
        """Bring each link to its target, and give the largest change of speed that this took."""
        change = 0.0
        for link in self._rest:
            change = max(change, _relax_alone(link))
        if self._tree:
            self._eliminate()
            change = max(change, self._substitute())
            for link in self._tree:
                if link.kind == STRING and (link.pull < 0.0 or not link.is_taut):
                    change = max(change, _relax_alone(link))
        return change

    def _eliminate(self) -> None:
        """From the leaves in, fold each child into how its parent moves and answers an impulse."""
        for ball in self._balls:
            ball.mobility = ball.inverse_mass, 0.0, ball.inverse_mass
            ball.trial, ball.carried = ball.velocity, zero()
        for link in reversed(self._tree):
            first, last = link.first, link.last
            first_answer = _answer(first, link.first_away)
            last_answer = _answer(last, link.last_away)
            mobility = link.rate(first_answer, last_answer)
            link.guess, link.gain = 0.0, zero()
            if link.is_taut and mobility > REDUNDANT * (first.inverse_mass + last.inverse_mass):
                parent = first if link.is_first_parent else last
                answer = first_answer if link.is_first_parent else last_answer
                link.guess = (link.rate(first.trial, last.trial) - link.target) / mobility
                link.gain = gain = scale(answer, 1.0 / mobility)
                parent.trial = add_scaled(parent.trial, answer, -link.guess)
                xx, xy, yy = parent.mobility
                x, y = answer
                parent.mobility = xx - x * gain[0], xy - x * gain[1], yy - y * gain[1]

    def _substitute(self) -> float:
        """From the root out, correct each guess for the impulses that its parent has since had."""
        change = 0.0
        for link in self._tree:
            first, last = link.first, link.last
            parent = first if link.is_first_parent else last
            impulse = link.guess + dot(link.gain, parent.carried)
            first.carried = add_scaled(first.carried, link.first_away, -impulse)
            last.carried = add_scaled(last.carried, link.last_away, -impulse)
            link.pull += impulse
        for ball in self._balls:
            ball.push(ball.carried)
            change = max(change, (abs(ball.carried[0]) + abs(ball.carried[1])) * ball.inverse_mass)
        return change


def _answer(ball: Ball, impulse: Vec) -> Vec:
    xx, xy, yy = ball.mobility
    return xx * impulse[0] + xy * impulse[1], xy * impulse[0] + yy * impulse[1]


def _relax_alone(link: Link) -> float:
    first, last = link.first, link.last
    mobility = first.inverse_mass + last.inverse_mass + link.softness
    excess = link.rate(first.velocity, last.velocity) - link.target - link.softness * link.pull
    impulse = excess / mobility
    if link.kind == STRING:
        impulse = max(impulse, -link.pull)
        link.is_taut = link.pull + impulse > 0.0
    link.tug(impulse)
    return abs(impulse) * mobility
