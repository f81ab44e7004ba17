"""Force laws: a scene's expressions of the time and of a body's state."""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from termbounce.physics.core.state.bodies import Body
from termbounce.physics.core.state.materials import Law

# An operation's code is its place here. Variables come first, then those of one operand.
OPERATIONS: Final = [
    *["t", "x", "y", "rotation", "vx", "vy", "spin", "const"],
    *["neg", "sqrt", "exp", "log", "abs", "sin", "cos", "tan", "asin", "acos", "atan"],
    *["add", "sub", "mul", "div", "mod", "pow", "min", "max", "atan2"],
    *["lt", "le", "gt", "ge", "eq", "ne"],
]
FIRST_PLACE: Final = 1
FIRST_SPEED: Final = 4
CONSTANT: Final = 7
FIRST_UNARY: Final = 8
EXP: Final = 10
ABS: Final = 12
SIN: Final = 13
COS: Final = 14
FIRST_BINARY: Final = 19
DIV: Final = 22
MOD: Final = 23
MIN: Final = 25
MAX: Final = 26
FIRST_COMPARISON: Final = 28
DEGREE: Final = 0.017453292519943295  # rad

Wrench = tuple[float, float, float]  # a force's x and y, and a torque


class LawError(Exception):
    """Its one argument is the text of a law that has no value."""


class RunawayError(LawError):
    """The law is too stiff to follow, or has made its body too fast."""


@final
class Machine:
    """Evaluates laws for one state of one body."""

    def __init__(self) -> None:
        self.variables = vec[float]([0.0] * CONSTANT)
        self.branches: i64 = 0  # differs between two runs if a jump or a kink lies between them
        self.margins: list[float] = []  # where one of these passes zero, the laws change abruptly
        self.failure = ""  # the text of a law that had no value in the last run
        self._stack = vec[float]()

    def run_at(self, body: Body, time: float) -> Wrench:
        variables = self.variables
        variables[0], variables[3] = time, body.angle_at(time) / DEGREE
        variables[1], variables[2] = body.position_at(time)
        variables[4], variables[5] = body.velocity_at(time)
        variables[6] = body.spin_at(time)
        return self.run(body)

    def run(self, body: Body) -> Wrench:
        """Its three laws, with the variables as they stand."""
        laws, self.branches, self.margins, self.failure = body.drive.laws, 0, [], ""
        return self._evaluate(laws[0]), self._evaluate(laws[1]), self._evaluate(laws[2])

    def _evaluate(self, law: Law | None) -> float:
        if law is None:
            return 0.0
        if len(self._stack) < len(law.operations):
            self._stack = vec[float]([0.0] * len(law.operations))
        try:
            value = self._run(law)
        except (ArithmeticError, ValueError):
            value = math.nan
        if math.isinf(value) or math.isnan(value):
            self.failure, self.branches = law.text, -1
            return 0.0
        return value

    def _branch(self, taken: float) -> None:
        self.branches = (31 * self.branches + i64(int(taken % 1e9))) & 0xFFFFFFFFFFFF

    def _switch(self, is_taken: bool, margin: float) -> None:
        self._branch(1.0 if is_taken else 0.0)
        self.margins.append(margin)

    def _run(self, law: Law) -> float:
        stack, top = self._stack, i64(-1)
        for n in range(i64(len(law.operations))):
            code = law.operations[n]
            if code < FIRST_UNARY:
                top += 1
                stack[top] = law.constants[n] if code == CONSTANT else self.variables[code]
            elif code < FIRST_BINARY:
                if code == ABS:
                    self._branch(1.0 if stack[top] < 0.0 else 0.0)
                elif code == EXP:  # a bell curve peaks where its exponent comes near zero
                    self.margins.append(1.0 + abs(stack[top]))
                elif code in (SIN, COS) and _compares(law):  # so that a short pulse is not missed
                    self._branch(stack[top] // 90.0)
                stack[top] = _unary(code - FIRST_UNARY, stack[top])
            elif code < FIRST_COMPARISON:
                top -= 1
                a, b = stack[top], stack[top + 1]
                stack[top] = _binary(code - FIRST_BINARY, a, b)
                if code == MOD:
                    self._branch(a // b)
                elif code == DIV:
                    self.margins.append(b)
                elif code in (MIN, MAX):
                    self._switch(a < b, a - b)
            else:
                top -= 1
                is_true = _compare(code - FIRST_COMPARISON, stack[top], stack[top + 1])
                self._switch(is_true, stack[top] - stack[top + 1])
                stack[top] = 1.0 if is_true else 0.0
        return stack[0]


def _compares(law: Law) -> bool:
    return any(code >= FIRST_COMPARISON or code in (MIN, MAX) for code in law.operations)


def _unary(number: i64, a: float) -> float:
    if number < 5:
        if number < 2:
            return -a if number == 0 else math.sqrt(a)
        return math.exp(a) if number == 2 else math.log(a) if number == 3 else abs(a)
    if number < 8:
        angle = a * DEGREE
        return (
            math.sin(angle) if number == 5 else math.cos(angle) if number == 6 else math.tan(angle)
        )
    return (math.asin(a) if number == 8 else math.acos(a) if number == 9 else math.atan(a)) / DEGREE


def _binary(number: i64, a: float, b: float) -> float:
    if number < 4:
        return a + b if number == 0 else a - b if number == 1 else a * b if number == 2 else a / b
    if number < 6:
        return a % b if number == 4 else math.pow(a, b)
    return min(a, b) if number == 6 else max(a, b) if number == 7 else math.atan2(a, b) / DEGREE


def _compare(number: i64, a: float, b: float) -> bool:
    if number < 2:
        return a < b if number == 0 else a <= b
    if number < 4:
        return a > b if number == 2 else a >= b
    return a == b if number == 4 else a != b


MACHINE: Final = Machine()  # scratch, so that evaluating allocates nothing


def mean_drive(body: Body, start: float, span: float) -> Wrench:
    """Over a span of its path, by Simpson's rule. Across a jump it is the value before that."""
    drive = body.drive
    if not drive.laws:
        return drive.force[0], drive.force[1], drive.torque
    x, y, torque = MACHINE.run_at(body, start)
    if MACHINE.failure:
        raise LawError(MACHINE.failure)
    branches, middle = MACHINE.branches, MACHINE.run_at(body, start + 0.5 * span)
    is_unbroken = MACHINE.branches == branches
    end = MACHINE.run_at(body, start + span)
    if is_unbroken and MACHINE.branches == branches:
        x, y = (x + 4.0 * middle[0] + end[0]) / 6.0, (y + 4.0 * middle[1] + end[1]) / 6.0
        torque = (torque + 4.0 * middle[2] + end[2]) / 6.0
    return drive.force[0] + x, drive.force[1] + y, drive.torque + torque
