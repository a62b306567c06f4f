"""SPSS and Stata files, written."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from chimap.errors import ChimapError
from chimap.export.data.dataset import Code, Dataset, Field, Measure, ResponseSet, cut, legal, say, tell
from chimap.export.data.records import stacked
from chimap.export.data.sav_records import copy_with
from chimap.survey.sheet import Platform

_SPSS_RESERVED = "(?i)all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with"
_STATA_RESERVED = r"byte|double|float|if|in|int|long|strL|str\d*|using|with"
# The most bytes of a name, a variable's label, a value's label, a cell and a line of notes.
_SPSS_NAME, _SPSS_LABEL, _SPSS_VALUE_LABEL, _SPSS_TEXT, _SPSS_LINE = 64, 256, 120, 32_767, 80
_STATA_NAME, _STATA_LABEL, _STATA_LONG = 32, 80, 2_147_483_620


def write_spss(parts: Iterable[Dataset], path: Path) -> None:
    dataset = stacked(list(parts))
    coded = [each.coded() for each in dataset.fields]
    fields = legal(coded, r"[^\w.$#@]|^[$#@]", (_SPSS_NAME, _SPSS_NAME), _SPSS_RESERVED, Platform.SPSS)
    tagged = (each.name for each in fields if each.tags)
    tell("SPSS has no .a to .z, so they are negative codes (-101 for .a), declared missing, in", tagged)
    whole, fields = fields, [_for_spss(each) for each in fields]
    # What an SPSS file held, perhaps in an encoding of fewer bytes, is kept past the limits.
    held = [
        each
        for each, short in zip(whole, fields, strict=True)
        if dataset.platform is Platform.SPSS and _is_cut(each, short)
    ]
    held = [each for each in held if each.values.dtype.kind == "f" or not each.labels]
    lost = (a.name for a, b in zip(whole, fields, strict=True) if _is_cut(a, b) and a not in held)
    tell(f"SPSS keeps {_SPSS_LABEL} bytes of a label and {_SPSS_VALUE_LABEL} of a value's, which cuts some of", lost)
    fields = [replace(b, labels={}) if a in held else b for a, b in zip(whole, fields, strict=True)]
    bare = path.with_suffix(".bare")
    with _writer() as pyreadstat:
        pyreadstat.write_sav(
            pd.DataFrame({each.name: each.values for each in fields}),
            bare,
            file_label=cut(dataset.label, 64),
            note=[line for note in dataset.notes for line in _lines(note)],
            row_compress=True,
            missing_ranges={each.name: [{"lo": low, "hi": high} for low, high in each.missing] for each in fields},
            variable_display_width={each.name: each.width for each in fields},
            variable_measure={each.name: each.measure.value for each in fields if each.measure is not Measure.UNKNOWN},
            **_labels_and_formats(fields),
        )
    members: dict[ResponseSet, dict[str, int]] = {}
    for each in fields:
        for found, rank in each.sets.items():
            members.setdefault(found, {})[each.name] = rank
    sets: dict[ResponseSet, list[str]] = {}
    for found, ranks in members.items():
        while found.name.casefold() in {other.name.casefold() for other in sets}:
            found = found._replace(name=f"{found.name}_2")
        sets |= {found: sorted(ranks, key=ranks.__getitem__)} if len(ranks) > 1 else {}
    weight = None if dataset.weight is None else fields[dataset.weight].name
    with path.open("wb") as file:
        copy_with(bare, file, sets, weight, dataset.extensions, held)


def _is_cut(whole: Field, short: Field) -> bool:
    return whole.label != short.label or any(short.labels[code] != text for code, text in whole.labels.items())


def _lines(note: str) -> list[str]:
    if len(note.encode()) <= _SPSS_LINE:
        return [note]
    return textwrap.wrap(note, _SPSS_LINE // max(len(letter.encode()) for letter in note))


def _for_spss(field: Field) -> Field:
    labels = {code: cut(text, _SPSS_VALUE_LABEL) for code, text in field.labels.items()}
    labels = {code: f".{letter}" for code, letter in field.tags.items()} | labels
    field = replace(field, label=cut(field.label, _SPSS_LABEL), labels=labels)
    if field.values.dtype.kind == "f" and not field.format:
        return replace(field, format="F8.0" if _is_whole(field.values, 10**7) else "F16.0" * _is_whole(field.values))
    if field.values.dtype != "str":
        return field
    values, size = field.values.copy(), max((len(text.encode()) for text in field.values.unique()), default=0)
    if size > _SPSS_TEXT:
        tell(f"SPSS keeps {_SPSS_TEXT:,} bytes of a cell, which cuts some of", [field.name])
        values = values.map(lambda text: cut(text, _SPSS_TEXT))
    # The writer makes a variable as wide as its longest cell. SPSS pads cells with spaces in any case.
    values.iloc[0] += " " * (field.storage - len(values.iloc[0].encode()))
    return replace(field, values=values, format="")


def write_stata(parts: Iterable[Dataset], path: Path) -> None:
    dataset = stacked(list(parts))
    coded = [each.coded() for each in dataset.fields]
    # The writer names a variable's labels by its name and their number, under the same limit.
    longest = _STATA_NAME, _STATA_NAME - len(str(sum(bool(each.labels) for each in coded)))
    fields = legal(coded, r"\W", longest, _STATA_RESERVED, Platform.STATA)
    declared = (each.name for each in fields if each.missing and not each.tags)
    tell("Stata cannot declare a code missing. The missing codes are ordinary values, with their labels, in", declared)
    long = (each.name for each in fields if len(each.label) > _STATA_LABEL)
    tell(f"Stata keeps {_STATA_LABEL} characters of a variable's label, which cuts that of", long)
    kept = [_for_stata(each) for each in fields]
    lost = (old.name for old, new in zip(fields, kept, strict=True) if len(new.labels) < len(old.labels))
    tell("Stata labels whole numbers only, so it lacks value labels of", lost)
    spss_only(dataset, "Stata")
    if dataset.platform is Platform.STATA:
        say("Stata's notes and characteristics are not copied, and each variable has a set of value labels of its own.")
    with _writer() as pyreadstat:
        pyreadstat.write_dta(
            pd.DataFrame({each.name: each.values for each in kept}),
            path,
            file_label=dataset.label[:_STATA_LABEL],
            version=14,
            missing_user_values={each.name: list(each.tags.values()) for each in kept if each.tags},
            **_labels_and_formats(kept),
        )


def _for_stata(field: Field) -> Field:
    codes = {code: int(code) for code in field.labels if not isinstance(code, str) and abs(code) <= _STATA_LONG}
    labels: dict[Code, str] = {
        field.tags.get(code, whole): field.labels[code] for code, whole in codes.items() if whole == code
    }
    values = field.values
    if values.dtype.kind == "f" and _is_whole(values, _STATA_LONG):
        values = values.astype("Int32")
    if field.tags:
        # As plain objects, the writer would take a column that starts with letters for text. So would it
        # categories that are all letters, but for the unused last.
        places, found = values.factorize(sort=True)
        numbers: list[Any] = found.tolist()
        names = [field.tags.get(code, code) for code in numbers]
        values = pd.Series(pd.Categorical.from_codes(places, pd.Index([*names, math.inf], dtype=object)))
    return replace(field, values=values, label=field.label[:_STATA_LABEL], labels=labels)


def spss_only(dataset: Dataset, other: str) -> None:
    """Name what an SPSS file has, and another format cannot hold."""
    if dataset.platform is Platform.SPSS:
        say(f"{other} has no place for SPSS's measures, formats, attributes, documents or weighting.")
        sets = dict.fromkeys(found.name for each in dataset.fields for found in each.sets)
        tell(f"{other} has no multiple-response sets, so it holds only the variables of", sets)


def _is_whole(numbers: pd.Series, most: int = 10**15) -> bool:
    distinct = pd.Series(numbers.dropna().unique())
    return bool(((distinct == distinct.round()) & (distinct.abs() <= most)).all())


def _labels_and_formats(fields: Sequence[Field]) -> dict[str, Any]:
    return {
        "column_labels": [each.label or None for each in fields],
        "variable_value_labels": {each.name: dict(each.labels) for each in fields if each.labels},
        "variable_format": {each.name: each.format for each in fields if each.format},
    }


@contextmanager
def _writer() -> Iterator[Any]:
    import pyreadstat

    try:
        yield pyreadstat
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ChimapError(f"{error}. Check that the disk has room, or choose another format.") from error
