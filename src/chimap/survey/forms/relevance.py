"""Skip rules in XLSForm's notation, as the answers that lead to a question."""

import operator
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chimap.lexicon import leading_number

_COMPARE = {
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
# Spreadsheets curl them as they are typed, and pyxform straightens them.
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_VALUE = r"""['"]?([^'"()]*?)['"]?"""
_SELECTED = re.compile(rf"selected\s*\(\s*\$\{{(.+?)\}}\s*(,)\s*{_VALUE}\s*\)")
_COMPARED = re.compile(rf"\$\{{([^}}]+)\}}\s*({'|'.join(_COMPARE)})\s*{_VALUE}")


class Source(NamedTuple):
    """A question that rules may name: its first column, and the code of each of its answers."""

    number: int
    is_multiple: bool
    codes: Mapping[str, str]


def _terms(expression: str, word: str) -> list[str]:
    """The parts that `word` joins, outside any brackets."""
    expression, depth, cuts = expression.strip(), 0, [0]
    wrapped = expression.startswith("(")
    for token in re.finditer(rf"""'[^']*'|"[^"]*"|\$\{{.*?\}}|[()]|\b{word}\b""", expression):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        wrapped = wrapped and (depth > 0 or token.end() == len(expression))
        if token[0] == word and not depth:
            cuts += token.span()
    if wrapped and expression.endswith(")"):
        return _terms(expression[1:-1], word)
    cuts.append(len(expression))
    return [expression[start:stop].strip() for start, stop in zip(cuts[::2], cuts[1::2], strict=True)]


def rule_of(rules: Sequence[str], sources: Mapping[str, Source]) -> tuple[tuple[int, tuple[str, ...]], ...] | None:
    """The rules' conditions, each on one question; None if they are of another shape."""
    conditions = []
    for rule in (rule.translate(_STRAIGHT_QUOTES) for rule in rules):
        for term in _terms(rule, "and") if len(_terms(rule, "or")) == 1 else [rule]:
            tests = [_test(text, sources) for text in _terms(term, "or")]
            understood = [test for test in tests if test]
            if len(understood) < len(tests) or len({number for number, _ in understood}) > 1:
                return None
            answers = dict.fromkeys(answer for _, passing in understood for answer in passing)
            conditions.append((understood[0][0], tuple(answers)))
    return tuple(sorted(set(conditions), reverse=True))


def _test(text: str, sources: Mapping[str, Source]) -> tuple[int, list[str]] | None:
    """One comparison, as a column and the answers that satisfy it."""
    negated = re.fullmatch(r"not\s*\((.*)\)", text)
    text = negated[1].strip() if negated else text
    found = _SELECTED.fullmatch(text) or _COMPARED.fullmatch(text)
    if not found or found[1] not in sources or "$" in found[3]:
        return None
    source, sign, value = sources[found[1]], found[2].replace(",", "="), found[3].strip()
    if source.is_multiple and (negated or sign != "="):
        return None

    def holds(code: str) -> bool:
        left, right = leading_number(code), leading_number(value)
        if sign in ("=", "!="):
            return bool(_COMPARE[sign](code, value))
        return left is not None and right is not None and _COMPARE[sign](left, right)

    passing = [answer for answer, code in source.codes.items() if holds(code) != bool(negated)]
    return (source.number, passing) if passing else None
