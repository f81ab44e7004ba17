"""Quoted expressions: read with `ast`, and worked out here as far as the params allow.

What is left of one that uses the time or a body's state is a program for the core to run.
"""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from itertools import pairwise

from termbounce.scene import limits
from termbounce.scene.errors import SceneError, shortened, suggestion
from termbounce.scene.explanations import DECIMAL_COMMA_CURE, shown
from termbounce.scene.schema import Program

VARIABLES = ("t", "x", "y", "vx", "vy", "rotation", "spin")
AS_TYPED = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "^": "**", "²": "**2", "³": "**3"}
    | {"≤": "<=", "≥": ">=", "\n": " ", "\r": " "}
)
WORD = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|\w+")
CONSTANTS = {"pi": math.pi, "π": math.pi}
SYNTAX_CURE = 'Write it like "2 * load + sqrt(3)", with no units and with * between factors.'


def _sin(degrees: float) -> float:
    """Exact at every quarter turn, so that cos(90) is 0."""
    turned = math.remainder(degrees, 360)
    return math.sin(math.radians(turned)) if turned % 180 else 0.0


OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Mod: "mod",
    ast.Pow: "pow", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq",
    ast.NotEq: "ne",
}  # fmt: skip
FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "abs": abs,
    "min": min,
    "max": max,
    "sin": _sin,
    "cos": lambda degrees: _sin(degrees + 90),
    "tan": lambda degrees: _sin(degrees) / _sin(degrees + 90),
    "asin": lambda ratio: math.degrees(math.asin(ratio)),
    "acos": lambda ratio: math.degrees(math.acos(ratio)),
    "atan": lambda ratio: math.degrees(math.atan(ratio)),
    "atan2": lambda y, x: math.degrees(math.atan2(y, x)),
}
OPERATIONS = FUNCTIONS | {"div": operator.truediv, "pow": math.pow}  # the rest are `operator`'s


def normal_name(name: str) -> str:
    """One spelling for letters that look alike, such as the micro sign and mu."""
    return unicodedata.normalize("NFKC", name)


def is_expression(text: str) -> bool:
    """Whether it is written as one, whatever its names."""
    try:
        return not isinstance(_parsed(text)[0], ast.Tuple)
    except SceneError:
        return False


def names_in(text: str) -> list[str]:
    """Those that stand for a number, and not for a function."""
    tree, words = _parsed(text)
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    nodes = (node for node in ast.walk(tree) if node not in called)
    return [words[node.id] for node in nodes if isinstance(node, ast.Name)]


def program_of(text: str, params: Mapping[str, float], variables: Collection[str] = ()) -> Program:
    """In postfix order. It is a single "const" unless it uses one of the `variables`."""
    return _Compiler(text, params, variables).program


@lru_cache(maxsize=1024)
def _parsed(text: str) -> tuple[ast.expr, dict[str, str]]:
    """The tree, and the word or number for which each of its names stands.

    Python never sees the words themselves, so a param may be called `lambda`.
    """
    if len(text) > limits.MAX_EXPRESSION_LENGTH:
        cure = f"The limit is {limits.MAX_EXPRESSION_LENGTH} characters: make its parts params."
        raise SceneError("the expression is too long", cure=cure)
    words: dict[str, str] = {}

    def stand_in(word: re.Match[str]) -> str:
        words[name := f"w{len(words)}"] = word[0]
        return f" {name} "

    source = WORD.sub(stand_in, normal_name(text.translate(AS_TYPED))).strip()
    try:
        if re.fullmatch(r"[\w\s+\-*/%<>=!(),]+", source):
            return ast.parse(source, mode="eval").body, words
    except (SyntaxError, MemoryError, RecursionError):  # the last two for deep brackets
        pass
    raise SceneError(f"{shown(text)} is not a number or an expression", cure=SYNTAX_CURE)


class _Compiler:
    def __init__(self, text: str, params: Mapping[str, float], variables: Collection[str]) -> None:
        self._text, self._params, self._variables = text, params, variables
        tree, self._words = _parsed(text)
        self.program = self._compile(tree)

    def _compile(self, node: ast.expr) -> Program:
        match node:
            case ast.Name(id=name):
                return self._word(self._words[name])
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self._compile(operand)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._apply("neg", self._compile(operand))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                return self._apply(OPERATORS[type(op)], self._compile(left), self._compile(right))
            case ast.Compare(left=first, ops=ops, comparators=others):
                pairs = pairwise(map(self._compile, (first, *others)))
                tests = zip(ops, pairs, strict=True)
                return self._chain("mul", [self._apply(OPERATORS[type(o)], *p) for o, p in tests])
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(self._words[name], [*map(self._compile, arguments)])
            case ast.Tuple(elts=[_, *_]):
                raise self._fault("is not one number", DECIMAL_COMMA_CURE)
        raise self._fault("is not a number or an expression", SYNTAX_CURE)

    def _word(self, word: str) -> Program:
        if word[0] in "0123456789.":
            return self._constant(float(word))
        if word in self._variables and word in self._params:
            raise self._fault(f"is ambiguous, since {word} is also a param", "Rename the param.")
        if word in self._variables:
            return ((word, 0.0),)
        if (value := self._params.get(word, CONSTANTS.get(word))) is not None:
            return self._constant(value)
        cure = suggestion(word, [*self._params, *self._variables, "pi"])
        if word in VARIABLES:
            cure = f"Only a force or a torque may use {word}."
        problem = f"{shown(word)} is not a number or a param"
        raise SceneError(
            problem, cure=cure or f"Give a number, or add {shortened(word)} to [params]."
        )

    def _call(self, name: str, arguments: list[Program]) -> Program:
        if name not in FUNCTIONS:
            cure = (
                "Write log: it is the natural one." if name == "ln" else suggestion(name, FUNCTIONS)
            )
            if name in self._params or not name[0].isalpha():
                cure = "Write * between factors."
            cure = cure or f"The functions are {', '.join(FUNCTIONS)}."
            raise SceneError(f"{shown(name)} is not a function", cure=cure)
        if name in ("min", "max") and len(arguments) > 2:
            return self._chain(name, arguments)
        if len(arguments) != (count := 2 if name in ("min", "max", "atan2") else 1):
            cure = f"Give it {'two, with a comma between' if count == 2 else 'one'}."
            raise self._fault(f"gives {name} {len(arguments)} numbers", cure)
        return self._apply(name, *arguments)

    def _chain(self, op: str, operands: list[Program]) -> Program:
        program, *others = operands
        for other in others:
            program = self._apply(op, program, other)
        return program

    def _apply(self, op: str, *operands: Program) -> Program:
        is_known = [len(operand) == 1 and operand[0][0] == "const" for operand in operands]
        if op in ("div", "mod") and is_known[1] and not operands[1][0][1]:
            raise self._fault("divides by zero", "Change it, or the params that it uses.")
        if not all(is_known):
            program = (*(step for operand in operands for step in operand), (op, 0.0))
            if len(program) > limits.MAX_EXPRESSION_LENGTH:  # a chained comparison repeats parts
                raise self._fault("is too long", "Write it more simply.")
            return program
        numbers = [operand[0][1] for operand in operands]
        try:
            return self._constant((OPERATIONS.get(op) or getattr(operator, op))(*numbers))
        except OverflowError:
            return self._constant(math.inf)
        except SceneError:
            raise
        except (ValueError, ZeroDivisionError):
            listed = [f"{number:g}" for number in numbers]
            part = "({})^{}".format(*listed) if op == "pow" else f"{op}({', '.join(listed)})"
            problem = f"needs {part}, which has no value"
            raise self._fault(problem, "Change it, or the params that it uses.") from None

    def _constant(self, value: float) -> Program:
        if not math.isfinite(value):
            raise self._fault("is too large to compute", "Keep every part of it under 1e308.")
        return (("const", value + 0.0),)

    def _fault(self, problem: str, cure: str) -> SceneError:
        return SceneError(f"{shown(self._text)} {problem}", cure=cure)
