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
FIRST_BINARY: Final = 19
FIRST_COMPARISON: Final = 28
DEGREE: Final = 0.017453292519943295  # rad


class LawError(Exception):
    """Its one argument is the text of a law that has no value."""


@final
class Machine:
    """Evaluates laws for one state of one body."""

    def __init__(self) -> None:
        self.variables = vec[float]([0.0] * CONSTANT)
        self.branches: i64 = 0  # changes with the outcome of any comparison since `load`
        self._stack = vec[float]()

    def load(self, body: Body, time: float) -> None:
        variables = self.variables
        variables[0], variables[3] = time, body.angle_at(time) / DEGREE
        variables[1], variables[2] = body.position_at(time)
        variables[4], variables[5] = body.velocity_at(time)
        variables[6], self.branches = body.spin_at(time), 0

    def evaluate(self, law: Law | None) -> float:
        """NaN where it has no value."""
        if law is None:
            return 0.0
        if len(self._stack) < len(law.operations):
            self._stack = vec[float]([0.0] * len(law.operations))
        try:
            value = self._run(law)
        except (ArithmeticError, ValueError):
            return math.nan
        return math.nan if math.isinf(value) else value

    def _run(self, law: Law) -> float:
        stack, top = self._stack, i64(-1)
        for n in range(i64(len(law.operations))):
            code = law.operations[n]
            if code < FIRST_UNARY:
                top += 1
                stack[top] = law.constants[n] if code == CONSTANT else self.variables[code]
            elif code < FIRST_BINARY:
                stack[top] = _unary(code - FIRST_UNARY, stack[top])
            elif code < FIRST_COMPARISON:
                top -= 1
                stack[top] = _binary(code - FIRST_BINARY, stack[top], stack[top + 1])
            else:
                top -= 1
                is_true = _compare(code - FIRST_COMPARISON, stack[top], stack[top + 1])
                stack[top] = 1.0 if is_true else 0.0
                self.branches = (3 * self.branches + i64(is_true)) & 0xFFFFFFFFFFFF
        return stack[0]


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


def drive_at(body: Body, time: float) -> tuple[float, float, float]:
    """The force and the torque of its drive."""
    drive = body.drive
    if not drive.laws:
        return drive.force[0], drive.force[1], drive.torque
    MACHINE.load(body, time)
    x, y, torque = _value(drive.laws[0]), _value(drive.laws[1]), _value(drive.laws[2])
    return drive.force[0] + x, drive.force[1] + y, drive.torque + torque


def _value(law: Law | None) -> float:
    value = MACHINE.evaluate(law)
    if law is not None and math.isnan(value):
        raise LawError(law.text)
    return value
