"""Skip rules in XLSForm's notation, and for whom they hold."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import reduce

import numpy as np

from chimap.lexicon import leading_number
from chimap.survey.cells import Floats

Truth = Floats | float
"""1 where a rule holds, 0 where it does not, and UNKNOWN where that cannot be told."""
Gave = Callable[[str, Callable[[str], bool]], Truth]
"""Who gave, to the field of some name, an answer whose code passes a test."""

UNKNOWN = 0.5
_COMPARE = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.GtE: operator.ge,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.Lt: operator.lt,
}
# Spreadsheets curl them as they are typed, and pyxform straightens them.
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_TOKEN = re.compile(r"""\$\{([^}]*)\}|'([^']*)'|"([^"]*)"|(-?\d[\d.]*)|([a-zA-Z][\w:-]*)|[!<>]?=|\S""")


def _as_python(token: re.Match[str]) -> str:
    """A field is a list of its name, a value is text, and any function but `not` and `selected` has one name."""
    name, *values, word = token.groups()
    if name is not None:
        return repr([name])
    if word:
        return {"and": "and", "or": "or", "not": "not", "selected": "selected", "div": "/", "mod": "%"}.get(word, "f")
    return next((repr(value.strip()) for value in values if value is not None), "==" if token[0] == "=" else token[0])


def conditions(rules: Sequence[str]) -> Iterator[ast.expr]:
    """All that must hold. Python's parser reads them, and nothing is ever run."""
    for rule in rules:
        try:
            text = " ".join(map(_as_python, _TOKEN.finditer(rule.translate(_STRAIGHT_QUOTES))))
            yield from _joined_by_and(ast.parse(text, mode="eval").body)
        except (SyntaxError, RecursionError, MemoryError):
            yield ast.Constant(None)


def _joined_by_and(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        return [part for each in node.values for part in _joined_by_and(each)]
    return [node]


def named(condition: ast.expr) -> set[str]:
    """The fields that a condition is about."""
    return {ast.literal_eval(node)[0] for node in ast.walk(condition) if _is_field(node)}


def _is_field(node: ast.AST) -> bool:
    return isinstance(node, ast.List) and len(node.elts) == 1 and isinstance(node.elts[0], ast.Constant)


def truth(condition: ast.expr, gave: Gave) -> Truth:
    """For whom a condition holds. A blank equals no answer, so it differs from each."""
    match condition:
        case ast.BoolOp(joint, parts):
            return reduce(np.minimum if isinstance(joint, ast.And) else np.maximum, (truth(p, gave) for p in parts))
        case ast.UnaryOp(ast.Not(), part):
            return 1 - truth(part, gave)
        case ast.Call(ast.Name("selected"), [ast.List([ast.Constant(str(name))]), ast.Constant(str(value))]):
            return gave(name, lambda code: code == value)
        case ast.Compare(ast.Call() as box, [ast.Eq() | ast.NotEq() as sign], [ast.Constant("0" | "1" as value)]):
            return truth(box, gave) if isinstance(sign, ast.Eq) == (value == "1") else 1 - truth(box, gave)
        case ast.Compare(ast.List([ast.Constant(str(name))]), [sign], [ast.Constant(str(value))]):
            return _compared(name, sign, value, gave)
    return UNKNOWN


def _compared(name: str, sign: ast.cmpop, value: str, gave: Gave) -> Truth:
    def is_same(code: str) -> bool:
        return code == value or (code.isdecimal() and value.isdecimal() and code.lstrip("0") == value.lstrip("0"))

    def is_beyond(code: str) -> bool:
        left, right = leading_number(code), leading_number(value)
        return left is not None and right is not None and _COMPARE[type(sign)](left, right)

    if not isinstance(sign, ast.Eq | ast.NotEq):
        return gave(name, is_beyond)
    # A tick list equals an option only if no other is ticked.
    equal = np.minimum(gave(name, is_same) if value else 1, 1 - gave(name, lambda code: not is_same(code)))
    return equal if isinstance(sign, ast.Eq) else 1 - equal
