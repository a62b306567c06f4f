"""SPSS and Stata files, with their labels, declared missing values and multiple-response sets."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from chimap.errors import ChimapError
from chimap.lexicon import leading_number
from chimap.lexicon.amounts import is_amount
from chimap.lexicon.shortening import unnumbered
from chimap.survey.cells import Cells, look_up
from chimap.survey.files.frames import to_arrow
from chimap.survey.limits import check_width
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.variables.question import Kind

# The share of the repeats expected by chance past which the variables of a set are rated one by one.
_BY_CHANCE = 0.7
_MARK = re.compile(r"(?:[:?]| [-–]) (?![-–] )")
_NO_LABEL = ("NULL", "<none>", "NA", "nan")  # what R, SPSS and pandas write for a label that is lacking
_OPENING = 40  # a label may be cut short


def platform_of(path: Path) -> Platform:
    return Platform.STATA if path.suffix.lower() == ".dta" else Platform.SPSS


def contents(path: Path, encoding: str | None, **asked: bool) -> tuple[Any, Any, Callable[[str], str]]:
    """The columns and the dictionary as pyreadstat reads them, and what turns their text into what was meant."""
    import pyreadstat

    suffix, platform = path.suffix.lower(), platform_of(path)
    reader: Any = {".dta": pyreadstat.read_dta, ".por": pyreadstat.read_por}.get(suffix, pyreadstat.read_sav)
    # Before Stata 14 a file declares no encoding. Latin-1 takes any byte, and ftfy then gives the text that was meant.
    undeclared = platform is Platform.STATA and not encoding and not _is_unicode(path)
    stated = encoding or ("latin1" if undeclared else "UTF-8" if platform is Platform.STATA else None)
    options = {} if suffix == ".por" else {"user_missing": True, "encoding": stated}
    if platform is Platform.STATA:
        # In a frame, pyreadstat leaves uninitialised the blanks that follow a missing value such as ".a".
        options["output_format"] = "dict"
    try:
        check_width(len(reader(path, metadataonly=True, **options)[1].column_names))
        frame, meta = reader(path, **options, **asked)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        if isinstance(error, UnicodeError) and platform is Platform.STATA and not _is_unicode(path):
            raise ChimapError(
                "It has long texts (strL) in a code page, to which no stated encoding applies. "
                "Convert it in Stata with 'unicode translate', or save it as CSV."
            ) from error
        if isinstance(error, UnicodeError) or "encoding" in str(error) or "character set" in str(error):
            raise ChimapError(
                f"Some of its text is not in the encoding that it declares ({error}). State its encoding: "
                "'utf-8', 'windows-1252', or 'latin1', which takes any byte."
            ) from error
        raise ChimapError(f"It is damaged, or is not a file of {platform} ({error}).") from error
    return frame, meta, _decoded if undeclared else str


def read(path: Path, encoding: str | None) -> Sheet:
    """The file's variables, with all that its dictionary states."""
    frame, meta, _ = contents(path, encoding)
    columns = [_column(number, name, pd.Series(frame[name]), meta) for number, name in enumerate(frame, 1)]
    if not columns:
        raise ChimapError("It has no variable.")
    settings = {"encoding": encoding} if encoding else {}
    sheet = Sheet(path.stem, columns, platform_of(path), coded=True, write_ins=False, settings=settings)
    sheet = sheet.changing(_ordinal(columns, meta.variable_measure))
    for name, members in (meta.mr_sets or {}).items():
        # SPSS writes a set's variables in lower case.
        named = {variable.lower() for variable in members["variable_list"]}
        sheet = sheet.changing(_set([c for c in sheet.columns if c.header.lower() in named], name.lstrip("$"), members))
    return sheet


def _is_unicode(path: Path) -> bool:
    """Stata 14 and later write UTF-8. Told so, the reader drops a letter that a label's length limit cut in two."""
    with path.open("rb") as file:
        return bool(re.match(rb"<stata_dta><header><release>(?!117)", file.read(40)))


@lru_cache(1024)
def _decoded(text: str) -> str:
    """The text that was meant, where UTF-8 was taken for a code page: by us, or by whoever made the file."""
    if text.isascii():
        return text
    import ftfy

    meant = ftfy.fix_encoding(text)
    # The limit on a label's length may have cut its last letter in two.
    return meant if meant == text else re.sub("[ÂÃ]$|â[\x80€]?$", "", meant)


def _ordinal(columns: list[Column], measures: Mapping[str, str]) -> list[Column]:
    """The labelled variables declared ordinal, unless that is a default, which shows in those with two answers."""
    labelled = [(column, measures.get(column.header)) for column in columns if column.labels]
    two_way = [measure for column, measure in labelled if len(column.tally) == 2]
    if all(measure != "nominal" for _, measure in labelled) or 2 * two_way.count("ordinal") > len(two_way):
        return []
    return [replace(column, kind=Hint.ORDINAL) for column, measure in labelled if measure == "ordinal"]


def _code(value: Any) -> str:
    return f"{value:.15g}" if isinstance(value, float) else _decoded(str(value)).strip()


def clean_labels(labels: dict[str, str]) -> dict[str, str]:
    """Drop the code that a label repeats, as in "(1) Very satisfied", and keep two codes' labels apart."""
    cleaned = {}
    for code, label in labels.items():
        # "-3-" is a step between dashes, and no negative number.
        text = re.sub(r"^- ?(\d+) ?-$", r"\1", label.strip())
        cleaned[code] = (_repeating(code).sub("", text) if code in text else text) or code
    # "1 Yes" repeats its code, but "1 year" beside "Never" does not.
    bare = {code: label.removeprefix(f"{code} ") for code, label in cleaned.items()}
    stripped = [code for code, label in cleaned.items() if label != code]
    are_counts = any(count > 1 for count in Counter(label.rstrip("s") for label in bare.values()).values())
    # "3 or more", after "1" and "2" or alone among numbers.
    is_open_band = len(stripped) == 1 and (len(labels) > 1 or is_amount(cleaned[stripped[0]]))
    if all(bare[code] != cleaned[code] for code in stripped) and not (are_counts or is_open_band):
        cleaned = bare
    counts = Counter(label.casefold() for label in cleaned.values())
    return {code: f"{label} ({code})" if counts[label.casefold()] > 1 else label for code, label in cleaned.items()}


def _repeating(code: str) -> re.Pattern[str]:
    code = re.escape(code)
    return re.compile(
        rf"^(?:[(\[]0*{code}[)\]]\s*|0*{code}(?:\.+-\s*|(?:[.):=]|\s[-–=:])\s*(?![\d\s])))|\s*\({code}\)$"
    )


def declaring_missing(column: Column, codes: Iterable[str], spans: Sequence[tuple[float, float]]) -> Column:
    """The column with some codes, and all those within some ranges, declared missing."""
    held = zip(column.cells.values, column.numbers.tolist(), strict=True) if spans else ()
    numbered = [*held, *((code, number) for code in column.labels if (number := leading_number(code)) is not None)]
    within = (code for code, number in numbered if any(low <= number <= high for low, high in spans))
    return replace(column, missing=frozenset(column.labels.get(code, code) for code in (*codes, *within)))


def _column(number: int, name: str, values: pd.Series, meta: Any) -> Column:
    if meta.readstat_variable_types.get(name) == "string":
        # Before the cells are trimmed: in a code page, the UTF-8 of "à" ends in a space.
        values = values.map({text: _decoded(text) for text in values.dropna().unique()})
    cells = Cells.of(to_arrow(values))
    stated = meta.variable_value_labels.get(name, {})
    ordered = sorted(stated, key=lambda code: (1, 0) if isinstance(code, str) else (0, code))
    labels = clean_labels({_code(code): _decoded(str(stated[code])) for code in ordered if _code(code)})
    if cells.is_text:  # "006" has the label of 6
        padded = {value.lstrip("0"): value for value in cells.values if value.isdecimal()} if labels else {}
        labels = {code if code in padded.values() else padded.get(code, code): text for code, text in labels.items()}
    missing = {_code(code) for code in meta.missing_user_values.get(name, [])}
    if meta.readstat_variable_types.get(name) != "string":
        # Stata's .a to .z are missing values, but the reader lists only those that occur.
        missing |= {code for code in stated if isinstance(code, str)}
    spans = [(span["lo"], span["hi"]) for span in meta.missing_ranges.get(name, [])]
    missing |= {low.strip() for low, _ in spans if isinstance(low, str)}
    wording = _decoded(meta.column_names_to_labels.get(name) or "").strip()
    wording = "" if wording in _NO_LABEL else wording
    ranges = [span for span in spans if not isinstance(span[0], str)]
    column = declaring_missing(Column(number, name, cells, wording, labels=labels), missing, ranges)
    if meta.readstat_variable_types.get(name) == "string" and not labels and not len(cells.distinct):
        return replace(column, kind=Hint.OPEN)
    return column


def _set(columns: list[Column], name: str, members: Mapping[str, Any]) -> list[Column]:
    """The variables of a multiple-response set: options if the set counts a value, else mentions or a grid's items."""
    if not members["is_dichotomy"] and _repeat_answers(columns):
        items = [unnumbered(column.title, column.header) for column in columns]
        if members.get("label") and len({item.partition(" ")[0] for item in items}) > 1:
            # The columns' labels share no question, so only the set's says what was asked.
            columns = [replace(c, wording=members["label"], item=item) for c, item in zip(columns, items, strict=True)]
        return [replace(column, group=name, sure=True, is_in_set=True) for column in columns]
    asked = _shared_question([column.title for column in columns])
    wording = _set_wording(members.get("label") or "", asked.rstrip(" :-–")) or name
    columns = [
        replace(c, kind=Kind.MULTIPLE, group=name, sure=True, wording=wording, item=c.title.removeprefix(asked))
        for c in columns
    ]
    if not members["is_dichotomy"] or members["counted_value"] is None:
        return columns
    counted = _code(members["counted_value"])
    ticked, named = {counted: "Yes"}, [c.labels.get(counted) or c.item for c in columns]
    if len(set(named)) > len({c.item for c in columns}):
        # A set may name its options by the labels of the counted value.
        columns = [replace(c, item=item) for c, item in zip(columns, named, strict=True)]
    return [
        replace(
            c,
            labels={**c.labels, **dict.fromkeys(itertools.compress(c.cells.values, _real_answers(c)), "No"), **ticked},
        )
        for c in columns
    ]


def _shared_question(titles: list[str]) -> str:
    """What every label repeats before its option, with the mark that parts them; or ""."""
    starts = [titles[0][: mark.end()] for mark in _MARK.finditer(titles[0])] if titles[1:] else []
    return max((start for start in starts if all(title.startswith(start) for title in titles)), key=len, default="")


def _set_wording(label: str, asked: str) -> str:
    """A loop's sets may share a label, and only what their variables ask ends in what each is about."""
    subject = _MARK.split(asked)[-1]
    is_new = subject[-1:].isalpha() and subject[:_OPENING].casefold() not in label.casefold()
    return f"{label} - {subject}" if label and is_new else label or asked


def _real_answers(column: Column) -> list[str]:
    return ["" if answer in column.non_answers else answer for answer in column.answers]


def _repeat_answers(columns: list[Column]) -> bool:
    """Whether people give one answer in two columns about as often as chance would have it. Nobody mentions twice."""
    seen: Counter[str] = Counter()
    expected: dict[str, float] = {}
    for left, right in itertools.pairwise(columns):
        answers = [look_up(np.array(_real_answers(c), dtype=object), c.cells.codes, "") for c in (left, right)]
        first, second = (given[(answers[0] != "") & (answers[1] != "")] for given in answers)
        seen.update(first[first == second])
        ours, theirs = Counter(first), Counter(second)
        for answer, count in ours.items():
            expected[answer] = expected.get(answer, 0) + count * theirs[answer] / len(first)
    # The one repeated most may be a filler, such as "no further mention".
    others = set(expected) - {answer for answer, _ in seen.most_common(1)}
    return sum(seen[answer] for answer in others) > max(_BY_CHANCE * sum(expected[answer] for answer in others), 2)
