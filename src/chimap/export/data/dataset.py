"""A data file in memory, with all that its dictionary says, in no format's terms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple, Self

import pandas as pd
import pyarrow as pa

from chimap.algebra.arrays import Integers
from chimap.errors import Note, Topic, listing, warn
from chimap.survey.files.frames import to_arrow
from chimap.survey.sheet import Platform

Code = float | str
_EXACT = 2**53


class Measure(StrEnum):
    """SPSS's level of measurement."""

    UNKNOWN = "unknown"
    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    SCALE = "scale"


class ResponseSet(NamedTuple):
    """A multiple-response set. `kind` is SPSS's mark; `counted` is the value of a tick, or None for mentions."""

    name: str
    label: str
    kind: str = "D"
    counted: str | None = "1"


@dataclass(frozen=True, eq=False)
class Field:
    """One variable of a data file.

    Attributes
    ----------
    labels : the label of each code
    missing : the codes declared missing, as ranges from low to high
    tags : the codes that stand for Stata's .a to .z, with their letters
    options : the order of answers that are held as text, by which SPSS and Stata code them
    format, width, storage : how its own platform shows it, in how wide a column, and the bytes kept for its text
    sets : the sets that it belongs to, with its place in each
    """

    name: str
    values: pd.Series
    label: str = ""
    labels: Mapping[Code, str] = field(default_factory=dict)
    missing: tuple[tuple[Code, Code], ...] = ()
    tags: Mapping[Code, str] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    measure: Measure = Measure.UNKNOWN
    format: str = ""
    width: int = 0
    storage: int = 0
    sets: Mapping[ResponseSet, int] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, values: pd.Series, label: str = "") -> Self:
        """A column to add. A categorical keeps the order of its categories."""
        if isinstance(values.dtype, pd.CategoricalDtype):
            measure = Measure.ORDINAL if values.cat.ordered else Measure.NOMINAL
            return cls(name, as_text(values), label, options=tuple(map(str, values.cat.categories)), measure=measure)
        return cls(name, values, label, measure=Measure.SCALE if values.dtype.kind == "f" else Measure.NOMINAL)

    def coded(self) -> Self:
        """The field as SPSS and Stata hold one: floats, dates, or text with "" for a blank."""
        if self.options:
            options = pd.Index([*self.options, *self.values.dropna().unique()]).unique()
            codes = pd.Series(options.get_indexer(pd.Index(self.values)) + 1.0)
            return replace(self, values=codes.where(codes > 0), labels=dict(enumerate(options, 1)), options=())
        values = simplified(self.values)
        return replace(self, values=values.fillna("") if values.dtype == "str" else values)

    def spelled(self) -> pd.Series:
        """Its values, with Stata's missing values as Stata writes them."""
        if not self.tags:
            return self.values
        return self.values.astype(object).replace({code: f".{letter}" for code, letter in self.tags.items()})


@dataclass(frozen=True, eq=False)
class Dataset:
    """Fields of one length, and the respondent of each row or its `Row`.

    Attributes
    ----------
    is_grid : whether the rows are those of a CSV file or a sheet as it was laid out, its headers among them
    weight : the place of the field that the file is weighted by
    extensions : the text of SPSS's records of attributes and variable sets, by subtype
    settings : the "separator", "encoding" and "decimal" mark of a CSV file, or the "sheet" of a workbook
    sheets : every sheet of a workbook, by name
    """

    fields: list[Field]
    people: Integers
    is_grid: bool = False
    platform: Platform = Platform.NONE
    label: str = ""
    notes: Sequence[str] = ()
    weight: int | None = None
    extensions: Mapping[int, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)
    sheets: Mapping[str, Sequence[Sequence[object]]] = field(default_factory=dict)


def as_text(values: pd.Series) -> pd.Series:
    """Any values as text, numbers in their shortest exact form. A blank stays one."""
    if values.dtype == object:
        values = values.map(lambda v: repr(v).removesuffix(".0") if type(v) is float else str(v), na_action="ignore")
    try:
        text = to_arrow(values).cast(pa.large_string())
    except pa.ArrowException:
        return as_text(pd.Series(values.tolist(), dtype=object))
    if values.dtype.kind == "M":
        return pd.Series(text, dtype="str").str.replace(r"\.0+$", "", regex=True)
    return pd.Series(text, dtype="str")


def simplified(values: pd.Series) -> pd.Series:
    """Values as floats, dates or times, or else as text. A whole number that a float would round is text."""
    array = to_arrow(values)
    array = array.cast(array.type.value_type) if pa.types.is_dictionary(array.type) else array
    kind, types = array.type, pa.types
    if types.is_integer(kind) and ((values.dropna().astype(float).abs() >= _EXACT).any()):
        return as_text(values)
    if any(test(kind) for test in (types.is_integer, types.is_floating, types.is_boolean, types.is_null)):
        return pd.Series(array.cast(pa.float64()).to_numpy(zero_copy_only=False))
    if types.is_timestamp(kind) and not kind.tz:
        return pd.Series(array.cast(pa.timestamp("us"), safe=False).to_numpy(zero_copy_only=False))
    if types.is_date(kind) or types.is_time(kind):
        return pd.Series(array.to_pylist(), dtype=object)
    return as_text(values)


def legal(fields: Sequence[Field], stray: str, longest: tuple[int, int], reserved: str, program: str) -> list[Field]:
    """The fields under names that a program takes: no `stray` character, and none `reserved`.

    `longest` gives the most bytes of a name, and of that of a field with labelled codes.
    """

    def cleaned(name: str, number: int, size: int) -> str:
        if re.search(stray, name) or not name:
            name = re.sub(f"(?:{stray}|_)+", "_", name).strip("_.") or f"v{number}"
        is_legal = name[0].isalpha() and not re.fullmatch(reserved, name)
        return cut(name if is_legal else f"v_{name}", size).rstrip(".")

    names = [cleaned(each.name, number, longest[bool(each.labels)]) for number, each in enumerate(fields, 1)]
    fold = str.casefold if program == Platform.SPSS else str
    taken, named = set[str](), {}
    # A name that is legal as it is stays with its own variable.
    for place in sorted(range(len(fields)), key=lambda place: names[place] != fields[place].name):
        old, name, number = fields[place], names[place], 1
        while fold(name) in taken:
            number += 1
            name = f"{cut(names[place], longest[1] - len(str(number)) - 1)}_{number}"
        taken.add(fold(name))
        is_said = name == old.name or old.label.startswith(old.name) or (old.label and " " not in old.name)
        label = old.label if is_said else " - ".join(filter(None, (old.name, old.label)))
        named[place] = replace(old, name=name, label=label)
    renamed = [named[place] for place in range(len(fields))]
    pairs = zip(fields, renamed, strict=True)
    tell(f"{program} does not allow some names, so", (f"{a.name} is {b.name}" for a, b in pairs if a.name != b.name))
    return renamed


def cut(text: str, size: int) -> str:
    """At most so many bytes of UTF-8, and no half of a letter."""
    return text.encode()[:size].decode(errors="ignore")


def say(text: str) -> None:
    """Tell the analyst something of the saved file."""
    warn(Note(f"Saved data: {text}", Topic.CAUTION, private=True))


def tell(what: str, names: Iterable[str]) -> None:
    """Name the variables of which something is lost or changed, if there are any."""
    if names := list(names):
        say(f"{what} {listing(names, 5)}.")
