"""The XLSForm of a KoBo or ODK survey: its types, labels and skip rules."""

import operator
import re
from dataclasses import dataclass, replace
from pathlib import Path

from chimap.errors import ChimapError
from chimap.lexicon.words import fold, leading_number
from chimap.survey.files import Format, format_of, reading, workbook
from chimap.survey.files.labelled import clean_labels
from chimap.survey.sheet import Column, Sheet
from chimap.variables.question import Kind, Role

_KINDS = {
    **dict.fromkeys(("integer", "decimal"), Kind.NUMBER),
    **dict.fromkeys(("select_one", "select_one_from_file", "acknowledge"), Kind.SINGLE),
    **dict.fromkeys(("select_multiple", "select_multiple_from_file"), Kind.MULTIPLE),
    **dict.fromkeys(("calculate", "score__row", "rank__level")),
    **{"text": Kind.TEXT, "rank": Kind.RANKING, "range": Kind.SCALE},
}
_PERSONAL = ("geopoint", "geotrace", "geoshape", "start-geopoint", "phonenumber", "email", "image", "audio", "video")
_COMPARE = {
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_VALUE = r"""['"]?([^'"()]*?)['"]?"""
_SELECTED = re.compile(rf"selected\s*\(\s*\$\{{(.+?)\}}\s*(,)\s*{_VALUE}\s*\)")
_COMPARED = re.compile(rf"\$\{{([^}}]+)\}}\s*({'|'.join(_COMPARE)})\s*{_VALUE}")


@dataclass(frozen=True)
class Field:
    """One row of the form. `relevant` holds its own rule and those of its groups."""

    name: str
    type: str
    labels: tuple[str, ...]
    choices: dict[str, str]
    relevant: tuple[str, ...]


def is_form(path: Path) -> bool:
    """Whether a file is an XLSForm."""
    with reading(path):
        if format_of(path) is not Format.WORKBOOK or "survey" not in workbook.sheet_names(path):
            return False
        return {"type", "name"} <= set(map(fold, workbook.read(path, "survey")[0].row(0)))


def _records(sheet: Sheet | None) -> list[dict[str, str]]:
    keys = [fold(cell).replace("list name", "list_name") for cell in sheet.row(0)] if sheet else []
    return [dict(zip(keys, sheet.row(row), strict=True)) for row in range(1, len(sheet))] if sheet else []


def _labels(record: dict[str, str]) -> tuple[str, ...]:
    return tuple(text for key, text in record.items() if key.startswith("label") and text)


def read_form(path: Path) -> list[Field]:
    """The form's fields. Of several languages, the first gives the labels."""
    if not is_form(path):
        raise ChimapError(f"{path} is not an XLSForm: it has no sheet 'survey' with the columns 'type' and 'name'.")
    with reading(path):
        sheets = {sheet.settings["sheet"]: sheet for sheet in workbook.read(path)}
    rows, choices = _records(sheets["survey"]), _records(sheets.get("choices"))
    lists: dict[str, dict[str, str]] = {}
    for choice in choices:
        if code := choice.get("name"):
            lists.setdefault(choice.get("list_name", ""), {})[code] = (*_labels(choice), code)[0]
    fields, groups = [], []
    for row in rows:
        kind, _, rest = re.sub(r"^(select|begin|end) ", r"\1_", " ".join(row["type"].split())).partition(" ")
        if kind.startswith("begin_"):
            groups.append(row.get("relevant", ""))
        elif kind.startswith("end_"):
            groups = groups[:-1]
        elif kind and row["name"]:
            rules = tuple(filter(None, [*groups, row.get("relevant")]))
            options = clean_labels(lists.get(rest.partition(" ")[0], {}))
            fields.append(Field(row["name"], kind, _labels(row), options, rules))
    return fields


def apply_form(sheet: Sheet, fields: list[Field]) -> Sheet:
    """State each column's type, labels and skip rule. Headers may be the form's names or its labels."""
    by_name = {field.name: field for field in fields}
    by_label: dict[str, list[Field]] = {}
    for field in fields:
        for label in field.labels:
            by_label.setdefault(fold(label), []).append(field)
    matched: dict[int, Field] = {}
    for column in sheet.columns:
        header = column.group if column.kind is Kind.MULTIPLE else column.header
        waiting = by_label.get(fold(header)) or by_label.get(fold(header.partition("/")[2]))
        if column.item and column.number - 1 in matched and sheet.columns[column.number - 2].group == column.group:
            matched[column.number] = matched[column.number - 1]
        elif found := by_name.get(header) or by_name.get(re.split("[/.-]", header)[-1]):
            matched[column.number] = found
        elif waiting:
            matched[column.number] = waiting.pop(0)
        elif (found := by_name.get(header.rpartition("/")[0].rpartition("/")[2])) and found.choices:
            matched[column.number] = found
    if not matched:
        raise ChimapError(f"None of the form's fields is a column of {sheet.name!r}. Give that survey's own form.")
    columns = [_stated(column, matched.get(column.number)) for column in sheet.columns]
    sources = {field.name: columns[number - 1] for number, field in reversed(matched.items())}
    for number, field in matched.items():
        columns[number - 1] = replace(columns[number - 1], rule=_rule(field, sources))
    note = f"The form states the type, labels and skip rule of {len(matched)} of {len(columns)} columns."
    return replace(sheet, columns=columns).noting(note)


def _stated(column: Column, field: Field | None) -> Column:
    if field is None:
        return column
    column = replace(column, wording=(*field.labels, field.name)[0])
    if field.type not in _KINDS:
        role = Role.PERSONAL if field.type in _PERSONAL else column.role or Role.METADATA
        return column.ignored(f"the form gives it the type {field.type}", role)
    if not _KINDS[field.type]:
        return column
    column = replace(column, kind=_KINDS[field.type], role=None, reason=f"the form gives it the type {field.type}")
    if column.kind is not Kind.MULTIPLE:
        return replace(column, labels=field.choices, group="", sure=False)
    code = column.item or (column.header.rpartition("/")[2] if f"{field.name}/" in column.header else "")
    column = replace(column, group=column.group or field.name, sure=True)
    order = tuple(field.choices.values())
    if code:
        return replace(column, item=field.choices.get(code, code), order=order)
    return replace(column, labels=field.choices, order=order)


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


def _rule(field: Field, sources: dict[str, Column]) -> tuple[tuple[int, tuple[str, ...]], ...] | None:
    """The field's conditions, each on one question; None if the rule is of another shape."""
    conditions = []
    for rule in field.relevant:
        for term in _terms(rule, "and") if len(_terms(rule, "or")) == 1 else [rule]:
            tests = [_test(text, sources) for text in _terms(term, "or")]
            understood = [test for test in tests if test]
            if len(understood) < len(tests) or len({number for number, _ in understood}) > 1:
                return None
            answers = dict.fromkeys(answer for _, passing in understood for answer in passing)
            conditions.append((understood[0][0], tuple(answers)))
    return tuple(sorted(set(conditions), reverse=True))


def _test(text: str, sources: dict[str, Column]) -> tuple[int, list[str]] | None:
    """One comparison, as a column and the answers that satisfy it."""
    negated = re.fullmatch(r"not\s*\((.*)\)", text)
    text = negated[1].strip() if negated else text
    found = _SELECTED.fullmatch(text) or _COMPARED.fullmatch(text)
    if not found or found[1] not in sources or "$" in found[3]:
        return None
    source, sign, value = sources[found[1]], found[2].replace(",", "="), found[3].strip()
    if source.kind is Kind.MULTIPLE and (negated or sign != "="):
        return None

    def holds(code: str) -> bool:
        left, right = leading_number(code), leading_number(value)
        if sign in ("=", "!="):
            return bool(_COMPARE[sign](code, value))
        return left is not None and right is not None and _COMPARE[sign](left, right)

    answers = source.labels or {code: code for code in source.cells.values}
    return source.number, [answer for code, answer in answers.items() if holds(code) != bool(negated)]
