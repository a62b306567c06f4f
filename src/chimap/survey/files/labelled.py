"""SPSS and Stata files, with their labels, declared missing values and multiple-response sets."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from chimap.errors import ChimapError
from chimap.survey.files.frames import to_arrow
from chimap.survey.limits import check_width
from chimap.survey.sheet import Cells, Column, Hint, Platform, Sheet
from chimap.variables.question import Kind


def read(path: Path, encoding: str | None) -> Sheet:
    """The file's variables, with all that its dictionary states."""
    import pyreadstat

    suffix = path.suffix.lower()
    platform = Platform.STATA if suffix == ".dta" else Platform.SPSS
    reader: Any = {".dta": pyreadstat.read_dta, ".por": pyreadstat.read_por}.get(suffix, pyreadstat.read_sav)
    options = {} if suffix == ".por" else {"user_missing": True, "encoding": encoding or _stata_encoding(path)}
    try:
        check_width(len(reader(path, metadataonly=True, **options)[1].column_names))
        frame, meta = reader(path, **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error) or "character set" in str(error):
            raise ChimapError(
                f"Some of its text is not in the encoding that it declares ({error}). State its encoding: "
                "'utf-8', 'windows-1252', or 'latin1', which takes any byte."
            ) from error
        raise ChimapError(f"It is damaged, or is not a file of {platform} ({error}).") from error
    columns = {
        name.lower(): _column(number, name, Cells.of(to_arrow(frame[name])), meta)
        for number, name in enumerate(frame, 1)
    }
    if not columns:
        raise ChimapError("It has no variable.")
    # Some programs call labelled variables ordinal by default, which shows in those with two answers.
    levels = {name.lower(): level for name, level in meta.variable_measure.items() if columns[name.lower()].labels}
    two_way = [level for name, level in levels.items() if len(columns[name].tally) == 2]
    if "nominal" in levels.values() and 2 * two_way.count("ordinal") <= len(two_way):
        columns |= {name: replace(columns[name], kind=Hint.ORDINAL) for name in levels if levels[name] == "ordinal"}
    for name, members in (meta.mr_sets or {}).items():
        for variable in filter(columns.__contains__, map(str.lower, members["variable_list"])):
            columns[variable] = _in_set(columns[variable], name.lstrip("$"), members)
    settings = {"encoding": encoding} if encoding else {}
    return Sheet(path.stem, list(columns.values()), platform, coded=True, write_ins=False, settings=settings)


def _stata_encoding(path: Path) -> str | None:
    """Stata 14 and later write UTF-8. Told so, the reader drops a letter that a label's length limit cut in two."""
    with path.open("rb") as file:
        return "UTF-8" if re.match(rb"<stata_dta><header><release>(?!117)", file.read(40)) else None


def _code(value: Any) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()


def clean_labels(labels: dict[str, str]) -> dict[str, str]:
    """Drop the code that a label repeats, as in "(1) Very satisfied", and keep two codes' labels apart."""
    cleaned = {}
    for code, label in labels.items():
        escaped = re.escape(code)
        repeated = rf"^(?:[(\[]0*{escaped}[)\]]\s*|0*{escaped}(?:[.):=]|\s[-–=:])\s*(?![\d\s]))|\s*\({escaped}\)$"
        cleaned[code] = re.sub(repeated, "", label.strip()) or code
    # "1 Yes" repeats its code, but "1 year" beside "Never" does not.
    bare = {code: label.removeprefix(f"{code} ") for code, label in cleaned.items()}
    if all(bare[code] != label or label == code for code, label in cleaned.items()) and not any(
        count > 1 for count in Counter(label.rstrip("s") for label in bare.values()).values()
    ):
        cleaned = bare
    counts = Counter(label.casefold() for label in cleaned.values())
    return {code: f"{label} ({code})" if counts[label.casefold()] > 1 else label for code, label in cleaned.items()}


def _column(number: int, name: str, cells: Cells, meta: Any) -> Column:
    stated = meta.variable_value_labels.get(name, {})
    ordered = sorted(stated, key=lambda code: (1, 0) if isinstance(code, str) else (0, code))
    labels = clean_labels({_code(code): str(stated[code]) for code in ordered if _code(code)})
    missing = {_code(code) for code in meta.missing_user_values.get(name, [])}
    for span in meta.missing_ranges.get(name, []):
        if isinstance(span["lo"], str):
            missing.add(span["lo"].strip())
        else:
            held = zip(cells.values, cells.numbers(False), strict=True)
            numbered = [*held, *((_code(code), code) for code in stated)]
            missing |= {text for text, value in numbered if span["lo"] <= value <= span["hi"]}
    wording = (meta.column_names_to_labels.get(name) or "").strip()
    column = Column(number, name, cells, wording, labels=labels, missing=frozenset(labels.get(c, c) for c in missing))
    if meta.readstat_variable_types.get(name) == "string" and not labels and not len(cells.distinct):
        return replace(column, kind=Hint.OPEN)
    return column


def _in_set(column: Column, name: str, members: dict[str, Any]) -> Column:
    """A variable of a multiple-response set: one option if the set counts a value, else one mention."""
    wording = members.get("label") or name
    column = replace(column, kind=Kind.MULTIPLE, group=name, sure=True, wording=wording, item=column.title)
    counted = _code(members["counted_value"])
    if not members["is_dichotomy"] or members["counted_value"] is None:
        return column
    kept = (
        code
        for code, answer in zip(column.cells.values, column.answers, strict=True)
        if answer not in column.non_answers
    )
    labels = {**column.labels, **dict.fromkeys(kept, "No"), counted: "Yes"}
    return replace(column, labels=labels)
