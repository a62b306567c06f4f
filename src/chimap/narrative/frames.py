"""The table book as frames, for use in Python."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from chimap.algebra.parallel import serial_blas
from chimap.analysis.study.model import BY_FILE
from chimap.analysis.variables import canonical_names
from chimap.errors import ChimapError, collect_warnings, listing
from chimap.narrative.banner import POOLED, Banner
from chimap.narrative.document import Unit
from chimap.narrative.tables import everyone
from chimap.narrative.tallies import Line, tallies
from chimap.narrative.traits import Traits
from chimap.survey.survey import Names, Survey
from chimap.tabulation import letter
from chimap.variables import Key, Kind, Question


@dataclass(frozen=True, eq=False, repr=False)
class Tables:
    """Questions by groups. Rows are (question, item, answer), and columns are (by, group), after ("All", "").

    Attributes
    ----------
    percentages, means : DataFrame
        Weighted. Percentages run from 0 to 100, and include nets and the ends of scales. NaN is withheld, or of nobody.
    bases, effective_bases : DataFrame
        For the rows of both: the people, and Kish's effective number of them.
    letters : DataFrame
        For the rows of both: the letters of the columns that a cell is significantly above.
    column_letters : Series
    p_values : DataFrame
        Of each pair of columns, under their two letters, before the false-discovery rate is held. NaN is not tested.
    """

    percentages: pd.DataFrame
    means: pd.DataFrame
    bases: pd.DataFrame
    effective_bases: pd.DataFrame
    letters: pd.DataFrame
    column_letters: pd.Series
    p_values: pd.DataFrame

    def __repr__(self) -> str:
        return repr(self._shown())

    def _repr_html_(self) -> str:
        return self._shown().to_html(max_rows=pd.get_option("display.max_rows"))

    def _shown(self) -> pd.DataFrame:
        figures = pd.concat([self.percentages.map("{:.1f}%".format), self.means.map("{:.2f}".format)])
        cells = figures.reindex(self.letters.index).replace(["nan%", "nan"], "–") + " " + self.letters
        heads = zip(self.column_letters.index, self.column_letters, strict=True)
        names = [(by, f"{group} ({name})" if name else group) for (by, group), name in heads]
        return cells.set_axis(pd.MultiIndex.from_tuples(names), axis=1)


def tabulate(survey: Survey, questions: Names = None, by: Names = None) -> Tables:
    """Percentages, means, bases and significance letters by group: the figures of a report's table book.

    Parameters
    ----------
    survey : Survey
        From `read_survey`. Its weight, strata and clusters are used.
    questions : question, or list of them, optional
        By default all.
    by : question, or list of them, optional
        The banner. By default the report's: the waves, the segments and some demographics. `[]` gives none.

    Returns
    -------
    Tables

    Examples
    --------
    >>> from chimap import demo_survey, read_survey
    >>> tables = tabulate(read_survey(demo_survey()), "Purpose", by="Class")
    >>> float(tables.percentages["All"].sum().round())
    100.0
    """
    if not isinstance(survey, Survey):
        raise ChimapError(f"tabulate takes a Survey, not {type(survey).__name__}. Call read_survey first.")
    chosen = None if questions is None else list(dict.fromkeys(survey[name] for name in _names(questions)))
    named = canonical_names(survey, [name for name in _names(by) if name != BY_FILE])
    grouping = [survey[key.variable if (key := survey.key(name)) else name] for name in named]
    if ignored := [question.name for question in [*(chosen or ()), *grouping] if question.kind is Kind.IGNORED]:
        raise ChimapError(f"{listing(ignored)} is read as no question, and cannot be tabulated. Correct its kind.")
    if typed := [question.name for question in grouping if question.kind is Kind.TEXT]:
        raise ChimapError(f"by: {listing(typed)} is an open question, whose answers make no groups.")
    named = (BY_FILE,) * (BY_FILE in _names(by)) + named
    banner = Banner(Traits(survey), named, np.ones(survey.respondents, bool), chooses=by is None)
    keys, is_mean, cells = list[Key](), list[bool](), list[list[str]]()
    n_columns, pairs = len(banner.groups) + 1, banner.columns.pairs
    figures = [np.empty((0, 3 * n_columns + len(pairs)))]
    with collect_warnings(), serial_blas():
        for tally in tallies(banner, {}, chosen):
            found = tally.comparison
            keys += map(_key, tally.lines)
            is_mean += [line.unit is Unit.MEAN for line in tally.lines]
            cells += [["", *row] for row in tally.letters.cells()]
            people = found.overall_base, found.base, found.overall_effective, found.effective
            figures.append(np.column_stack([found.overall, found.value, *people, tally.letters.z]))
    index = pd.MultiIndex.from_tuples(keys, names=["question", "item", "answer"])
    heads = [
        (str(group.key._replace(option="")), group.key.option + POOLED * group.is_pooled) for group in banner.groups
    ]
    columns = pd.MultiIndex.from_tuples([(everyone().name, ""), *heads], names=["by", "group"])
    *blocks, z = np.split(np.vstack(figures), n_columns * np.arange(1, 4), axis=1)
    values, bases, effective = (pd.DataFrame(block, index, columns) for block in blocks)
    tested = pd.MultiIndex.from_tuples([tuple(map(letter, pair)) for pair in pairs], names=["first", "second"])
    return Tables(
        100 * values.loc[~np.array(is_mean, bool)],
        values.loc[np.array(is_mean, bool)],
        bases,
        effective,
        pd.DataFrame(cells, index, columns, dtype="str"),
        pd.Series(["", *map(letter, range(len(heads)))], columns),
        pd.DataFrame(2 * special.ndtr(-np.abs(z)), index, tested),
    )


def _key(line: Line) -> Key:
    """An answer goes by its key, and a sum or a mean by its label. A mean rank is of an option."""
    if line.unit is Unit.SHARE:
        return line.measure.key
    if line.part.option and not line.part.item:
        return Key(line.part.variable, line.part.option, line.label.heading)
    return line.part._replace(option=f"{line.part.option}: " * bool(line.part.option) + line.label.name)


def _names(given: Names) -> list[str]:
    several = [] if given is None else given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [name.name if isinstance(name, Question) else str(name) for name in several]
